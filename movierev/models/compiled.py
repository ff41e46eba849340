"""The one way that loops are compiled.

numba's disk cache notices an edit only to the file that holds a kernel, so a kernel calls no
helper from another file. Kernels use plain loops, since array expressions and slice assignment
take seconds each to compile.
"""

from collections.abc import Callable
from typing import Any, TypeVar

from numba import njit

Function = TypeVar("Function", bound=Callable[..., Any])

_OPTIONS = {"nogil": True, "error_model": "numpy", "no_cfunc_wrapper": True}


def kernel(function: Function) -> Function:
    """Compile `function` on first use, keep it on disk, and run it without the GIL."""
    try:
        return njit(cache=True, **_OPTIONS)(function)
    except RuntimeError:
        # Neither the installation nor the home folder is writable: compile in each process.
        return njit(**_OPTIONS)(function)
