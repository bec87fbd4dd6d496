"""Kernel time and size of a frame, for each slider of the course: where to look when one is slow.

python -m benchmarks.frames [PART_OF_A_NAME]
"""

import sys
from time import process_time

import numpy as np

from lecture_lib.widgets.batches import encode_batch
from tests.support.course import find_explorers

SAMPLE_COUNT = 12


def main(name_filter: str = "") -> None:
    print("| Explorer | Slider | Values | Median ms | Mean ms | kB |\n|---|---|--:|--:|--:|--:|")
    for name, make_explorer in find_explorers().items():
        if name_filter not in name:
            continue
        explorer = make_explorer()
        known_keys = explorer.renderer.record_frame(explorer.get_indices()).definitions
        for slider, control in explorer.controls.items():
            if control.kind != "slider":
                continue
            times, frames = [], {}
            for index in np.linspace(0, len(control.values) - 1, SAMPLE_COUNT).astype(int).tolist():
                indices, start = explorer.get_indices() | {slider: index}, process_time()
                frames[str(index)] = explorer.renderer.record_frame(indices)
                times.append(1000 * (process_time() - start))
            kilobytes = len(encode_batch(frames, known_keys)) / len(frames) / 1000
            figures = f"{np.median(times):.1f} | {np.mean(times):.1f} | {kilobytes:.1f}"
            print(f"| {name} | {control.label} | {len(control.values)} | {figures} |")


if __name__ == "__main__":
    main(*sys.argv[1:])
