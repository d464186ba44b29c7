#!/usr/bin/python3
"""Changes a kernel's parameter while the pipeline plays, on a context that it made itself."""

import sys

import gi

gi.require_version("Gst", "1.0")
gi.require_version("GstCL", "1.0")
from gi.repository import Gst, GstCL

KERNEL = """
kernel void dim (write_only image2d_t dst, read_only image2d_t src, float gain)
{
  int2 here = (int2) (get_global_id (0), get_global_id (1));
  write_imagef (dst, here, gain * read_imagef (src, here));
}
"""

Gst.init(None)
pipeline = Gst.parse_launch(
    "appsrc name=in format=time caps=video/x-raw,format=GRAY8,width=4,height=4,framerate=0/1"
    " ! clprogram name=effect params=p,gain=1 ! video/x-raw ! appsink name=out sync=false"
)
source, effect, sink = (pipeline.get_by_name(name) for name in ("in", "effect", "out"))
effect.props.code = KERNEL
pipeline.set_context(GstCL.Context.new(None, "-cl-mad-enable").to_gst_context())
pipeline.set_state(Gst.State.PLAYING)

seen = []
for gain in (1, 0.5, 0.25):
    effect.props.params = Gst.Structure.new_from_string(f"p,gain={gain}")
    source.emit("push-buffer", Gst.Buffer.new_wrapped(bytes([200] * 16)))
    frame = sink.emit("try-pull-sample", 60 * Gst.SECOND).get_buffer()
    seen.append(frame.extract_dup(0, 1)[0])
    print(f"A gain of {gain} turns 200 into {seen[-1]}.")

pipeline.set_state(Gst.State.NULL)
sys.exit(seen != [200, 100, 50])
