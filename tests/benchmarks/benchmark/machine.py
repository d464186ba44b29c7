"""What a run has to work with: the build, other installations, the device and the timing."""

from dataclasses import dataclass
from pathlib import Path

from .process import output_of

PROGRAMS = Path("tests/benchmarks")

# Not the first frame, on which an effect that depends on time does nothing yet.
CHECKED_FRAME = 2


@dataclass(frozen=True)
class Timing:
    warm_up: float
    window: float
    windows: int
    timeout: float


@dataclass(frozen=True)
class Device:
    name: str
    position: str  # PLATFORM.DEVICE, as FFmpeg counts them
    kind: str  # gpu or cpu
    launch: float  # seconds
    bandwidth: float  # bytes per second, read and written together
    link: float | None  # bytes per second each way at once; None if it shares the host's memory

    @staticmethod
    def measure(build_dir: Path, wanted: str | None, timeout: float) -> "Device":
        command = [str(build_dir / PROGRAMS / "device-limits"), *([wanted] if wanted else [])]
        found = dict(line.split(" ", 1) for line in output_of(command, timeout).splitlines())
        return Device(
            name=found["name"].strip(),
            position=found["position"],
            kind=found["kind"],
            launch=float(found["launch"]),
            bandwidth=float(found["bandwidth"]),
            link=float(found["link"]) if "link" in found else None,
        )


@dataclass(frozen=True)
class Machine:
    build_dir: Path
    new_build_dir: Path
    new_gstreamer: list[str]
    new_ffmpeg: list[str]
    device: Device
    timing: Timing
