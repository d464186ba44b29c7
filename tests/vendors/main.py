"""Builds every element's kernels with Intel's and AMD's compilers, and prints what they cost.

Each cell has a job's longest build in CPU seconds, its least SIMD width or most registers, and its
greatest spill or scratch in bytes. It fails if a pipeline does not end, or a bound is passed.
"""

import argparse
import functools
import os
import re
import subprocess
import sys
from collections.abc import Callable, Iterable
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass
from pathlib import Path

import compilers
from catalogue import JOBS, Job
from compilers import Cost, Failure

RUNTIME = "IGC 1.0"
OTHERS: dict[str, Callable[[Path, str], Cost]] = {
    "IGC 2": functools.cache(compilers.build_with_igc),
    "ROCm": functools.cache(compilers.build_with_rocm),
    "rusticl": functools.cache(compilers.build_with_rusticl),
}
MOST_SPILL = {RUNTIME: 2048, **dict.fromkeys(OTHERS, 0)}


@dataclass(frozen=True)
class Build:
    job: Job
    storage: str
    program: str
    compiler: str
    cost: Cost


def parse_arguments() -> argparse.Namespace:
    parser = argparse.ArgumentParser("tools/vendors", description=__doc__)
    for folder in "build", "runtime", "compilers":
        parser.add_argument(f"--{folder}-dir", type=Path, help=argparse.SUPPRESS)
    parser.add_argument("jobs", nargs="?", default="", help="a regular expression for their names")
    parser.add_argument("--runtime-only", action="store_true", help="only Intel's runtime")
    parser.add_argument("--defaults", action="store_true", help="no other settings")
    parser.add_argument("--seconds", type=float, default=3, help="the bound on a build")
    parser.add_argument("--each", action="store_true", help="a row for each program")
    parser.add_argument("--keep", type=Path, metavar="FOLDER", help="save the sources there")
    return parser.parse_args()


def name_program(number: int, source: str) -> str:
    files = re.findall(r'^#line 1 "(?:.*/)?(.*)"', source, re.M)
    return f"{number} {files[-1] if files else 'code'}"


def measure(arguments: argparse.Namespace, job: Job) -> tuple[list[Build], list[str]]:
    builds, faults = [], []
    for storage in ("buffers", "images") if job.has_surfaces else ("buffers",):
        try:
            costs = compilers.play_on_intel(
                arguments.runtime_dir, arguments.build_dir, job.describe(storage == "images")
            )
        except Failure as failure:
            faults.append(f"{job.name}, {storage}: {failure}")
            continue
        if not costs:
            faults.append(f"{job.name}, {storage}: no kernel was built")
        for number, (source, cost) in enumerate(costs.items()):
            program = name_program(number, source)
            builds.append(Build(job, storage, program, RUNTIME, cost))
            if arguments.keep:
                name = re.sub(r"\W+", "-", f"{job.name} {storage} {number}")
                (arguments.keep / f"{name}.cl").write_text(source)
            # A user's plain kernel says nothing about ours.
            if arguments.runtime_only or "cl/pixel.clh" not in source:
                continue
            for compiler, build in OTHERS.items():
                try:
                    cost = build(arguments.compilers_dir, source)
                    builds.append(Build(job, storage, program, compiler, cost))
                except Failure as failure:
                    faults.append(f"{job.name}, {storage}, {program}, {compiler}: {failure}")
    return builds, faults + list(check_bounds(builds, arguments.seconds))


def check_bounds(builds: list[Build], seconds: float) -> Iterable[str]:
    for build in builds:
        where = f"{build.job.name}, {build.storage}, {build.program}, {build.compiler}"
        if build.cost.seconds > seconds:
            yield f"{where}: the build takes {build.cost.seconds:.1f} s"
        if build.job.must_fit and build.cost.spill > MOST_SPILL[build.compiler]:
            yield f"{where}: it spills {build.cost.spill} bytes"


def format_row(label: str, builds: list[Build], columns: list[str]) -> str:
    cells = [label]
    for compiler in columns:
        costs = [build.cost for build in builds if build.compiler == compiler]
        if not costs:
            cells.append("")
            continue
        width, registers = min(c.width for c in costs), max(c.registers for c in costs)
        cells.append(
            f"{max(c.seconds for c in costs):.1f}, {f'×{width}' if width else registers}, "
            f"{max(c.spill for c in costs) or 'none'}"
        )
    return f"| {' | '.join(cells)} |"


def find_elements_without_job(build_dir: Path) -> set[str]:
    plugin = build_dir / "gst/elements/libgstopencl.so"
    listing = subprocess.check_output(["gst-inspect-1.0", plugin], text=True)
    # clhdrparse runs no kernel.
    return set(re.findall(r"^  (cl\w+):", listing, re.M)) - {
        "clhdrparse",
        *(job.factory for job in JOBS),
    }


def main() -> int:
    arguments = parse_arguments()
    columns = [RUNTIME] if arguments.runtime_only else [RUNTIME, *OTHERS]
    jobs = [job for job in JOBS if re.search(arguments.jobs, job.name)]
    jobs = [job for job in jobs if job.is_default or not arguments.defaults]
    faults = [f"{name} has no job" for name in find_elements_without_job(arguments.build_dir)]
    n_failed = len(faults)
    if arguments.keep:
        arguments.keep.mkdir(parents=True, exist_ok=True)

    print(f"| Job | {' | '.join(columns)} |\n|{'---|' * (len(columns) + 1)}")
    with ThreadPoolExecutor(os.cpu_count()) as pool:
        for job, (builds, own) in zip(jobs, pool.map(functools.partial(measure, arguments), jobs)):
            rows: dict[str, list[Build]] = {}
            for build in builds:
                label = f"{job.name}, {build.storage}, {build.program}"
                rows.setdefault(label if arguments.each else job.name, []).append(build)
            for label, row in rows.items():
                print(format_row(label, row, columns), flush=True)
            faults += own
            n_failed += bool(own)
    print("", *faults, f"{max(len(jobs) - n_failed, 0)} passed, {n_failed} failed", sep="\n")
    return 1 if faults or not jobs else 0


if __name__ == "__main__":
    sys.exit(main())
