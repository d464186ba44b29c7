#!/usr/bin/env python3
"""Runs recipes of the manual on real clips, and checks what they make.

With a folder as its argument, it leaves a picture of each result there.
"""

import json
import os
import re
import subprocess
import sys
from collections.abc import Callable
from pathlib import Path
from typing import Any

from workshop import ROOT, Failure, run_checks, shell

MEDIA = Path(os.environ.get("GST_CL_TEST_MEDIA", ROOT / "../shared/media")).resolve()
PICTURES = [Path(folder).resolve() for folder in sys.argv[1:]]
HDR, PHONE = "hevc_hdr10_1080p.mp4", "hevc_1080p_rot90_fullrange.mp4"


def expect(what: str, got: object, wanted: object) -> None:
    if got != wanted:
        raise Failure(f"{what} is {got}, not {wanted}")


def cook(heading: str, clip: str, change: Callable[[str], str] = str) -> None:
    page = (ROOT / "docs/recipes.md").read_text(encoding="utf-8")
    block = page.split(f"## {heading}\n")[1].split("```sh\n")[1].split("```")[0]
    block = change(block).replace("logo.png", str(MEDIA / "logo_odd_soft_alpha.png"))
    shell(re.sub(r"in\.mp4|hdr\.mkv", str(MEDIA / clip), block))


def streams_of(file: Path) -> dict[str, Any]:
    command = ["ffprobe", "-v", "error", "-show_streams", "-of", "json", str(file)]
    streams = json.loads(subprocess.check_output(command))["streams"]
    return {stream["codec_type"]: stream for stream in streams}


def size_of(file: Path) -> tuple[int, int]:
    video = streams_of(file)["video"]
    return video["width"], video["height"]


def as_shown(file: Path, name: str = "", filters: str = "scale=32:32:flags=area") -> bytes:
    """The first frame in RGB, as a player shows it."""
    start = ["ffmpeg", "-v", "error", "-y", "-i", str(file), "-frames:v", "1"]
    for folder in PICTURES if name else []:
        subprocess.check_call([*start, str(folder / f"{name}.png")])
    rgb = ["-vf", filters, "-pix_fmt", "rgb24", "-f", "rawvideo", "-"]
    return subprocess.check_output(start + rgb)


def distance(a: bytes, b: bytes) -> float:
    return sum(abs(x - y) for x, y in zip(a, b, strict=True)) / len(a)


def expect_alike(what: str, a: bytes, b: bytes) -> None:
    if distance(a, b) > 3:
        raise Failure(f"{what} is off by {distance(a, b):.1f} codes on average")


def ladder() -> None:
    cook("A ladder of four sizes", HDR)
    source = streams_of(MEDIA / HDR)
    for width, height in (1920, 1080), (1280, 720), (854, 480), (640, 360):
        file = Path(f"{height}p.mp4")
        streams = streams_of(file)
        expect(f"The size of {file}", size_of(file), (width, height))
        expect(f"The transfer of {file}", streams["video"]["color_transfer"], "bt709")
        expect(f"The frames of {file}", streams["video"]["nb_frames"], source["video"]["nb_frames"])
        seconds = [round(float(each["audio"]["duration"]), 1) for each in (streams, source)]
        expect(f"The length of the audio in {file}", *seconds)
        expect_alike(str(file), as_shown(file, file.stem), as_shown(Path("1080p.mp4")))


def fit() -> None:
    for clip, size in [
        (HDR, (1280, 720)),
        (PHONE, (406, 720)),
        ("h264_anamorphic_2to1.mp4", (1280, 360)),
        ("vp9_odd_161x121.webm", (160, 120)),
    ]:
        cook("Fit within 1280×720", clip)
        expect(f"The size from {clip}", size_of(Path("out.mp4")), size)
        as_shown(Path("out.mp4"), f"fit-{Path(clip).stem}")


def thumbnail() -> None:
    clip = "h264_720p_handheld.mp4"
    cook("A JPEG thumbnail", HDR)
    as_shown(Path("thumbnail.jpg"), "thumbnail-hdr")
    cook("A JPEG thumbnail", clip)
    expect("The size", size_of(Path("thumbnail.jpg")), (320, 180))
    source = as_shown(MEDIA / clip, filters="scale=32:32:flags=area:in_color_matrix=bt709")
    expect_alike("The thumbnail", as_shown(Path("thumbnail.jpg"), "thumbnail"), source)


def logo() -> None:
    output, small = Path("out.mp4"), "scale=32:32:flags=area"
    corner = f"crop=91:69:40:40,{small}"
    cook("A logo", PHONE, lambda block: block.replace("alpha=0.8", "alpha=0"))
    bare = as_shown(output, filters=corner)
    cook("A logo", PHONE)
    expect("The size", size_of(output), (1080, 1920))
    expect("The rotation", streams_of(output)["video"].get("side_data_list"), None)
    upright, inverted = as_shown(MEDIA / PHONE), as_shown(MEDIA / PHONE, "", f"hflip,vflip,{small}")
    if 2 * distance(as_shown(output, "logo"), upright) > distance(as_shown(output), inverted):
        raise Failure("The picture is not upright")
    if distance(as_shown(output, filters=corner), bare) < 3:
        raise Failure("The logo is not in the top left corner")


def main() -> None:
    if not MEDIA.is_dir():
        print(f"SKIP: there are no clips in {MEDIA}")
        sys.exit(77)

    run_checks([ladder, fit, thumbnail, logo])


if __name__ == "__main__":
    main()
