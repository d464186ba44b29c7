"""Colour conversion, scaling and tone mapping."""

from dataclasses import replace

from benchmark import CL, CUDA, LOGO, Expect, FFmpeg, Floor, Gst, Job, Size, Video
from benchmark import repeated, resident, row, still

from .overlay import POSITION, with_cloverlay, with_compositor

# Chroma between its pixels, where FFmpeg's scalers take it to be.
CENTRED = "chroma-site=jpeg"
HALVE = "scale=iw/2:ih/2:flags=area+accurate_rnd"


def halved(video: Video) -> Video:
    return replace(video, size=Size(video.size.width // 2, video.size.height // 2))


def as_rgba(video: Video) -> Expect:
    exact = "format=yuv420p,zscale=min=709:rin=limited:cin=left:f=bilinear,format=gbrp"
    return Expect(FFmpeg("zscale", exact, [video]), Video("RGBA", video.size), tolerance=1)


@row("gpu")
def convert(size: Size) -> Job:
    """NV12 → RGBA, resident."""
    video = Video("NV12", size, fields="chroma-site=mpeg2")
    rgba = Video("RGBA", size)
    cuda = f"{resident(video, CUDA)} ! cudaconvert ! {rgba.caps(CUDA)}"
    return Job(
        Gst("clconvert", f"{resident(video)} ! clconvert ! {rgba.caps(CL)}"),
        as_rgba(video),
        [Gst("cudaconvert", cuda, new=True)],
        Floor(video.bytes + rgba.bytes),
        must=1.8,
        aim=2.5,
    )


@row("cpu")
def cpu_convert(size: Size) -> Job:
    """NV12 → RGBA, host to host."""
    video = Video("NV12", size, fields="chroma-site=mpeg2")
    rgba = Video("RGBA", size)
    stock = f"{repeated(video)} ! videoconvert n-threads=0 ! {rgba.caps()}"
    return Job(
        Gst("clconvert", f"{repeated(video)} ! clconvert ! {rgba.caps()}", "all"),
        as_rgba(video),
        [Gst("videoconvert", stock, "all")],
        Floor(video.bytes + rgba.bytes),
        must=1,
        aim=2,
    )


def two_taps(video: Video) -> Job:
    small = halved(video)
    cuda = f"{resident(video, CUDA)} ! cudaconvertscale ! {small.caps(CUDA)}"
    return Job(
        Gst("clconvert", f"{resident(video)} ! clconvert method=bilinear ! {small.caps(CL)}"),
        Expect(FFmpeg("scale", HALVE, [video]), small, tolerance=1),
        [
            Gst("cudaconvertscale", cuda, new=True),
            FFmpeg("scale_cuda", "scale_cuda=iw/2:ih/2:interp_algo=bilinear", [video], "cuda"),
        ],
        Floor(video.bytes + small.bytes),
        must=0.75,
        aim=1,
    )


@row("gpu")
def bilinear(size: Size) -> Job:
    """Scale NV12 to half, two-tap bilinear, resident."""
    return two_taps(Video("NV12", size, fields=CENTRED))


@row("gpu")
def bilinear_p010(size: Size) -> Job:
    """Scale P010 to half, two-tap bilinear, resident."""
    return two_taps(Video("P010_10LE", size, fields=CENTRED))


def halved_by(zscale_filter: str) -> str:
    return f"format=yuv420p,zscale=iw/2:ih/2:f={zscale_filter}:cin=center:c=center"


CATROM = halved_by("bicubic:param_a=0:param_b=0.5")


def wide_scaling(size: Size, element: str, exact: str, peer: str) -> Job:
    video = Video("NV12", size, fields=CENTRED)
    small = halved(video)
    return Job(
        Gst("clconvert", f"{resident(video)} ! {element} ! {small.caps(CL)}"),
        # zscale mirrors the edges, and clips between its passes.
        Expect(FFmpeg("zscale", exact, [video]), small, tolerance=1, outliers=0.02),
        [FFmpeg("scale_cuda", f"scale_cuda=iw/2:ih/2:interp_algo={peer}", [video], "cuda")],
        Floor(video.bytes + small.bytes),
    )


@row("gpu")
def scale(size: Size) -> Job:
    """Scale NV12 to half by the default method, resident."""
    return replace(wide_scaling(size, "clconvert", CATROM, "bicubic"), must=2.5, aim=4)


@row("gpu")
def lanczos(size: Size) -> Job:
    """Scale NV12 to half, Lanczos, resident."""
    job = wide_scaling(size, "clconvert method=lanczos", halved_by("lanczos"), "lanczos")
    return replace(job, must=3, aim=5)


def turned_scaled_overlaid(size: Size, memory: str) -> Job:
    video = Video("NV12", size, fields=CENTRED)
    small = halved(video).turned()
    ours = f"{resident(video, memory)} ! clconvert method=bilinear video-direction=90r"
    ours = f"{with_cloverlay(f'{ours} ! {small.caps(memory)}')} ! {small.caps(memory)}"
    cuda = f"{resident(video, CUDA)} ! cudaconvertscale video-direction=90r ! {small.caps(CUDA)}"
    cuda = with_compositor("cudacompositor", cuda, still(LOGO.as_format("RGBA"), CUDA))
    steps = "{0}[small];[small][in1]overlay{1}=" + POSITION
    exact = steps.format(f"transpose=clock,{HALVE}", "")
    ffmpeg = steps.format("scale_cuda=iw/2:ih/2:interp_algo=bilinear,transpose_cuda=clock", "_cuda")
    return Job(
        Gst("clconvert, cloverlay", ours, new=memory == CUDA),
        Expect(FFmpeg("chain", exact, [video, LOGO], takes=1), small, tolerance=2),
        [
            Gst("GStreamer CUDA", f"{cuda} ! {small.caps(CUDA)}", new=True),
            FFmpeg("FFmpeg CUDA (I420)", ffmpeg, [video.as_format("I420"), LOGO], "cuda", takes=1),
        ],
        Floor(video.bytes + small.bytes + LOGO.bytes, launches=2),
        must=2,
        aim=4,
    )


@row("gpu")
def turn_scale_overlay(size: Size) -> Job:
    """Turn, scale to half by two taps and overlay NV12, resident."""
    return turned_scaled_overlaid(size, CL)


def sixteen_tiles(size: Size, memory: str) -> Job:
    output = Video("NV12", size, fields=CENTRED)
    video = halved(output)
    width, height = halved(video).size

    def tiled(element: str, memory: str) -> str:
        text = f"{resident(video, memory)} ! o.sink_0"
        text += "".join(f" {still(video, memory)} ! o.sink_{i}" for i in range(1, 16))
        text += f" {element} name=o"
        for i in range(16):
            place = f"xpos={i % 4 * width} ypos={i // 4 * height} width={width} height={height}"
            settings = f"{place} repeat-after-eos={i > 0}".split()
            text += "".join(f" sink_{i}::{setting}" for setting in settings)
        return f"{text} ! {output.caps(memory)}"

    return Job(
        Gst("clcompositor", tiled("clcompositor", memory), new=memory == CUDA),
        Expect(FFmpeg("tile", f"{CATROM},tile=4x4", [video]), output, tolerance=1, outliers=0.02),
        [Gst("cudacompositor", tiled("cudacompositor", CUDA), new=True)],
        Floor(16 * video.bytes + output.bytes),
        must=1,
        aim=2,
    )


@row("gpu")
def wall(size: Size) -> Job:
    """Sixteen NV12 inputs of half the size, scaled and tiled, resident."""
    return sixteen_tiles(size, CL)


TO_PQ = "zscale=tin=709:pin=709:min=709:t=smpte2084:p=2020:m=2020_ncl:npl=600,format=yuv420p10le"
PQ_TAGS = "setparams=color_primaries=bt2020:color_trc=smpte2084:colorspace=bt2020nc:range=tv"
BY_ZSCALE = (
    f"{PQ_TAGS},format=yuv420p10le,zscale=t=linear:npl=203:f=point,format=gbrpf32le,zscale=p=709,"
    "tonemap=mobius:desat=0:peak=4.926,zscale=t=709:m=709:r=tv,format=yuv420p"
)
BY_OPENCL = f"{PQ_TAGS},tonemap_opencl=t=bt709:p=bt709:m=bt709:format=nv12:peak=10"


def tone_mapping(size: Size, memory: str, element: str = "cltonemap peak=1000") -> Job:
    texture = f"hue=s=0.4,noise=c0s=20:c0f=u,{TO_PQ}"
    video = Video("P010_10LE", size, texture, "colorimetry=bt2100-pq")
    sdr = Video("NV12", size)
    source = resident(video) if memory else repeated(video)
    # Every curve is a table for the one kernel. This one is in FFmpeg too.
    checked = f"{source} ! cltonemap curve=mobius desaturation=0 peak=1000 ! {sdr.caps(memory)}"
    return Job(
        Gst("cltonemap", f"{source} ! {element} ! {sdr.caps(memory)}", "last" if memory else "all"),
        # The two treat colours outside BT.709, and the edges of chroma, differently.
        Expect(FFmpeg("zscale", BY_ZSCALE, [video]), sdr, tolerance=3, outliers=0.02),
        [FFmpeg("zscale + tonemap", BY_ZSCALE, [video])],
        Floor(video.bytes + sdr.bytes),
        checked=Gst("cltonemap", checked),
    )


@row("gpu")
def tonemap(size: Size) -> Job:
    """Tone map PQ, P010 → NV12, resident."""
    job = tone_mapping(size, CL)
    assert isinstance(job.expect.reference, FFmpeg)
    peer = FFmpeg("tonemap_opencl", BY_OPENCL, job.expect.reference.inputs, "opencl")
    return replace(job, peers=[peer], must=6, aim=10)


@row("gpu")
def tonemap_measured(size: Size) -> Job:
    """Tone map PQ with a measured peak, P010 → NV12, resident."""
    return replace(tone_mapping(size, CL, "cltonemap peak-detection=on"), peers=tonemap(size).peers)


@row("cpu")
def cpu_tonemap(size: Size) -> Job:
    """Tone map PQ, P010 → NV12, host to host."""
    return replace(tone_mapping(size, ""), must=3, aim=6)
