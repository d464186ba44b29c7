"""Between NVIDIA's decoder and its memory, as an encoder would take it."""

from pathlib import Path

from benchmark import CUDA, Expect, Gst, Job, Size, Video, row
from benchmark.process import output_of

CLIP = "clip.h264"


def ffmpeg(*arguments: str) -> None:
    output_of(["ffmpeg", "-v", "error", "-y", *arguments], timeout=120)


def three_elements(zero_copy: str) -> str:
    flip = "clconvert video-direction=horiz"
    elements = "cltranspose dir=clock", flip, "cltranspose dir=cclock"
    return " ! ".join(f"{element} zero-copy={zero_copy}" for element in elements)


def flipped() -> bytes:
    filters = ["-vf", "trim=start_frame=2,vflip", "-frames:v", "1", "-pix_fmt", "nv12"]
    ffmpeg("-f", "h264", "-i", CLIP, *filters, "-f", "rawvideo", "flipped.raw")
    return Path("flipped.raw").read_bytes()


@row("gpu")
def decode(size: Size) -> Job:
    """nvh264dec → three elements → CUDAMemory, with zero-copy=required."""
    video = Video("NV12", size)
    card = ["-f", "lavfi", "-i", f"testsrc2=s={video.dimensions}:d=1.2"]
    ffmpeg(*card, "-c:v", "libx264", "-preset", "ultrafast", "-crf", "30", CLIP)
    decoder = f"multifilesrc location={CLIP} loop=true ! h264parse ! nvh264dec"
    on_device = f"video/x-raw({CUDA}),format=NV12"
    on_host = f"video/x-raw ! {three_elements('auto')} ! video/x-raw ! cudaupload"
    return Job(
        Gst("shared", f"{decoder} ! {three_elements('required')} ! {on_device}", new=True),
        Expect(flipped, video),
        [Gst("the same through the host", f"{decoder} ! {on_host} ! {on_device}", new=True)],
        must=1,
    )
