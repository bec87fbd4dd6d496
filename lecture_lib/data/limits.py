"""The size limits of a user's file."""

from lecture_lib.errors import DataError

FILE_BYTES = 250_000_000
ROWS = 20_000_000
COLUMNS = 5_000
CELLS = 50_000_000
LINE = 5_000_000
# A workbook is XML, which takes far longer to read than the same table as text.
UNPACKED_BYTES = 60_000_000
SHEET_CELLS = 5_000_000


def check_limit(amount: int, limit: int, unit: str) -> None:
    """Raise a DataError if `amount` exceeds `limit`."""
    if amount > limit:
        raise DataError(
            f"This is too large to read: {amount:,} {unit}, where the limit is {limit:,}. "
            "Save only the rows and columns that you need, as CSV."
        )
