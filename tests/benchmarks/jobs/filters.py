"""Filters on neighbouring samples and frames."""

from benchmark import CL, Expect, FFmpeg, Floor, Gst, Job, Size, Video, resident, row

FULL_HD = Size(1920, 1080)


def ours(element: str, video: Video) -> Gst:
    return Gst(element.split()[0], f"{resident(video)} ! {element} ! video/x-raw({CL})")


def like_ffmpeg(size: Size, element: str, name: str, options: str, launches: int) -> Job:
    video = Video("NV12", size)
    return Job(
        ours(element, video),
        # FFmpeg rounds down in each pass, and mirrors some edges.
        Expect(FFmpeg(name, f"{name}={options}", [video]), video, tolerance=2, outliers=0.005),
        [FFmpeg(f"{name}_opencl", f"{name}_opencl={options}", [video], "opencl")],
        Floor(2 * video.bytes, launches),
        must=5,
        aim=12,
    )


@row("gpu")
def unsharp(size: Size) -> Job:
    """Unsharp mask 5×5 on NV12's luma, resident."""
    return like_ffmpeg(size, "clunsharp", "unsharp", "lx=5:ly=5:la=1", 1)


@row("gpu")
def box_blur(size: Size) -> Job:
    """Box blur 11×11 on NV12, resident."""
    return like_ffmpeg(size, "clblur method=box radius=5", "avgblur", "sizeX=5", 1)


@row("gpu")
def wide_box_blur(size: Size) -> Job:
    """Box blur 201×201 on NV12, resident."""
    job = like_ffmpeg(size, "clblur method=box radius=100", "avgblur", "sizeX=100", 1)
    return Job(job.ours, job.expect, job.peers, job.floor)


@row("gpu")
def sobel(size: Size) -> Job:
    """Sobel on NV12, resident."""
    return like_ffmpeg(size, "cledge", "sobel", "scale=1", 1)


@row("gpu")
def bwdif(size: Size) -> Job:
    """bwdif on NV12 at field rate, in frames made, resident."""
    video = Video("NV12", size)
    return Job(
        ours("cldeinterlace mode=interlaced", video),
        Expect(FFmpeg("bwdif", "bwdif=1:0", [video]), video, tolerance=1, outliers=0.005),
        [FFmpeg(name, f"{name}=1:0", [video], "cuda") for name in ("bwdif_cuda", "yadif_cuda")],
        Floor(int(3.5 * video.bytes)),
        must=3.5,
        aim=5,
    )


@row("gpu", FULL_HD)
def nlmeans(size: Size) -> Job:
    """Non-local means, 7×7 patches in 15×15, on I420, resident."""
    video = Video("I420", size)
    return Job(
        ours("clnlmeans strength=10", video),
        Expect(FFmpeg("nlmeans", "nlmeans=10", [video]), video, tolerance=1, outliers=0.02),
        [
            FFmpeg("nlmeans_vulkan", "nlmeans_vulkan=s=10", [video], "vulkan"),
            FFmpeg("nlmeans_opencl", "nlmeans_opencl=10", [video], "opencl"),
        ],
        Floor(2 * video.bytes),
        must=12,
        aim=20,
    )


@row("gpu", FULL_HD)
def deshake(size: Size) -> Job:
    """Stabilise a still I420 picture, resident."""
    video = Video("I420", size)
    return Job(
        ours("cldeshake", video),
        Expect(FFmpeg("null", "null", [video]), video, tolerance=1),
        [FFmpeg("deshake_opencl", "deshake_opencl", [video], "opencl")],
        Floor(3 * video.bytes, launches=6),
        must=1.5,
        aim=3,
    )
