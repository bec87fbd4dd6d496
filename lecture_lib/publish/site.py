"""`lecture site`: runs the lessons, draws their explorers' frames and writes a static site."""

import os
import re
import sys
from collections import defaultdict
from collections.abc import Iterator
from concurrent.futures import Executor, ProcessPoolExecutor, as_completed
from concurrent.futures.process import BrokenProcessPool
from contextlib import contextmanager
from dataclasses import dataclass
from multiprocessing import get_context
from pathlib import Path
from pickle import UnpicklingError
from secrets import token_hex
from tempfile import TemporaryDirectory
from typing import Any

import nbformat
from tqdm import tqdm

from lecture_lib.launch.lessons import LaunchError, open_output_directory
from lecture_lib.publish.capture import EXPLORER_KEY
from lecture_lib.publish.chunks import ChunkReport, FramePlan, plan_frames, write_chunk
from lecture_lib.publish.execution import read_without_outputs, run_notebook
from lecture_lib.publish.output_directory import OutputDirectory
from lecture_lib.publish.pages import Lesson, check_page_names
from lecture_lib.publish.site_pages import PageWriter, list_page_names

MAX_WORKERS = 32
TRY_NOTE = re.compile(r"\*\*Try\b")


@dataclass
class CapturedExplorer:
    """An explorer in the output of a notebook that has been run."""

    location: str
    output: Any
    note: str = ""

    @property
    def description(self) -> Any:
        """The output's description of the explorer, which the page templates read."""
        return self.output.metadata[EXPLORER_KEY]


def build_site(
    notebook_paths: list[Path], directory: Path, max_frames: int, repository: str | None = None
) -> None:
    """Build the site of the notebooks at `notebook_paths`, or bring an earlier one up to date.

    Parameters
    ----------
    notebook_paths
        The lessons, in reading order.
    directory
        The output directory. Chunks of an earlier build there are reused if they are still valid.
    max_frames
        Each explorer's budget of frames.
    repository
        "OWNER/REPO" on GitHub, for links to Binder.

    Raises
    ------
    LaunchError
        If a cell fails, or a file that no build wrote is in the way. An earlier site stays whole.
    """
    downloads = {f"downloads/{path.name}": read_without_outputs(path) for path in notebook_paths}
    check_page_names(page_names := list_page_names(notebook_paths))
    with open_output_directory(directory):
        output_directory = OutputDirectory(directory)
        output_directory.check_replaceable([*page_names, *downloads])
    with TemporaryDirectory(prefix="lecture-site-") as temporary_name:
        staging, pickle_directory = Path(temporary_name, "site"), Path(temporary_name)
        (staging / "downloads").mkdir(parents=True)
        with _open_worker_pool() as pool:
            runs = pool.map(run_notebook, notebook_paths, [pickle_directory] * len(notebook_paths))
            progress = tqdm(runs, "Running lessons", len(notebook_paths), unit="lesson")
            cells = dict(zip(notebook_paths, progress, strict=True))
            explorers = [each for path in cells for each in list_explorers(path, cells[path])]
            plans = _plan_explorers(pool, explorers, max_frames)
            reused_names = _draw_frames(pool, plans, staging, output_directory)
        lessons = [Lesson(path, cells[path], notebook_paths) for path in notebook_paths]
        PageWriter(lessons, staging, repository).write_pages()
        for name, notebook in downloads.items():
            (staging / name).write_bytes(nbformat.writes(notebook).encode())
        with open_output_directory(directory):
            output_directory.install_files(staging, reused_names)


def list_explorers(path: Path, cells: list[Any]) -> list[CapturedExplorer]:
    """List the explorers that a notebook's page shows, each with a unique id and its Try notes.

    A Try note belongs to the explorers of the nearest cell above it that shows any with controls.
    """
    explorers: list[CapturedExplorer] = []
    latest: list[CapturedExplorer] = []
    for cell in cells:
        if "jupyter-only" in cell.metadata.get("tags", []):
            continue
        if cell.cell_type == "markdown" and TRY_NOTE.search(cell.source):
            for explorer in latest:
                explorer.note += f"{cell.source}\n"
        outputs = [o for o in cell.get("outputs", []) if EXPLORER_KEY in o.get("metadata", {})]
        for output in outputs:
            description = output.metadata[EXPLORER_KEY]
            name = re.sub(r"\W", "", description["name"]).strip("_") or "figure"
            taken = {each.description["id"].casefold() for each in explorers}
            ids = (name, *(f"{name}-{number + 2}" for number in range(len(taken))))
            description["id"] = next(each for each in ids if each.casefold() not in taken)
            explorers.append(CapturedExplorer(f"{description['id']} in {path.name}", output))
        shown = explorers[len(explorers) - len(outputs) :]
        latest = [each for each in shown if each.description["spec"]["controls"]] or latest
    return explorers


@contextmanager
def _open_worker_pool() -> Iterator[Executor]:
    for name in ("OMP_NUM_THREADS", "OPENBLAS_NUM_THREADS", "MKL_NUM_THREADS"):
        os.environ.setdefault(name, "1")  # The workers already occupy every core.
    pool = ProcessPoolExecutor(min(os.cpu_count() or 1, MAX_WORKERS), get_context("spawn"))
    try:
        yield pool
    except BrokenProcessPool:
        raise LaunchError(
            "Nothing was written: a worker process died, as happens when memory runs out."
        ) from None
    finally:
        pool.shutdown(cancel_futures=True)


def _plan_explorers(
    pool: Executor, explorers: list[CapturedExplorer], max_frames: int
) -> list[tuple[CapturedExplorer, FramePlan]]:
    """Plan the frames of each explorer that could be pickled. The others keep their stills."""
    futures, plans = [], []
    for explorer in (each for each in explorers if "error" not in each.description):
        arguments = Path(explorer.description["pickle_path"]), explorer.description["spec"]
        futures.append((explorer, pool.submit(plan_frames, *arguments, explorer.note, max_frames)))
    for explorer, future in futures:
        try:
            plans.append((explorer, future.result()))
        except UnpicklingError as error:
            explorer.description["error"] = str(error)
    for explorer in (each for each in explorers if "error" in each.description):
        _print_warning(
            explorer, f"is a still, as it cannot be pickled: {explorer.description['error']}"
        )
    for explorer, plan in plans:
        if plan.opening_readout != explorer.output.data["text/plain"]:
            _print_warning(
                explorer, f"gave another readout when drawn again: {plan.opening_readout}"
            )
    return plans


def _draw_frames(
    pool: Executor,
    plans: list[tuple[CapturedExplorer, FramePlan]],
    staging: Path,
    output_directory: OutputDirectory,
) -> list[str]:
    """Draw into `staging` the chunks that `output_directory` lacks, and list those that it has."""
    reused_names: list[str] = []
    futures = {}
    for plan in {plan.key: plan for _, plan in plans}.values():
        chunks = {f"frames/{plan.key}/{name}": settings for name, settings in plan.chunks.items()}
        if all(map(output_directory.is_unmodified, chunks)):
            reused_names += chunks
            continue
        (staging / "frames" / plan.key).mkdir(parents=True)
        for name, settings in chunks.items():
            arguments = plan.pickle_path, settings, plan.opening_definitions, staging / name
            futures[pool.submit(write_chunk, *arguments)] = plan.key, len(settings)

    reports: defaultdict[str, list[ChunkReport]] = defaultdict(list)
    total = sum(count for _, count in futures.values())
    with tqdm(desc="Drawing frames", total=total, unit="frame", disable=not total) as progress:
        for future in as_completed(futures):
            key, count = futures[future]
            reports[key].append(future.result())
            progress.update(count)

    # No key covers a file that a drawing function reads, and a failure may not recur. Such frames
    # move to a name under which no later build looks for them.
    urls = {plan.key: f"frames/{plan.key}" for _, plan in plans}
    for key, chunk_reports in reports.items():
        if any(report.has_read_files or report.errors for report in chunk_reports):
            urls[key] = f"frames/{token_hex(8)}"
            (staging / "frames" / key).rename(staging / urls[key])
    for explorer, plan in plans:
        explorer.description["page"] = plan.page_config | {"chunkDirectory": urls[plan.key]}
        if errors := [error for report in reports[plan.key] for error in report.errors]:
            _print_warning(
                explorer, f"shows an error at {len(errors):,} of its settings, such as {errors[0]}"
            )
    return reused_names


def _print_warning(explorer: CapturedExplorer, problem: str) -> None:
    print(f"The explorer {explorer.location} {problem}", file=sys.stderr)
