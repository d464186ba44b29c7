"""Times each job beside the peers that are installed, and prints a Markdown table.

The table goes to standard output, and the reason for each failure to standard error. The exit
status is 1 if one of our pipelines failed or gave wrong pixels.
"""

import argparse
import importlib
import os
import re
import shlex
import sys
import tempfile
from fnmatch import fnmatch
from pathlib import Path

from . import table
from .job import ROWS, Row
from .machine import PROGRAMS, Device, Machine, Timing
from .measure import measure
from .process import Failure, Missing
from .video import Size

FOLDER = Path(__file__).resolve().parents[1]


def _size(text: str) -> Size:
    named = {"720p": "1280x720", "1080p": "1920x1080", "4k": "3840x2160"}
    match = re.fullmatch(r"([1-9]\d*)x([1-9]\d*)", named.get(text.lower(), text))
    # At other sizes GStreamer pads rows and FFmpeg does not, so they could not share input files.
    if not match or int(match[1]) % 8 or int(match[2]) % 8:
        raise argparse.ArgumentTypeError("give 720p, 1080p, 4k, or WxH in multiples of 8")
    return Size(int(match[1]), int(match[2]))


def _arguments() -> argparse.Namespace:
    parser = argparse.ArgumentParser("tools/bench", description=__doc__)
    add = parser.add_argument
    add("rows", nargs="*", metavar="ROW", help="names or patterns (default: all for the device)")
    add("--list", action="store_true", help="list the rows")
    add("--quick", action="store_true", help="three short windows in place of seven long ones")
    add("--no-peers", action="store_true", help="time only our own pipelines")
    add("--size", type=_size, help="720p, 1080p, 4k or WxH (default: the row's own)")
    add("--device", default=os.environ.get("GST_CL_DEVICE"), help="gpu, cpu or part of a name")
    add("--timeout", type=float, default=120, metavar="S", help="limit for each process")
    add("--build-dir", type=Path, default=FOLDER.parents[1] / "build", metavar="DIR")
    for name, peers in ("gstreamer", "CUDA elements"), ("ffmpeg", "CUDA and Vulkan filters"):
        meaning = f"command that runs its arguments in another installation, for its {peers}"
        add(f"--new-{name}", type=shlex.split, default=[], metavar="PREFIX", help=meaning)
    add("--new-build-dir", type=Path, metavar="DIR", help="our build against that GStreamer")
    return parser.parse_intermixed_args()


def _named_rows(patterns: list[str]) -> list[Row]:
    rows: list[Row] = []
    for pattern in patterns:
        matches = [row for row in ROWS if fnmatch(row.name, pattern)]
        if not matches:
            sys.exit(f"There is no row {pattern}; --list shows them.")
        rows += [row for row in matches if row not in rows]
    return rows


def _machine(arguments: argparse.Namespace) -> Machine:
    build_dir = arguments.build_dir.resolve()
    if not (build_dir / PROGRAMS / "time-pipeline").exists():
        sys.exit(f"{build_dir} holds no build of the benchmark; run tools/setup.")
    try:
        device = Device.measure(build_dir, arguments.device, arguments.timeout)
    except Failure as failure:
        sys.exit(str(failure))
    warm_up, window, windows = (0.1, 0.12, 3) if arguments.quick else (0.5, 0.5, 7)
    return Machine(
        build_dir=build_dir,
        new_build_dir=(arguments.new_build_dir or build_dir).resolve(),
        new_gstreamer=arguments.new_gstreamer,
        new_ffmpeg=arguments.new_ffmpeg,
        device=device,
        timing=Timing(warm_up, window, windows, arguments.timeout),
    )


def _run_row(row: Row, size: Size, machine: Machine, with_peers: bool) -> Failure | None:
    try:
        job = row.declare(size)
        result = measure(job, machine, with_peers)
    except (Failure, OSError) as error:
        failure = error if isinstance(error, Failure) else Failure(error)
        print(table.not_measured(row, size, failure), flush=True)
        print(f"{row.name}: {failure}", file=sys.stderr)
        return failure
    print(table.measured(row, size, job, result, machine.device), flush=True)
    for name, failure in result.failed_peers.items():
        print(f"{row.name}: peer {name}: {failure}", file=sys.stderr)
    return None


def main() -> int:
    arguments = _arguments()
    for file in sorted(FOLDER.glob("jobs/*.py")):
        importlib.import_module(f"jobs.{file.stem}")
    rows = _named_rows(arguments.rows)
    if arguments.list:
        for row in rows or ROWS:
            print(f"{row.name:24} {row.kind}  {row.title}")
        return 0

    machine = _machine(arguments)
    rows = rows or [row for row in ROWS if row.kind in (machine.device.kind, "any")]
    print(table.heading(machine.device), flush=True)
    with tempfile.TemporaryDirectory(prefix="gst-opencl-bench-") as folder:
        os.chdir(folder)
        failures = [
            _run_row(row, arguments.size or row.size, machine, not arguments.no_peers)
            for row in rows
        ]
    # An optional element may be missing, but a run that measured nothing has failed.
    broken = any(failure and not isinstance(failure, Missing) for failure in failures)
    return 1 if broken or all(failures) else 0
