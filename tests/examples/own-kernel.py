#!/usr/bin/python3
"""Launches a kernel of its own on each frame, from the signal of clfilterapp."""

import struct
import sys
from typing import Any

import gi

gi.require_version("Gst", "1.0")
gi.require_version("GstCL", "1.0")
from gi.repository import Gst, GstCL

SOURCE = """
kernel void levels (FRAME (out), FRAME (in), float2 range)
{
  int x = get_global_id (0), y = get_global_id (1);
  store_texel (out, 0, x, y, (load_texel (in, 0, x, y) - range.x) / (range.y - range.x));
}
"""


def process(element: Any, frame_in: Any, frame_out: Any, error: Any) -> Any:
    """The frames are good only until this returns."""
    context, info = frame_out.get_context(), frame_out.get_info()
    context.add_source("levels.cl", SOURCE)
    launch = GstCL.Launch.new(context, "levels.cl", "levels")
    launch.output("out", frame_out)
    launch.input("in", frame_in)
    launch.argument(struct.pack("2f", 50 / 255, 135 / 255))
    return launch.run(info.width, info.height)


Gst.init(None)
pipeline = Gst.parse_launch(
    "appsrc name=in format=time caps=video/x-raw,format=GRAY8,width=4,height=1,framerate=0/1"
    " ! clfilterapp name=filter ! video/x-raw ! appsink name=out sync=false"
)
pipeline.get_by_name("filter").connect("process", process)
pipeline.set_state(Gst.State.PLAYING)
pipeline.get_by_name("in").emit("push-buffer", Gst.Buffer.new_wrapped(bytes([0, 60, 100, 200])))
sample = pipeline.get_by_name("out").emit("try-pull-sample", 60 * Gst.SECOND)
pixels = list(sample.get_buffer().extract_dup(0, 4))
print(f"The pixels are {pixels}.")

pipeline.set_state(Gst.State.NULL)
sys.exit(pixels != [0, 30, 150, 255])
