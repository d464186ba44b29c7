"""Sizes that are no multiple of 8, beside our own rate at the next size that is."""

from dataclasses import replace

from benchmark import Job, Size, row
from benchmark.job import Declaration

from .convert import convert, scale
from .transpose import transpose


def add_row(declare: Declaration, size: Size) -> None:
    def irregular(size: Size) -> Job:
        regular = Size(size.width + -size.width % 8, size.height + -size.height % 8)
        peer = replace(declare(regular).ours, name=f"ours at {regular.width}×{regular.height}")
        return replace(declare(size), peers=[peer], must=0.8, aim=0.95)

    irregular.__name__ = f"{declare.__name__}-{size.width}"
    irregular.__doc__ = declare.__doc__
    row("gpu", size)(irregular)


for each in Size(3834, 2078), Size(1916, 804), Size(854, 480):
    add_row(transpose, each)
    add_row(convert, each)
add_row(scale, Size(3836, 2076))
