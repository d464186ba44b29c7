"""A folder with the files that the docs' pipelines name, and a shell that works in it."""

import os
import subprocess
import sys
import tempfile
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from pathlib import Path

ROOT = Path(__file__).resolve().parents[2]
CARD = "ffmpeg -v error -f lavfi -i testsrc2=s=320x180:d=0.4"
PREPARE = f"""
    ln -s '{ROOT}/tests' '{ROOT}'/tests/examples/kernels/* .
    {CARD} -pix_fmt yuv420p in.mp4
    {CARD} -frames:v 1 -s 48x32 -pix_fmt rgba logo.png
    {CARD} -f lavfi -i sine=d=0.4 -c:a aac -c:v libx265 -x265-params log-level=none \\
        -pix_fmt yuv420p10le \\
        -color_primaries bt2020 -color_trc smpte2084 -colorspace bt2020nc hdr.mkv
    printf '1\\n00:00:00,000 --> 00:00:01,000\\nHello\\n\\n' >subtitles.srt
"""


class Failure(Exception):
    pass


def shell(script: str) -> None:
    result = subprocess.run(
        ["bash", "-ec", script],
        stdin=subprocess.DEVNULL,
        stdout=subprocess.PIPE,
        stderr=subprocess.STDOUT,
        text=True,
        timeout=240,
    )
    if result.returncode != 0 or "WARNING" in result.stdout or "CRITICAL" in result.stdout:
        raise Failure(f"{script}\n{result.stdout}")


@contextmanager
def workshop() -> Iterator[None]:
    with tempfile.TemporaryDirectory() as folder:
        os.chdir(folder)
        shell(PREPARE)
        yield
        os.chdir(ROOT)


def report(n_cases: int, failures: list[Failure]) -> None:
    """Ends the program with a total in the form that the C tests print."""
    for failure in failures:
        print(f"FAILED: {failure}")
    share = 100 * (n_cases - len(failures)) // n_cases
    print(f"{share}%: Checks: {n_cases}, Failures: {len(failures)}, Errors: 0")
    sys.exit(1 if failures else 0)


def run_checks(checks: list[Callable[[], None]]) -> None:
    """Runs each in one workshop, and ends the program with their total."""
    failures = []
    with workshop():
        for check in checks:
            try:
                check()
            except Failure as failure:
                failures.append(Failure(f"{check.__name__}: {failure}"))
    report(len(checks), failures)
