#!/usr/bin/env python3
"""Runs each block of gst-launch-1.0 commands in the manual that needs no special hardware.

With --write, the pictures that they make replace those in docs/pictures.
"""

import argparse
import re
import shutil
from pathlib import Path

from workshop import ROOT, Failure, report, shell, workshop

HARDWARE = re.compile(r"\b(va|vaapi|nv|mpp)\w+dec\b")
PICTURES = ROOT / "docs/pictures"


def blocks() -> list[str]:
    pages = [ROOT / "README.md", *sorted(ROOT.glob("docs/*.md"))]
    text = "".join(page.read_text(encoding="utf-8") for page in pages)
    found = re.findall(r"^```sh\n(.*?)^```", text, re.MULTILINE | re.DOTALL)
    return [block for block in found if "gst-launch-1.0" in block and not HARDWARE.search(block)]


def run(block: str) -> None:
    outputs = [Path(name) for name in re.findall(r"(?:filesink location|\$save)=([^$\s]+)", block)]
    for output in outputs:
        output.unlink(missing_ok=True)
    finite = re.sub(r"videotestsrc(?! num-buffers)", "videotestsrc num-buffers=5", block)
    silent = finite.replace("playbin ", "playbin audio-sink=fakesink ")
    shell(silent.replace("autovideosink", "fakesink"))
    for output in outputs:
        if not output.exists() or output.stat().st_size < 1000:
            raise Failure(f"{block}\nwrote no picture or video to {output}")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--write", action="store_true")
    arguments = parser.parse_args()

    failures = []
    with workshop():
        for block in blocks():
            try:
                run(block)
            except Failure as failure:
                failures.append(failure)
        for picture in Path().glob("*.jpg") if arguments.write else []:
            shutil.copy(picture, PICTURES)
    report(len(blocks()), failures)


if __name__ == "__main__":
    main()
