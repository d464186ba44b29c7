"""A logo with soft alpha, blended onto the picture."""

from benchmark import CL, CUDA, LOGO, Expect, FFmpeg, Floor, Gst, Job, Size, Video
from benchmark import repeated, resident, row, still

MARGIN = 40
POSITION = f"x={MARGIN}:y={MARGIN}"


def with_cloverlay(source: str) -> str:
    return (
        f"{source} ! o.sink {still(LOGO, CL)} ! o.overlay_0"
        f" cloverlay name=o overlay_0::xpos={MARGIN} overlay_0::ypos={MARGIN}"
    )


def with_compositor(element: str, source: str, logo: str) -> str:
    return (
        f"{source} ! o.sink_0 {logo} ! o.sink_1 {element} name=o"
        f" sink_1::xpos={MARGIN} sink_1::ypos={MARGIN} sink_1::repeat-after-eos=true"
    )


def blended(video: Video) -> Expect:
    # FFmpeg rounds the chroma's alpha down, and takes it from one pixel at the logo's far edges.
    return Expect(FFmpeg("overlay", f"overlay={POSITION}", [video, LOGO]), video, tolerance=1)


def floor(video: Video) -> Floor:
    """The repeated input is shared, so no element can blend in place: all of it is copied."""
    return Floor(2 * video.bytes + LOGO.bytes)


@row("gpu")
def overlay(size: Size) -> Job:
    """Overlay 480×270 on NV12, resident."""
    video = Video("NV12", size)
    # cudacompositor takes no A420, and overlay_cuda blends alpha onto I420 only.
    cuda_logo = still(LOGO.as_format("RGBA"), CUDA)
    cuda = with_compositor("cudacompositor", resident(video, CUDA), cuda_logo)
    planar = video.as_format("I420")
    return Job(
        Gst("cloverlay", f"{with_cloverlay(resident(video))} ! {video.caps(CL)}"),
        blended(video),
        [
            FFmpeg("overlay_cuda (I420)", f"overlay_cuda={POSITION}", [planar, LOGO], "cuda"),
            Gst("cudacompositor", f"{cuda} ! {video.caps(CUDA)}", new=True),
            FFmpeg("overlay_opencl", f"overlay_opencl={POSITION}", [video, LOGO], "opencl"),
        ],
        floor(video),
        must=1.5,
        aim=3,
    )


@row("cpu")
def cpu_overlay(size: Size) -> Job:
    """Overlay 480×270 on I420, host to host."""
    video = Video("I420", size)
    stock = with_compositor("compositor", repeated(video), still(LOGO))
    return Job(
        Gst("cloverlay", f"{with_cloverlay(repeated(video))} ! {video.caps()}", "all"),
        blended(video),
        [
            # compositor blends alpha only into an output that has alpha.
            Gst("compositor (to A420)", f"{stock} ! {video.as_format('A420').caps()}", "all"),
            FFmpeg("overlay_opencl", f"overlay_opencl={POSITION}", [video, LOGO], "opencl", "host"),
            FFmpeg("FFmpeg's overlay", f"overlay={POSITION}", [video, LOGO]),
        ],
        floor(video),
    )
