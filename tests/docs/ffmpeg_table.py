#!/usr/bin/env python3
"""Runs each row of the table in docs/ffmpeg.md, beside FFmpeg where it promises the same pixels."""

import re
import subprocess
from dataclasses import dataclass
from pathlib import Path

from workshop import ROOT, Failure, report, shell, workshop

WIDTH, HEIGHT, FRAMES, MARGIN = 96, 64, 4, 8
OTHER_PADS = {
    "cloverlay": ["overlay_0"],
    "clprogrammixer": ["input_0"],
    "clremap": ["xmap", "ymap"],
    "clxfade": ["sink_1"],
}
PIXEL_FORMATS = {"i420": "yuv420p", "rgba": "rgba", "gray16-le": "gray16le"}


@dataclass(frozen=True)
class Line:
    theirs: str
    ours: str
    remark: str

    @property
    def element(self) -> str:
        return self.ours.split()[0]

    @property
    def format(self) -> str:
        return "rgba" if self.element == "clcolorkey" else "i420"


def clip(number: int, name: str) -> str:
    file = f"{number}.{name}"
    if not Path(file).exists():
        card = f"testsrc2=s={WIDTH}x{HEIGHT},hue=h={90 * number},noise=alls=8:all_seed={number}"
        output = f"-frames:v {FRAMES} -pix_fmt {PIXEL_FORMATS[name]} -f rawvideo {file}"
        shell(f"ffmpeg -v error -f lavfi -i {card} {output}")
    return file


def run_ours(line: Line) -> bytes:
    def source(number: int, name: str) -> str:
        video = f"format={name} width={WIDTH} height={HEIGHT} framerate=25/1"
        return f"filesrc location={clip(number, name)} ! rawvideoparse {video}"

    is_source = line.element == "clprogramsrc"
    settings = f"name=e num-buffers={FRAMES}" if is_source else "name=e"
    text = line.ours.replace(line.element, f"{line.element} {settings}", 1)
    text = f"{'' if is_source else source(0, line.format) + ' !'} {text} ! filesink location=ours"
    for pad in OTHER_PADS.get(line.element, []):
        text += f" {source(1, 'gray16-le' if pad.endswith('map') else line.format)} ! e.{pad}"
    shell(f"gst-launch-1.0 {text}")
    return Path("ours").read_bytes()


def run_theirs(line: Line) -> bytes:
    pixels = PIXEL_FORMATS[line.format]
    numbers = range(1 + len(OTHER_PADS.get(line.element, [])))
    raw = f"-f rawvideo -pix_fmt {pixels}"
    inputs = " ".join(f"{raw} -s {WIDTH}x{HEIGHT} -i {clip(n, line.format)}" for n in numbers)
    graph = "".join(f"[{n}]hwupload[up{n}];" for n in numbers)
    graph += "".join(f"[up{n}]" for n in numbers) + f"{line.theirs},hwdownload,format={pixels}"
    device = "-init_hw_device opencl=d:0.0 -filter_hw_device d"
    shell(f"ffmpeg -v error -y {device} {inputs} -filter_complex '{graph}' {raw} theirs")
    return Path("theirs").read_bytes()


def inner_samples() -> list[int]:
    """Where the samples of an I420 frame are, but for its edges."""
    luma = WIDTH * HEIGHT
    return [
        start + y * (WIDTH >> shift) + x
        for start, shift in ((0, 0), (luma, 1), (luma * 5 // 4, 1))
        for y in range(MARGIN >> shift, HEIGHT - MARGIN >> shift)
        for x in range(MARGIN >> shift, WIDTH - MARGIN >> shift)
    ]


def check(line: Line) -> None:
    ours = run_ours(line)
    if len(ours) < FRAMES * 64 * 48:
        raise Failure(f"{line.ours}: frames are missing")
    if not (bound := re.fullmatch(r"within (\d+)", line.remark)):
        return
    theirs = run_theirs(line)
    places: list[int] | range = range(len(ours))
    if line.element not in ("clcolorkey", "clpad", "cltranspose"):
        places = [n * WIDTH * HEIGHT * 3 // 2 + i for n in range(FRAMES) for i in inner_samples()]
    worst = max(abs(ours[i] - theirs[i]) for i in places)
    if worst > int(bound[1]):
        raise Failure(f"{line.ours}: {worst} from FFmpeg's pixels")


def main() -> None:
    page = (ROOT / "docs/ffmpeg.md").read_text(encoding="utf-8")
    cells = re.findall(r"^\| `(\w*opencl\w*=.*?)` \| `(.*?)` \| (.*) \|$", page, re.MULTILINE)
    lines = [Line(*row) for row in cells]
    listed = subprocess.check_output(["ffmpeg", "-v", "error", "-filters"], text=True)
    missing = set(re.findall(r"\w*opencl\w*", listed)) - {li.theirs.split("=")[0] for li in lines}
    failures = [Failure(f"The table lacks {', '.join(missing)}")] if missing else []
    with workshop():
        for line in lines:
            try:
                check(line)
            except Failure as failure:
                failures.append(failure)
    report(len(lines) + 1, failures)


if __name__ == "__main__":
    main()
