"""FFmpeg filter graphs, as peers and as references."""

import time
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass
from typing import IO, Literal

from .machine import CHECKED_FRAME, Machine, Timing
from .process import output_of, running
from .video import Video

MIN_WINDOW_FRAMES = 4


def _progress(output: IO[bytes]) -> Iterator[tuple[float, int]]:
    """The time and the count of frames at each report, from the first frame on."""
    for line in output:
        if line.startswith(b"frame=") and (count := int(line.removeprefix(b"frame="))):
            yield time.monotonic(), count


def _windows(output: IO[bytes], timing: Timing) -> list[float]:
    reports = _progress(output)
    start, start_count = next(reports, (0.0, 0))
    rates: list[float] = []
    for now, count in reports:
        length = timing.window if rates else timing.warm_up
        if now - start >= length and count - start_count >= MIN_WINDOW_FRAMES:
            rates.append((count - start_count) / (now - start))
            start, start_count = now, count
        if len(rates) > timing.windows:
            break
    return rates[1:]


@dataclass(frozen=True)
class FFmpeg:
    """A chain of filters whose first takes all the inputs. The first input repeats without end."""

    name: str
    filters: str
    inputs: Sequence[Video]
    # The device that the filters run on. CUDA and Vulkan use the newer FFmpeg, if one is given.
    api: Literal["opencl", "cuda", "vulkan", None] = None
    # With a device, resident uploads once, host uploads and downloads each frame, and manual
    # leaves both to the filters.
    frames: Literal["resident", "host", "manual"] = "resident"
    # The first filter takes only so many inputs; the others keep their labels, [in1] and so on.
    takes: int | None = None

    def rates(self, machine: Machine) -> list[float]:
        timing = machine.timing
        progress = ["-progress", "pipe:1", "-stats_period", f"{timing.window / 5:f}"]
        command = [*self._command(machine), *progress, "-f", "null", "-"]
        with running(command, timing.timeout, endless=True) as output:
            return _windows(output, timing)

    def save_frame(self, machine: Machine, file: str, output: Video) -> None:
        command = self._command(machine, then=f",trim=start_frame={CHECKED_FRAME}")
        command += ["-frames:v", "1", "-pix_fmt", output.pix_fmt, "-f", "rawvideo", "-y", file]
        output_of(command, machine.timing.timeout)

    def seconds_to_first_frame(self, machine: Machine, env: Mapping[str, str]) -> float:
        command = [*self._command(machine), "-frames:v", "1", "-f", "rawvideo", "-"]
        start = time.monotonic()
        with running(command, machine.timing.timeout, env) as output:
            output.read(1)
            return time.monotonic() - start

    def _graph(self) -> str:
        frames = self.frames if self.api else "manual"
        upload = "null" if frames == "manual" else "hwupload"
        repeat = "loop=-1:1,setpts=N"
        main = f"{upload},{repeat}" if frames == "resident" else f"{repeat},{upload}"
        chains = [f"[{i}]{upload if i else main}[in{i}];" for i in range(len(self.inputs))]
        labels = [f"[in{i}]" for i in range(self.takes or len(self.inputs))]
        download = f",hwdownload,format={self.inputs[0].pix_fmt}" if frames == "host" else ""
        return "".join([*chains, *labels, self.filters, download])

    def _command(self, machine: Machine, then: str = "") -> list[str]:
        prefix = machine.new_ffmpeg if self.api in ("cuda", "vulkan") else []
        command = [*prefix, "ffmpeg", "-v", "error", "-nostdin", "-nostats"]
        if self.api:
            which = f":{machine.device.position}" if self.api == "opencl" else ""
            command += ["-init_hw_device", f"{self.api}=d{which}", "-filter_hw_device", "d"]
        for video in self.inputs:
            command += ["-f", "rawvideo", "-pix_fmt", video.pix_fmt, "-s", video.dimensions]
            command += ["-i", video.file()]
        return [*command, "-filter_complex", self._graph() + then]
