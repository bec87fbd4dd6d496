"""Time the panel from a CSV's path to verdict and picture: python -m benchmarks.own_data

Each size runs in a fresh process. Peak memory needs Linux or macOS.
"""

import resource
import subprocess
import sys
import tempfile
import time
from pathlib import Path

SIZES = (100_000, 1_000_000, 10_000_000)
BLOCK_ROWS = 100_000


def append_rows(path: Path, start: int, stop: int) -> None:
    """Add rows of a number and a Gamma draw, in blocks: a child inherits this process's peak."""
    import numpy as np

    with path.open("a") as file:
        for first in range(start, stop, BLOCK_ROWS):
            draws = np.random.default_rng(first).gamma(3, 10, BLOCK_ROWS).tolist()
            file.writelines(f"{row},{draw:.6f}\n" for row, draw in enumerate(draws, first))


def measure_file(path: str) -> None:
    """Print the seconds to import, to read and to compare and draw, and the peak in MB."""
    started = time.perf_counter()
    from lecture_lib.own_data.analysis import Analysis
    from lecture_lib.own_data.sources import File

    imported = time.perf_counter()
    analysis = Analysis(File(path))
    read = time.perf_counter()
    analysis.set_fields(values="amount")
    done = time.perf_counter()
    if not analysis.page.sections:
        sys.exit(analysis.page.reading_error + analysis.page.fitting_error)
    unit = 1 if sys.platform == "darwin" else 1024
    peak = resource.getrusage(resource.RUSAGE_SELF).ru_maxrss * unit / 1e6
    print(imported - started, read - imported, done - read, peak)


def main() -> None:
    print("| Rows | File | Read | Compare all and draw | Total | With imports | Peak memory |")
    print("|---|---|---|---|---|---|---|")
    with tempfile.TemporaryDirectory() as directory:
        path = Path(directory, "rows.csv")
        path.write_text("row,amount\n")
        for start, rows in zip((0, *SIZES), SIZES, strict=False):
            append_rows(path, start, rows)
            output = subprocess.check_output([sys.executable, "-m", __spec__.name, str(path)])
            imports, read, fit, peak = map(float, output.split())
            print(
                f"| {rows:,} | {path.stat().st_size / 1e6:.0f} MB | {read:.2f} s | {fit:.2f} s "
                f"| {read + fit:.2f} s | {imports + read + fit:.2f} s | {peak:,.0f} MB |"
            )
    print("\nTarget: a million rows in 5 s and under 1 GB, at a cost in step with the rows.")


if __name__ == "__main__":
    if len(sys.argv) > 1:
        measure_file(sys.argv[1])
    else:
        main()
