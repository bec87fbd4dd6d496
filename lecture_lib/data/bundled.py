"""The published tables that the lessons use. `tables/CREDITS.md` says whose they are."""

from pathlib import Path

import pandas as pd

from lecture_lib.errors import DataError

TABLES = Path(__file__).with_name("tables")


def load_table(name: str) -> pd.DataFrame:
    """Return a fresh copy of a bundled table.

    Parameters
    ----------
    name : str
        The table's name, such as "old_faithful". An unknown name lists them all.

    Returns
    -------
    pandas.DataFrame

    Raises
    ------
    DataError
        If no bundled table has that name.

    Examples
    --------
    >>> int(load_table("rutherford_geiger")["intervals"].sum())
    2608
    """
    names = sorted(path.stem for path in TABLES.glob("*.csv"))
    if name not in names:
        raise DataError(
            f"No bundled table is called {name!r}. Choose from {', '.join(names)}, "
            "or use read_table for a file of your own."
        )
    return pd.read_csv(TABLES / f"{name}.csv")
