#!/usr/bin/python3
"""Gets each frame as a neural network's input: letterboxed, planar, normalised floats.

Usage: tensor.py [VIDEO]. With no video, it checks the tensors of a test picture.
"""

import sys
from collections.abc import Iterator
from pathlib import Path
from typing import Any

import gi
import numpy

gi.require_version("Gst", "1.0")
from gi.repository import Gst

SIDE = 640
MEAN, DEVIATION = (0.485, 0.456, 0.406), (0.229, 0.224, 0.225)
NORMALISATION = "p,mean=<{},{},{}>,deviation=<{},{},{}>".format(*MEAN, *DEVIATION)
PIPELINE = f"""
    ! clprogram name=model sampling=rgb sizes=s,letterbox={SIDE}x{SIDE}
      results=r,tensor={3 * SIDE * SIDE} params="{NORMALISATION}"
    ! appsink name=out sync=false max-buffers=2
"""
TEST_PICTURE = """
    videotestsrc num-buffers=3 pattern=solid-color foreground-color=0xff3366cc
    ! video/x-raw,format=RGBA,width=1280,height=720
"""


def tensors(source: str) -> Iterator[tuple[int, Any]]:
    """Gives each frame's timestamp and its array of 3 × SIDE × SIDE."""
    pipeline = Gst.parse_launch(source + PIPELINE)
    kernel = Path(__file__).resolve().parent / "kernels/letterbox.cl"
    pipeline.get_by_name("model").props.location = str(kernel)
    sink, bus = pipeline.get_by_name("out"), pipeline.get_bus()

    pipeline.set_state(Gst.State.PLAYING)
    try:
        while True:
            sample = sink.emit("try-pull-sample", Gst.SECOND // 10)
            # This also drops the messages, each of which holds a tensor too.
            if failure := bus.pop_filtered(Gst.MessageType.ERROR):
                sys.exit(failure.parse_error()[0].message)
            if sample:
                frame = sample.get_buffer()
                results = frame.get_custom_meta("GstCLResultsMeta").get_structure()
                tensor = results.get_value("tensor")
                floats = numpy.frombuffer(tensor.extract_dup(0, tensor.get_size()), numpy.float32)
                yield frame.pts, floats.reshape(3, SIDE, SIDE)
            elif sink.props.eos:
                return
    finally:
        pipeline.set_state(Gst.State.NULL)


def check_test_picture() -> None:
    picture = numpy.full((SIDE, SIDE, 3), 114 / 255)
    picture[140:500] = (0.2, 0.4, 0.8)
    expected = ((picture - MEAN) / DEVIATION).transpose(2, 0, 1)
    errors = [abs(tensor - expected).max() for _, tensor in tensors(TEST_PICTURE)]
    print(f"{len(errors)} tensors are off by at most {max(errors):.1g}.")
    sys.exit(len(errors) != 3 or bool(max(errors) > 1e-3))


Gst.init(None)
if len(sys.argv) < 2:
    check_test_picture()
for timestamp, array in tensors(f"uridecodebin uri={Path(sys.argv[1]).resolve().as_uri()}"):
    print(f"{timestamp / Gst.SECOND:.3f} s: {array.shape}, means {array.mean(axis=(1, 2))}")
