"""The results as Markdown."""

from statistics import median

from .job import Job, Row
from .machine import Device
from .measure import Result
from .process import Failure, Missing
from .video import Size

COLUMNS = ["Row", "Job", "Ours", "Peers, fastest first", "Ratio", "Must reach", "Aim", "Floor"]


def _line(*cells: str) -> str:
    cells += ("",) * (len(COLUMNS) - len(cells))
    return "| " + " | ".join(cell.replace("|", "\\|") for cell in cells) + " |"


def _figure(job: Job, samples: list[float]) -> str:
    middle = median(samples)
    if job.start:
        text = f"{1000 / middle:,.0f} ms"
    elif job.ours.cpu:
        text = f"{1e6 / middle:,.0f} µs"
    else:
        text = f"{middle:,.0f}" if middle >= 100 else f"{middle:.1f}"
    spread = (max(samples) - min(samples)) / 2 / middle
    return f"{text} ±{spread:.0%}" if len(samples) > 1 else text


def _target(target: float | None, ratio: float | None, against: str | None = None) -> str:
    if target is None:
        return ""
    text = f"{target:g} × {against}" if against else f"{target:g}"
    return text if ratio is None else f"{text}: {'met' if ratio >= target else '**missed**'}"


def _floor(job: Job, rate: float, device: Device) -> str:
    if job.floor is None:
        return ""
    seconds, cause = job.floor.seconds(device)
    return f"{seconds * 1e6:,.1f} µs ({cause}); ours {1 / rate / seconds:.1f} ×"


def _outcome(failure: Failure) -> str:
    return "not installed" if isinstance(failure, Missing) else "**failed**"


def _title(row: Row, size: Size) -> str:
    return f"{row.title}, {size.width}×{size.height}"


def heading(device: Device) -> str:
    link = f"{device.link / 1e9:.1f} GB/s each way at once" if device.link else "shared memory"
    return (
        f"{device.name}: a launch {device.launch * 1e6:.1f} µs,"
        f" memory {device.bandwidth / 1e9:,.0f} GB/s, link to the host: {link}.\n"
        "Figures are frames/s: the median window ± half the range."
        " The ratio is ours over the fastest peer.\n\n"
        f"{_line(*COLUMNS)}\n{'|---' * len(COLUMNS)}|"
    )


def measured(row: Row, size: Size, job: Job, result: Result, device: Device) -> str:
    ours = median(result.ours)
    ratios = {name: ours / median(samples) for name, samples in result.peers.items()}
    ratio = min(ratios.values(), default=None)
    fastest_first = sorted(ratios, key=ratios.__getitem__)
    peers = [f"{name} {_figure(job, result.peers[name])}" for name in fastest_first]
    peers += [f"{name} {_outcome(failure)}" for name, failure in result.failed_peers.items()]
    must_ratio = ratios.get(job.must_against) if job.must_against else ratio
    return _line(
        row.name,
        _title(row, size),
        _figure(job, result.ours),
        "; ".join(peers),
        "" if ratio is None else f"{ratio:.2f}",
        _target(job.must, must_ratio, job.must_against),
        _target(job.aim, ratio),
        _floor(job, ours, device),
    )


def not_measured(row: Row, size: Size, failure: Failure) -> str:
    return _line(row.name, _title(row, size), _outcome(failure))
