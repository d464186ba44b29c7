"""Measures one job: our pixels first, then our speed, then each peer's."""

import os
import tempfile
from dataclasses import dataclass, field
from pathlib import Path

from .ffmpeg import FFmpeg
from .gstreamer import Gst
from .job import Job, Link, Peer
from .machine import Machine
from .process import Failure


@dataclass
class Result:
    """Samples are frames per second, or starts per second for a job that times the first frame."""

    ours: list[float]
    peers: dict[str, list[float]] = field(default_factory=dict)
    failed_peers: dict[str, Failure] = field(default_factory=dict)


def _empty_caches() -> dict[str, str]:
    """Variables that give the drivers, and us, an empty kernel cache."""
    folder = Path(tempfile.mkdtemp(dir=".")).resolve()
    # The list of plugins is no kernel cache: it is made once, at installation.
    usual = Path(os.environ.get("XDG_CACHE_HOME") or Path.home() / ".cache")
    (folder / "gstreamer-1.0").symlink_to(usual / "gstreamer-1.0")
    return dict.fromkeys(["XDG_CACHE_HOME", "POCL_CACHE_DIR", "CUDA_CACHE_PATH"], str(folder))


def _starts(job: Job, contender: Gst | FFmpeg, machine: Machine) -> list[float]:
    runs = range((machine.timing.windows + 1) // 2)
    if job.start == "cold":
        return [1 / contender.seconds_to_first_frame(machine, _empty_caches()) for _ in runs]
    caches = _empty_caches()
    contender.seconds_to_first_frame(machine, caches)
    return [1 / contender.seconds_to_first_frame(machine, caches) for _ in runs]


def _samples(job: Job, contender: Peer, machine: Machine) -> list[float]:
    if job.start and not isinstance(contender, Link):
        return _starts(job, contender, machine)
    return contender.rates(machine)


def _checked_samples(job: Job, machine: Machine) -> list[float]:
    try:
        check = job.expect.prepare(machine)
    except Failure as failure:
        raise Failure(f"no reference: {failure}") from failure
    if job.checked or job.start:
        (job.checked or job.ours).run(machine, ["--windows=0", *check])
        return _samples(job, job.ours, machine)
    return job.ours.rates(machine, check)


def measure(job: Job, machine: Machine, with_peers: bool) -> Result:
    """Raises Failure if our own pipeline fails. A peer's failure is part of the result."""
    result = Result(_checked_samples(job, machine))
    for peer in job.peers:
        if with_peers or isinstance(peer, Link):
            try:
                result.peers[peer.name] = _samples(job, peer, machine)
            except Failure as failure:
                result.failed_peers[peer.name] = failure
    return result
