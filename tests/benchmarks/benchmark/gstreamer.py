"""GStreamer pipelines, ours or a peer's, run by time-pipeline."""

import os
import time
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from typing import Literal

from .machine import CHECKED_FRAME, PROGRAMS, Machine
from .process import output_of, running
from .video import Video

CL = "memory:CLMemory"
CUDA = "memory:CUDAMemory"
UPLOADERS = {CL: "clupload", CUDA: "cudaupload", "memory:VulkanImage": "vulkanupload"}
QUEUE = "queue max-size-buffers=3 max-size-bytes=0 max-size-time=0"


def still(video: Video, memory: str = "") -> str:
    """A source of one frame, uploaded if a memory is named."""
    source = f"framesrc location={video.padded_file()} num-buffers=1 ! {video.caps()}"
    return f"{source} ! {UPLOADERS[memory]} ! {video.caps(memory)}" if memory else source


def resident(video: Video, memory: str = CL) -> str:
    """A source that repeats one uploaded frame."""
    return f"{still(video, memory)} ! imagefreeze"


def repeated(video: Video, pooled: bool = False) -> str:
    """A source that repeats a frame in plain system memory, or in downstream's pool."""
    return f"framesrc location={video.padded_file()} pooled={pooled} ! {video.caps()} ! {QUEUE}"


@dataclass(frozen=True)
class Gst:
    """An endless pipeline, written without its sink. The output is the end of the text."""

    name: str
    description: str
    # The frames of a window that are mapped: all for host to host, none where no map is possible.
    map: Literal["all", "last", "none"] = "last"
    # Runs under the newer GStreamer, if one is given.
    new: bool = False
    # So many run at once, and their frames count together.
    streams: int = 1
    # Counts frames for each second of CPU time.
    cpu: bool = False

    def rates(self, machine: Machine, check: Sequence[str] = ()) -> list[float]:
        timing = machine.timing
        options = [f"--warm-up={timing.warm_up}", f"--window={timing.window}", *check]
        lines = self.run(machine, [*options, f"--windows={timing.windows}"]).splitlines()
        return [float(line.split()[1]) for line in lines if line.startswith("rate ")]

    def save_frame(self, machine: Machine, file: str, output: Video) -> None:
        self.run(machine, ["--windows=0", f"--save={file}"])

    def seconds_to_first_frame(self, machine: Machine, env: Mapping[str, str]) -> float:
        command = self._command(machine, ["--windows=0", "--check-frame=0"])
        start = time.monotonic()
        with running(command, machine.timing.timeout, {**self._env(machine), **env}) as output:
            output.readline()
            return time.monotonic() - start

    def run(self, machine: Machine, options: Sequence[str]) -> str:
        command = self._command(machine, [f"--check-frame={CHECKED_FRAME}", *options])
        return output_of(command, machine.timing.timeout, self._env(machine))

    def _command(self, machine: Machine, options: Sequence[str]) -> list[str]:
        # A sink that accepts GstVideoMeta spares a download one more copy.
        sink = f"{QUEUE} ! fakevideosink" if self.map == "all" else "fakesink"
        end = f"{self.description} ! {sink} sync=false qos=false enable-last-sample=false name="
        return [
            *(machine.new_gstreamer if self.new else []),
            str(machine.build_dir / PROGRAMS / "time-pipeline"),
            f"--map={self.map}",
            *(["--cpu"] if self.cpu else []),
            *options,
            " ".join([f"{end}end", *(f"{end}more{i}" for i in range(self.streams - 1))]),
        ]

    def _env(self, machine: Machine) -> dict[str, str]:
        build_dir = machine.new_build_dir if self.new else machine.build_dir
        plugins = sorted({str(file.parent) for file in build_dir.glob("gst/*/libgst*.so")})
        return {"GST_PLUGIN_PATH": os.pathsep.join(plugins), "GST_CL_DEVICE": machine.device.name}
