#!/usr/bin/python3
"""Runs the commands of docs/effects.md, and checks every frame against a reference in NumPy."""

import re
from collections.abc import Callable
from pathlib import Path
from typing import Any

import numpy
from workshop import ROOT, Failure, run_checks, shell

Image = Any  # rows of r, g, b from 0 to 1
LUMA = (0.2126, 0.7152, 0.0722)
RAW = "capsfilter caps=video/x-raw,format=RGBA ! filesink location="


def read_frames(file: str, command: str) -> list[Image]:
    width, height = map(int, re.findall(r"width=(\d+),height=(\d+)", command)[-1])
    return list(numpy.fromfile(file, numpy.uint8).reshape(-1, height, width, 4)[..., :3] / 255)


def play(name: str) -> tuple[list[Image], list[Image]]:
    """The frames before and after the effect, by the manual's command with its sink replaced."""
    page = (ROOT / "docs/effects.md").read_text(encoding="utf-8")
    blocks = re.findall(r"^```sh\n(.*?)^```", page, re.MULTILINE | re.DOTALL)
    command = next(block for block in blocks if f"{name}.jpg" in block).partition("jpegenc")[0]
    source = command.partition("clprogram ")[0]
    shell(f"{source}{RAW}in.raw\n{command}{RAW}out.raw >messages.txt")
    return read_frames("in.raw", source), read_frames("out.raw", command)


def compare(outputs: list[Image], expected: list[Image], codes: float) -> None:
    """OpenCL lets a write be 0.6 codes off, and a GPU's sampler has weights of 8 bits."""
    for number, (got, wanted) in enumerate(zip(outputs, expected, strict=True)):
        error = 255 * abs(got - wanted.clip(0, 1)).max()
        if not error <= codes:
            raise Failure(f"frame {number} is off by {error:.2f} codes")


def resample(image: Image, weights: Callable[[Any], Any], place: Callable[[int], Any]) -> Image:
    """Along each axis, filters at the positions that `place` gives for its length."""
    for axis in 0, 1:
        length = image.shape[axis]
        taps = numpy.arange(-8, length + 8)
        matrix = weights(place(length)[:, None] - taps)
        matrix /= matrix.sum(axis=1, keepdims=True)
        padded = image.take(taps, axis, mode="clip")
        image = numpy.moveaxis(numpy.tensordot(matrix, padded, (1, axis)), 0, axis)
    return image


def linear(distance: Any) -> Any:
    return (1 - abs(distance)).clip(0)


def scaled(factor: float) -> Callable[[int], Any]:
    return lambda length: (numpy.arange(length * factor) + 0.5) / factor - 0.5


def bloom() -> None:
    def glow(frame: Image) -> Image:
        bright = (resample(frame, linear, scaled(1 / 2)) - 0.8).clip(0)
        small = resample(bright, linear, scaled(1 / 2))
        blurred = resample(small, lambda d: numpy.exp(-d * d / 18) * (abs(d) <= 6), scaled(1))
        return frame + 2 * resample(blurred, linear, scaled(4))

    inputs, outputs = play("bloom")
    compare(outputs, [glow(frame) for frame in inputs], 0.7)


def upscale() -> None:
    def lanczos(distance: Any) -> Any:
        return numpy.sinc(distance) * numpy.sinc(distance / 3) * (abs(distance) < 3)

    def double(frame: Image) -> Image:
        large = resample(frame, lanczos, scaled(2))
        near = numpy.pad(frame.repeat(2, 0).repeat(2, 1), ((1, 1), (1, 1), (0, 0)), "edge")
        corners = numpy.array([near[:-2, :-2], near[:-2, 2:], near[2:, :-2], near[2:, 2:]])
        return large.clip(corners.min(axis=0), corners.max(axis=0))

    inputs, outputs = play("upscale")
    compare(outputs, [double(frame) for frame in inputs], 0.7)


def trail() -> None:
    def zoomed(length: int) -> Any:
        return (numpy.arange(length) - (length - 1) / 2) / 1.02 + (length - 1) / 2

    inputs, outputs = play("trail")
    olds = [0.93 * resample(old, linear, zoomed) for old in [0 * inputs[0], *outputs[:-1]]]
    compare(outputs, [numpy.maximum(new, old) for new, old in zip(inputs, olds)], 1.6)


def grain() -> None:
    shell("ffmpeg -v error -i grain.png -f rawvideo -pix_fmt gray tile.raw")
    tile = numpy.fromfile("tile.raw", numpy.uint8).reshape(96, 96) / 255

    def speckle(index: int, frame: Image) -> Image:
        y, x = numpy.indices(frame.shape[:2])
        speck, luma = tile[(y + 59 * index) % 96, (x + 37 * index) % 96] - 0.5, frame @ LUMA
        return frame + (0.15 * speck * 4 * luma * (1 - luma))[..., None]

    inputs, outputs = play("grain")
    compare(outputs, [speckle(index, frame) for index, frame in enumerate(inputs)], 0.7)


def histogram() -> None:
    inputs, outputs = play("histogram")
    printed = re.findall(r"results, timestamp.*bins=.*<(.*)>", Path("messages.txt").read_text())
    expected = []
    for frame, text in zip(inputs, printed, strict=True):
        bins = numpy.array(re.findall(r"\d+", text), int)
        # A pixel on the very border of two bins may fall into either.
        levels = numpy.sort(32 * (frame @ LUMA), axis=None)
        least, most = (levels.searchsorted(numpy.arange(1, 32) + e) for e in (-1e-5, 1e-5))
        below = bins.cumsum()[:-1]
        if bins.sum() != levels.size or (below < least).any() or (below > most).any():
            raise Failure(f"the counts are {bins}")
        y, x = numpy.indices(frame.shape[:2])
        is_bar = (224 - y) * 400 <= 5 * bins[x * 32 // 400]
        expected.append(frame + 0.6 * (1 - frame) * is_bar[..., None])
    compare(outputs, expected, 0.7)


if __name__ == "__main__":
    run_checks([bloom, upscale, trail, grain, histogram])
