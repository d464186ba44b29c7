"""A quarter turn."""

from dataclasses import replace

from benchmark import CL, CUDA, Expect, FFmpeg, Floor, Gst, Job, Link, Size, Video
from benchmark import repeated, resident, row

OURS = "cltranspose dir=clock"
NVIDIA = "cudaconvertscale video-direction=90r"


def turned(video: Video) -> Expect:
    return Expect(FFmpeg("transpose", "transpose=clock", [video]), video.turned())


def host_to_host(name: str, elements: str, video: Video, pooled: bool = False) -> Gst:
    return Gst(name, f"{repeated(video, pooled)} ! {elements} ! {video.turned().caps()}", "all")


@row("gpu")
def transpose(size: Size) -> Job:
    """Transpose NV12, resident."""
    video = Video("NV12", size)
    cuda = f"{resident(video, CUDA)} ! {NVIDIA} ! {video.turned().caps(CUDA)}"
    return Job(
        Gst("cltranspose", f"{resident(video)} ! {OURS} ! {video.turned().caps(CL)}"),
        turned(video),
        [
            Gst("cudaconvertscale", cuda, new=True),
            FFmpeg("transpose_cuda", "transpose_cuda=clock", [video], "cuda"),
            FFmpeg("transpose_opencl", "transpose_opencl=clock", [video], "opencl"),
        ],
        Floor(2 * video.bytes),
        must=2,
        aim=3,
    )


@row("gpu")
def transpose_host(size: Size) -> Job:
    """Transpose NV12, host to host, from foreign memory."""
    video = Video("NV12", size)
    cuda = host_to_host("cudaconvertscale", f"cudaupload ! {NVIDIA} ! cudadownload", video)
    return Job(
        host_to_host("cltranspose", OURS, video),
        turned(video),
        [
            replace(cuda, new=True),
            FFmpeg("transpose_cuda", "transpose_cuda=clock", [video], "cuda", "host"),
            FFmpeg("transpose_opencl", "transpose_opencl=clock", [video], "opencl", "host"),
            FFmpeg("FFmpeg on the CPU", "transpose=clock", [video]),
        ],
        Floor(2 * video.bytes, link_bytes=video.bytes),
        must=2.2,
    )


@row("gpu")
def transpose_pool(size: Size) -> Job:
    """Transpose NV12, host to host, from our own pool."""
    video = Video("NV12", size)
    return Job(
        host_to_host("cltranspose", OURS, video, pooled=True),
        turned(video),
        [Link(video.bytes)],
        Floor(2 * video.bytes, link_bytes=video.bytes),
        must=0.75,
        aim=0.9,
    )


@row("cpu")
def cpu_transpose(size: Size) -> Job:
    """Transpose I420, host to host."""
    video = Video("I420", size)
    return Job(
        host_to_host("cltranspose", OURS, video),
        turned(video),
        [
            host_to_host("videoflip", "videoflip video-direction=90r", video),
            FFmpeg("transpose_opencl", "transpose_opencl=clock", [video], "opencl", "host"),
            FFmpeg("FFmpeg's transpose", "transpose=clock", [video]),
        ],
        Floor(2 * video.bytes),
        must=1.2,
        must_against="videoflip",
        aim=1,
    )


def first_frame(size: Size) -> Job:
    video = Video("I420", size)
    return Job(
        host_to_host("cltranspose", OURS, video),
        turned(video),
        [FFmpeg("transpose_opencl", "transpose_opencl=clock", [video], "opencl", "host")],
    )


@row("any")
def first_frame_cold(size: Size) -> Job:
    """Process start to the first transposed I420 frame, kernel caches empty."""
    return replace(first_frame(size), start="cold")


@row("any")
def first_frame_warm(size: Size) -> Job:
    """Process start to the first transposed I420 frame, kernel caches filled."""
    return replace(first_frame(size), start="warm", must=1)
