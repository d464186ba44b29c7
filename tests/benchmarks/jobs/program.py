"""A user's kernel, alone and between an overlay and a transpose, and one of several passes."""

from pathlib import Path

from benchmark import CL, LOGO, Expect, FFmpeg, Floor, Gst, Job, Size, Video
from benchmark import example_kernel, repeated, resident, row
from benchmark.gstreamer import QUEUE

from .overlay import POSITION, with_cloverlay


def clprogram() -> str:
    return f"clprogram location={example_kernel('rotate.cl')}"


def program_opencl() -> str:
    source = Path(example_kernel("rotate.cl")).read_text()
    Path("ffmpeg.cl").write_text(f"#define FOR_FFMPEG\n{source}")
    return "program_opencl=source=ffmpeg.cl:kernel=rotate_for_ffmpeg"


def reference_rotation() -> str:
    """The same kernel run by FFmpeg, on I420 since not every driver has two-channel images."""
    return f"format=yuv420p,hwupload,{program_opencl()},hwdownload,format=yuv420p"


def rotated(video: Video) -> Expect:
    reference = FFmpeg("program_opencl", reference_rotation(), [video], "opencl", "manual")
    return Expect(reference, video, tolerance=1)


def chained(video: Video) -> Expect:
    filters = f"overlay={POSITION},{reference_rotation()},transpose=clock"
    reference = FFmpeg("chain", filters, [video, LOGO], "opencl", "manual")
    return Expect(reference, video.turned(), tolerance=2)


def our_chain(source: str) -> str:
    return f"{with_cloverlay(source)} ! {clprogram()} ! cltranspose dir=clock"


def opencl_chain() -> str:
    return f"overlay_opencl={POSITION},{program_opencl()},transpose_opencl=clock"


@row("gpu")
def kernel(size: Size) -> Job:
    """A user's rotation kernel on NV12, resident."""
    video = Video("NV12", size)
    return Job(
        Gst("clprogram", f"{resident(video)} ! {clprogram()} ! {video.caps(CL)}"),
        rotated(video),
        [FFmpeg("program_opencl", program_opencl(), [video], "opencl")],
        Floor(2 * video.bytes, launches=2),  # A user's kernel runs once for each plane.
        must=1.5,
        aim=2,
    )


@row("gpu")
def kernel_rgb(size: Size) -> Job:
    """The same kernel on NV12 with sampling=rgb, beside FFmpeg's on RGBA, resident."""
    video, grey = Video("NV12", size), Video("NV12", size, "hue=s=0,lutyuv=y='clip(val,16,235)'")
    element = f"{clprogram()} sampling=rgb ! {video.caps(CL)}"
    return Job(
        Gst("clprogram", f"{resident(video)} ! {element}"),
        # The corners' grey is two codes darker in RGB.
        Expect(rotated(grey).reference, grey, tolerance=2),
        [FFmpeg("program_opencl (RGBA)", program_opencl(), [video.as_format("RGBA")], "opencl")],
        Floor(2 * video.bytes + 4 * video.as_format("RGBA").bytes, launches=3),
        must=0.7,
        aim=1,
        checked=Gst("clprogram", f"{resident(grey)} ! {element}"),
    )


@row("gpu")
def chain(size: Size) -> Job:
    """Overlay → kernel → transpose on NV12, resident."""
    video = Video("NV12", size)
    return Job(
        Gst("chain", f"{our_chain(resident(video))} ! {video.turned().caps(CL)}"),
        chained(video),
        [FFmpeg("FFmpeg OpenCL", opencl_chain(), [video, LOGO], "opencl")],
        Floor(6 * video.bytes, launches=4),
        must=2.5,
        aim=4,
    )


@row("any")
def bloom(size: Size) -> Job:
    """A bloom of three passes in one element, beside the same in three, on NV12, resident."""
    video = Video("NV12", size)
    example_kernel("common.clh")
    common = f"location={example_kernel('bloom.cl')} sampling=rgb"
    source, end = resident(video), video.caps(CL)
    one = f"""{source} ! clprogram {common} kernel=bright,blur,glow sizes=s,bright=0.25,blur=0.25
        params=p,threshold=0.8,strength=2 ! {end}"""

    def three(between: str) -> Gst:
        small = f"width={size.width // 4},height={size.height // 4}"
        return Gst(
            f"three elements, {between} between",
            f"""{source} ! tee name=t ! {QUEUE} ! clprogram {common} kernel=bright
            params=p,threshold=0.8 ! video/x-raw({CL}),format={between},{small}
            ! clprogram {common} kernel=blur ! m.input_0
            t. ! {QUEUE} ! clprogrammixer name=m {common} kernel=glow params=p,strength=2
            ! {end}""",
        )

    return Job(
        Gst("one element", one),
        Expect(three("RGBA64_LE"), video, tolerance=1),
        [three("RGBA")],
        Floor(2 * video.bytes, launches=3),
        must=1,
    )


@row("cpu")
def cpu_kernel(size: Size) -> Job:
    """A user's rotation kernel on I420, host to host."""
    video = Video("I420", size)
    return Job(
        Gst("clprogram", f"{repeated(video)} ! {clprogram()} ! {video.caps()}", "all"),
        rotated(video),
        [FFmpeg("program_opencl", program_opencl(), [video], "opencl", "host")],
        Floor(2 * video.bytes, launches=3),
    )


@row("cpu")
def cpu_chain(size: Size) -> Job:
    """Overlay → kernel → transpose on I420, host to host."""
    video = Video("I420", size)
    return Job(
        Gst("chain", f"{our_chain(repeated(video))} ! {video.turned().caps()}", "all"),
        chained(video),
        [FFmpeg("FFmpeg OpenCL", opencl_chain(), [video, LOGO], "opencl", "host")],
        Floor(6 * video.bytes, launches=5),
    )
