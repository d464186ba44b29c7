"""The benchmark: jobs beside their peers, as one table. Job files import from here."""

from .ffmpeg import FFmpeg
from .gstreamer import CL, CUDA, Gst, repeated, resident, still
from .job import Expect, Floor, Job, Link, row
from .video import LOGO, Size, Video, example_kernel

__all__ = [
    "CL",
    "CUDA",
    "LOGO",
    "Expect",
    "FFmpeg",
    "Floor",
    "Gst",
    "Job",
    "Link",
    "Size",
    "Video",
    "example_kernel",
    "repeated",
    "resident",
    "row",
    "still",
]
