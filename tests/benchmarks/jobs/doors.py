"""Door to door: from a decoder's CUDAMemory to an encoder's, beside GStreamer's CUDA elements."""

from dataclasses import replace
from pathlib import Path

from benchmark import CUDA, Expect, FFmpeg, Floor, Gst, Job, Size, Video, resident, row
from benchmark.gstreamer import QUEUE
from benchmark.process import output_of

from .convert import CATROM, CENTRED, TO_PQ, halved, sixteen_tiles, turned_scaled_overlaid
from .filters import FULL_HD
from .transpose import NVIDIA, OURS, turned

CLIP = "clip.h264"
TWO_THIRDS = "format=yuv420p,geq='p(1.5*X+0.25,1.5*Y+0.25)',crop=iw*2/3:ih*2/3:0:0"
HD = Size(1280, 720)


def between_doors(source: str, element: str, output: Video, streams: int = 1) -> Gst:
    description = f"{source} ! {element} ! {output.caps(CUDA)}"
    return Gst(element.split()[0], description, new=True, streams=streams)


@row("gpu")
def door_transpose(size: Size) -> Job:
    """Transpose NV12, door to door."""
    video = Video("NV12", size)
    ours, peer = (between_doors(resident(video, CUDA), e, video.turned()) for e in (OURS, NVIDIA))
    return Job(ours, turned(video), [peer], Floor(2 * video.bytes), must=1.8, aim=2.5)


def two_taps(size: Size, streams: int, must: float) -> Job:
    video = Video("NV12", size, fields=CENTRED)
    small = replace(video, size=Size(size.width * 2 // 3, size.height * 2 // 3))
    source = resident(video, CUDA)
    return Job(
        between_doors(source, "clconvert method=bilinear", small, streams),
        # geq does not reach the last row and column.
        Expect(FFmpeg("geq", TWO_THIRDS, [video]), small, tolerance=1, outliers=0.003),
        [between_doors(source, "cudaconvertscale", small, streams)],
        Floor(video.bytes + small.bytes),
        must=must,
        aim=1.1,
    )


@row("gpu", FULL_HD)
def door_scale(size: Size) -> Job:
    """Scale NV12 to two thirds, two-tap bilinear, door to door."""
    return two_taps(size, 1, 0.7)


@row("gpu", FULL_HD)
def door_scale_16(size: Size) -> Job:
    """Sixteen such streams in one process, together."""
    return two_taps(size, 16, 0.6)


@row("gpu")
def door_turn_scale_overlay(size: Size) -> Job:
    """Turn, scale to half by two taps and overlay NV12, door to door."""
    return turned_scaled_overlaid(size, CUDA)


@row("gpu")
def door_wall(size: Size) -> Job:
    """Sixteen NV12 inputs of half the size, scaled and tiled, door to door."""
    return sixteen_tiles(size, CUDA)


@row("gpu")
def door_ladder(size: Size) -> Job:
    """HDR tone mapped to half, and from that three rungs, door to door; the peer maps no tones."""
    video = Video("P010_10LE", size, f"hue=s=0.4,{TO_PQ}", "colorimetry=bt2100-pq")
    top = Video("NV12", halved(video).size)
    *rungs, last = (Video("NV12", rung) for rung in (HD, Size(854, 480), Size(640, 360)))

    def ladder(first: str, scaler: str, memory: str) -> Gst:
        text = f"{resident(video, memory)} ! {first} ! {top.caps(memory)} ! tee name=t"
        for rung in rungs:
            text += f" t. ! {QUEUE} ! {scaler} ! {rung.caps(memory)} ! fakesink sync=false"
        return Gst(first, f"{text} t. ! {QUEUE} ! {scaler} ! {last.caps(memory)}", new=True)

    ours = "cltonemap", "clconvert method=catrom"
    return Job(
        ladder(*ours, CUDA),
        # The rows tonemap and scale check these kernels against FFmpeg.
        Expect(ladder(*ours, "memory:CLMemory"), last),
        [ladder("cudaconvertscale", "cudaconvertscale", CUDA)],
        must=0.25,
        aim=0.5,
    )


def decoded(size: Size, streams: int, cpu: bool) -> Job:
    video = Video("NV12", size, "null", CENTRED)
    small = halved(video)
    ffmpeg = ["ffmpeg", "-v", "error", "-y"]
    still = ["-f", "rawvideo", "-pix_fmt", "nv12", "-s", video.dimensions, "-stream_loop", "29"]
    codec = ["-c:v", "libx264", "-preset", "ultrafast", "-qp", "1", "-colorspace", "bt709"]
    tags = ["-color_primaries", "bt709", "-color_trc", "bt709", "-chroma_sample_location", "center"]
    if not Path(CLIP).exists():
        output_of([*ffmpeg, *still, "-i", video.file(), *codec, *tags, CLIP], timeout=120)
    source = f"multifilesrc location={CLIP} loop=true ! h264parse ! nvh264dec"
    ours, peer = (
        replace(between_doors(source, element, small, streams), cpu=cpu)
        for element in ("clconvert zero-copy=required", "cudaconvertscale")
    )
    return Job(
        ours,
        Expect(FFmpeg("zscale", CATROM, [video]), small, tolerance=2, outliers=0.02),
        [peer],
        must=0.83 if cpu else 0.97,
        aim=1,
    )


@row("gpu", HD)
def door_decode_8(size: Size) -> Job:
    """Eight streams of nvh264dec, scaled to half by the default method, together."""
    return decoded(size, 8, cpu=False)


@row("gpu", HD)
def door_decode_32(size: Size) -> Job:
    """The same with 32 streams."""
    return decoded(size, 32, cpu=False)


@row("gpu", HD)
def door_decode_cpu(size: Size) -> Job:
    """The process's CPU time for a frame of those eight streams."""
    return decoded(size, 8, cpu=True)
