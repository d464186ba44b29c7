#!/usr/bin/python3
"""Compares our pictures with FFmpeg's on a real clip, and prints a Markdown table.

Usage: meson devenv -C build "$PWD/tests/benchmarks/quality.py" CLIP
It needs ffmpeg, with libvidstab, and NumPy.
"""

import shlex
import subprocess
import sys
import tempfile
from pathlib import Path
from typing import Any

import numpy as np

WIDTH, HEIGHT, FRAMES, MARGIN = 640, 360, 90, 16
SHAKE = (
    f"scale={WIDTH + 2 * MARGIN}:{HEIGHT + 2 * MARGIN},format=yuv444p,"
    f"crop={WIDTH}:{HEIGHT}:{MARGIN}+12*(random(0)-0.5):{MARGIN}+12*(random(0)-0.5)"
)
TOP_FIRST = "interlaced=true top-field-first=true"
RAW = "-fps_mode passthrough -pix_fmt yuv420p -f rawvideo"
OPENCL = "-init_hw_device opencl=d -filter_hw_device d"


class Workshop:
    """Runs filters on raw I420 files in a folder."""

    def __init__(self, folder: Path) -> None:
        self.folder = folder

    def _run(self, command: str) -> Path:
        output = self.folder / f"{len(list(self.folder.iterdir()))}.yuv"
        subprocess.run(shlex.split(f"{command}{output}"), check=True, cwd=self.folder)
        return output

    def decode(self, clip: Path, filters: str) -> Path:
        return self._ffmpeg(f"-i {shlex.quote(str(clip))} -frames:v {FRAMES}", filters)

    def ffmpeg(self, raw: Path, filters: str, options: str = "") -> Path:
        return self._ffmpeg(f"{options} -f rawvideo -s {WIDTH}x{HEIGHT} -i {raw}", filters)

    def _ffmpeg(self, source: str, filters: str) -> Path:
        return self._run(f"ffmpeg -v error {source} -vf {filters} {RAW} ")

    def ours(self, raw: Path, element: str, fields: str = "") -> Path:
        return self._run(
            f"gst-launch-1.0 -q filesrc location={raw} ! rawvideoparse width={WIDTH}"
            f" height={HEIGHT} {fields} ! {element} ! filesink location="
        )


def luma(raw: Path) -> Any:
    frames = np.fromfile(raw, np.uint8).reshape(-1, HEIGHT * 3 // 2, WIDTH)
    return frames[:, :HEIGHT].astype(float)


def psnr(raw: Path, truth: Path) -> str:
    return f"{10 * np.log10(255**2 / np.mean((luma(raw) - luma(truth)) ** 2)):.2f} dB"


def shift(first: Any, second: Any) -> list[float]:
    """From one frame to the next, by phase correlation, to a fraction of a pixel."""
    window = np.outer(np.hanning(HEIGHT), np.hanning(WIDTH))
    a, b = (np.fft.fft2((frame - frame.mean()) * window) for frame in (first, second))
    surface = np.fft.fftshift(np.fft.ifft2(a * b.conj() / np.abs(a * b) ** 0.7).real)
    y, x = divmod(int(surface.argmax()), WIDTH)
    lines = (y, surface[y - 1 : y + 2, x]), (x, surface[y, x - 1 : x + 2])
    return [at + (p - r) / (p - 2 * q + r) / 2 for at, (p, q, r) in lines]


def jitter(raw: Path) -> Any:
    """The median and the root mean square of the change in speed, in pixels."""
    frames = luma(raw)
    speeds = [shift(a, b) for a, b in zip(frames, frames[1:])]
    changes = np.hypot(*np.diff(speeds, axis=0).T)
    return np.array([np.median(changes), np.sqrt(np.mean(changes**2))])


def compare(shop: Workshop, clip: Path) -> None:
    clean = shop.decode(clip, f"scale={WIDTH}:{HEIGHT}")
    print("| Job | Ours | FFmpeg's |\n|---|---|---|")

    woven = shop.ffmpeg(clean, "interlace=lowpass=off")
    for name in "yadif", "bwdif":
        ours = shop.ours(woven, f"cldeinterlace method={name}", TOP_FIRST)
        theirs = shop.ffmpeg(woven, f"{name}=send_field:tff")
        print(f"| {name}, PSNR | {psnr(ours, clean)} | {psnr(theirs, clean)} |")

    # On a CPU device, a frame takes seconds.
    clean = shop.ffmpeg(clean, "framestep=30")
    noisy = shop.ffmpeg(clean, "noise=alls=14:allf=t")
    ours, theirs = shop.ours(noisy, "clnlmeans strength=8"), shop.ffmpeg(noisy, "nlmeans=s=8")
    cells = [psnr(raw, clean) for raw in (noisy, ours, theirs)]
    print("| nlmeans, PSNR from {} | {} | {} |".format(*cells))

    shaky = shop.decode(clip, SHAKE)
    shop.ffmpeg(shaky, "vidstabdetect")
    results = [
        shop.ours(shaky, "cldeshake"),
        shop.ffmpeg(shaky, "vidstabtransform"),
        shop.ffmpeg(shaky, "hwupload,deshake_opencl,hwdownload,format=yuv420p", OPENCL),
    ]
    before = jitter(shaky)
    cells = ["{:.0%} ({:.0%})".format(*(1 - jitter(raw) / before)) for raw in results]
    row = "| Median (RMS) jitter removed | {} | vid.stab {}; deshake_opencl {} |"
    print(row.format(*cells))


if __name__ == "__main__":
    if len(sys.argv) != 2:
        sys.exit(__doc__)
    with tempfile.TemporaryDirectory() as scratch:
        compare(Workshop(Path(scratch)), Path(sys.argv[1]).resolve())
