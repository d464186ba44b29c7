"""What a job file declares: for each row, our pipeline, its right pixels, peers and targets."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Literal

from .ffmpeg import FFmpeg
from .gstreamer import Gst
from .machine import Device, Machine
from .process import Missing
from .video import Size, Video


@dataclass(frozen=True)
class Expect:
    """The right pixels of frame CHECKED_FRAME. A formula returns the planes with no padding."""

    reference: FFmpeg | Gst | Callable[[], bytes]
    output: Video
    tolerance: int = 0
    outliers: float = 0  # the share of samples that may be further off

    def prepare(self, machine: Machine) -> list[str]:
        """Writes the frame, and returns the options with which time-pipeline checks against it."""
        file = "expected.raw"
        if isinstance(self.reference, FFmpeg | Gst):
            self.reference.save_frame(machine, file, self.output)
        else:
            Path(file).write_bytes(self.reference())
        return [f"--expect={file}", f"--tolerance={self.tolerance}", f"--outliers={self.outliers}"]


@dataclass(frozen=True)
class Floor:
    """The least that a frame needs."""

    bytes: int  # read and written on the device
    launches: int = 1
    link_bytes: int = 0  # in the busier direction

    def seconds(self, device: Device) -> tuple[float, str]:
        return max(
            (self.bytes / device.bandwidth, "memory"),
            (self.launches * device.launch, "launch"),
            (self.link_bytes / device.link if device.link else 0, "link"),
        )


@dataclass(frozen=True)
class Link:
    """The measured link as a peer: it carries `bytes` each way for every frame."""

    bytes: int
    name: str = "the link"

    def rates(self, machine: Machine) -> list[float]:
        if machine.device.link is None:
            raise Missing("the device shares the host's memory")
        return [machine.device.link / self.bytes]


Peer = Gst | FFmpeg | Link


@dataclass(frozen=True)
class Job:
    ours: Gst
    expect: Expect
    peers: Sequence[Peer]
    floor: Floor | None = None
    # Ratios to the fastest peer; `must_against` names another peer for `must`.
    must: float | None = None
    aim: float | None = None
    must_against: str | None = None
    # Checked in place of `ours`, when the frames of `ours` cannot be mapped.
    checked: Gst | None = None
    # Times the first frame, with empty or with filled kernel caches, in place of the rate.
    start: Literal["cold", "warm", None] = None


Declaration = Callable[[Size], Job]
DeviceKind = Literal["gpu", "cpu", "any"]


@dataclass(frozen=True)
class Row:
    name: str
    title: str
    kind: DeviceKind
    size: Size
    declare: Declaration


ROWS: list[Row] = []


def row(kind: DeviceKind, size: Size | None = None) -> Callable[[Declaration], Declaration]:
    """Makes a function a row for that kind of device, named after it and titled by its docstring.

    The function gets the frame size: --size, else `size`, else 4K for a GPU and 1080p otherwise.
    """

    def add(declare: Declaration) -> Declaration:
        name = declare.__name__.replace("_", "-")
        title = (declare.__doc__ or name).splitlines()[0].rstrip(".")
        usual = Size(3840, 2160) if kind == "gpu" else Size(1920, 1080)
        ROWS.append(Row(name, title, kind, size or usual, declare))
        return declare

    return add
