"""Room on Python's stack for a view that draws many nested templates."""

from collections.abc import Callable
from functools import wraps
from typing import ParamSpec, TypeVar

Arguments = ParamSpec("Arguments")
Result = TypeVar("Result")

# Just over 128 KB of pointers, which CPython rounds up to a block of 256 KB.
SLOTS = 17_000


def roomy(view: Callable[Arguments, Result]) -> Callable[Arguments, Result]:
    """Run the view on one large block of the stack.

    CPython takes its stack from the system in blocks of 16 KB, and gives a block back as soon as it
    is empty. A loop that runs at a block's edge maps and unmaps memory at every call, which took a
    tenth of a resolved round's time. This wrapper's frame claims a block with room to spare.
    """

    def call(*args: Arguments.args, **kwargs: Arguments.kwargs) -> Result:
        return view(*args, **kwargs)

    call.__code__ = call.__code__.replace(co_stacksize=SLOTS)
    return wraps(view)(call)
