"""Rows at 1080p, where a launch weighs more than the bytes."""

from dataclasses import replace

from benchmark import Job, Size, row

from .convert import tonemap
from .filters import FULL_HD
from .program import chain
from .transpose import transpose


@row("gpu", FULL_HD)
def transpose_1080p(size: Size) -> Job:
    """Transpose NV12, resident."""
    return replace(transpose(size), must=None, aim=None)


@row("gpu", FULL_HD)
def chain_1080p(size: Size) -> Job:
    """Overlay → kernel → transpose on NV12, resident."""
    return replace(chain(size), must=None, aim=None)


@row("gpu", FULL_HD)
def tonemap_1080p(size: Size) -> Job:
    """Tone map PQ, P010 → NV12, resident."""
    return replace(tonemap(size), must=None, aim=None)
