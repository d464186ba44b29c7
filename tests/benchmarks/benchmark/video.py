"""The input pictures. They are made in the working folder, so that no name needs quoting."""

import shutil
import zlib
from dataclasses import dataclass, replace
from pathlib import Path
from typing import NamedTuple

from .process import output_of

KERNELS = Path(__file__).resolve().parents[2] / "examples/kernels"

# GStreamer's name: FFmpeg's name, bytes per pixel.
FORMATS = {
    "NV12": ("nv12", 1.5),
    "I420": ("yuv420p", 1.5),
    "A420": ("yuva420p", 2.5),
    "P010_10LE": ("p010le", 3),
    "I420_10LE": ("yuv420p10le", 3),
    "GRAY8": ("gray", 1),
    "GRAY16_LE": ("gray16le", 2),
    "RGBA": ("rgba", 4),
    "BGRA": ("bgra", 4),
}


class Size(NamedTuple):
    width: int
    height: int


@dataclass(frozen=True)
class Video:
    """One frame, the same for us, the peers and the reference."""

    format: str
    size: Size
    # FFmpeg filters applied to its test card. Noise makes a misplaced sample show.
    texture: str = "noise=alls=20:allf=u"
    # Caps fields besides format, size and rate. YUV is BT.709 unless they say otherwise.
    fields: str = ""

    @property
    def pix_fmt(self) -> str:
        return FORMATS[self.format][0]

    @property
    def dimensions(self) -> str:
        return f"{self.size.width}x{self.size.height}"

    @property
    def bytes(self) -> int:
        return int(self.size.width * self.size.height * FORMATS[self.format][1])

    def caps(self, memory: str = "") -> str:
        caps = f"video/x-raw{f'({memory})' if memory else ''},format={self.format}"
        caps += f",width={self.size.width},height={self.size.height}"
        caps += ",framerate=25/1,pixel-aspect-ratio=1/1"
        if "colorimetry" not in self.fields and self.pix_fmt.startswith(("yuv", "nv", "p0")):
            caps += ",colorimetry=bt709"
        return f"{caps},{self.fields}" if self.fields else caps

    def turned(self) -> "Video":
        return replace(self, size=Size(self.size.height, self.size.width))

    def as_format(self, name: str) -> "Video":
        return replace(self, format=name)

    def file(self) -> str:
        name = f"{self.format}-{self.dimensions}-{zlib.crc32(self.texture.encode()):08x}.raw"
        if not Path(name).exists():
            card = f"testsrc2=s={self.dimensions},{self.texture}"
            command = ["ffmpeg", "-v", "error", "-f", "lavfi", "-i", card, "-frames:v", "1"]
            output_of([*command, "-pix_fmt", self.pix_fmt, "-f", "rawvideo", name], timeout=60)
        return name

    def padded_file(self) -> str:
        """The same with rows of whole words, as GStreamer has them."""
        name, width = self.file(), self.size.width
        if self.format != "NV12" or width % 4 == 0:
            return name
        tight = Path(name).read_bytes()
        rows = (tight[at : at + width] + bytes(-width % 4) for at in range(0, len(tight), width))
        Path(f"padded-{name}").write_bytes(b"".join(rows))
        return f"padded-{name}"


# Its alpha runs from clear at the left to opaque at the right.
LOGO = Video(
    "A420", Size(480, 270), "format=yuva420p,geq='lum(X,Y)':'cb(X,Y)':'cr(X,Y)':'255*X/(W-1)'"
)


def example_kernel(name: str) -> str:
    """The name under which pipelines and filter graphs find a kernel of tests/examples."""
    shutil.copy(KERNELS / name, name)
    return name
