"""A look, a balance, a key and a turn by an angle."""

from dataclasses import replace
from itertools import product
from pathlib import Path

from benchmark import CL, Expect, FFmpeg, Floor, Gst, Job, Size, Video, repeated, resident, row

SMOOTH = "gblur=sigma=8,hue=s=0.6"
GREEN_HALF = "hue=s=0,noise=c0s=20:c0f=u,drawbox=w=iw/2:c=0x00ff00:t=fill"
BALANCE = "brightness=0.05 contrast=1.2 saturation=1.3"


def ours(element: str, video: Video, output: Video | None = None) -> Gst:
    return Gst(element.split()[0], f"{resident(video)} ! {element} ! {(output or video).caps(CL)}")


def libplacebo(options: str, video: Video, name: str = "libplacebo") -> FFmpeg:
    return FFmpeg(name, f"libplacebo={options}", [video], "vulkan")


def look() -> str:
    steps = [i / 32 for i in range(33)]
    inputs = product(steps, repeat=3)
    entries = [f"{r**0.8:f} {0.9 * g + 0.1 * r:f} {b * b:f}" for b, g, r in inputs]
    Path("look.cube").write_text("\n".join(["LUT_3D_SIZE 33", *entries, ""]))
    return "look.cube"


@row("gpu")
def lut(size: Size) -> Job:
    """A 33³ LUT on NV12, resident."""
    video, smooth = Video("NV12", size), Video("NV12", size, SMOOTH)
    element = f"cllut location={look()}"
    to_rgb, back = "zscale=min=709:rin=tv,format=gbrp16le", "zscale=m=709:r=tv,format=yuv420p"
    reference = FFmpeg("lut3d", f"format=yuv420p,{to_rgb},lut3d=look.cube,{back}", [smooth])
    return Job(
        ours(element, video),
        # The two resample chroma differently, which shows at sharp edges.
        Expect(reference, smooth, tolerance=2, outliers=0.005),
        [libplacebo("lut=look.cube:lut_type=normalized", video)],
        Floor(2 * video.bytes),
        must=6,
        aim=15,
        checked=ours(element, smooth),
    )


@row("gpu")
def balance(size: Size) -> Job:
    """Brightness, contrast and saturation on NV12, resident."""
    video = Video("NV12", size)
    return Job(
        ours(f"clbalance {BALANCE}", video),
        Expect(Gst("videobalance", f"{repeated(video)} ! videobalance {BALANCE}"), video, 1),
        [libplacebo(BALANCE.replace(" ", ":"), video)],
        Floor(2 * video.bytes),
        must=6,
        aim=15,
    )


@row("gpu")
def turn_by_angle(size: Size) -> Job:
    """Turn NV12 by 0.3 radians, resident."""
    video, smooth = Video("NV12", size), Video("NV12", size, SMOOTH)
    element = "cltransform angle=0.3"
    return Job(
        ours(element, video),
        # FFmpeg leaves the picture's edges hard.
        Expect(FFmpeg("rotate", "format=yuv420p,rotate=-0.3", [smooth]), smooth, 2, outliers=0.02),
        # No GPU peer turns by an angle. One pass of libplacebo is the least that it would take.
        [libplacebo(BALANCE.replace(" ", ":"), video, "libplacebo's balance")],
        Floor(2 * video.bytes),
        must=6,
        aim=15,
        checked=ours(element, smooth),
    )


@row("gpu")
def chroma_key(size: Size) -> Job:
    """Key and remove spill, I420 → A420, resident."""
    video = Video("I420", size, GREEN_HALF)
    keyed = video.as_format("A420")
    return Job(
        ours("clchromakey", video, keyed),
        Expect(FFmpeg("chromakey", "chromakey=0x00ff00:0.2", [video]), keyed, 1, outliers=0.005),
        [FFmpeg("chromakey_cuda", "chromakey_cuda=0x00ff00:0.2:0.1", [video], "cuda")],
        Floor(video.bytes + keyed.bytes),
        must=1.5,
        aim=3,
        checked=ours("clchromakey spill=0", video, keyed),
    )


@row("gpu")
def chroma_key_444(size: Size) -> Job:
    """Key and remove spill, I420 → AYUV, resident."""
    job, video = chroma_key(size), Video("I420", size, GREEN_HALF)
    default = Gst("clchromakey", f"{resident(video)} ! clchromakey ! video/x-raw({CL})")
    floor = Floor(video.bytes + 4 * size.width * size.height)
    return replace(job, ours=default, floor=floor, must=None, aim=None)
