"""The one way that loops are compiled.

numba's disk cache notices an edit only to the file that holds a kernel, so a kernel calls no
helper from another file. Kernels use plain loops, since array expressions and slice assignment
take seconds each to compile. Each is called with one set of types only: two processes may compile
it at once, and the cache could mix up two versions.
"""

from collections.abc import Callable
from typing import Any, TypeVar

from numba import njit

Function = TypeVar("Function", bound=Callable[..., Any])


def kernel(function: Function) -> Function:
    """Compile `function` on first use, keep it on disk, and run it without the GIL."""
    return _compile(function, fastmath=False)


def vector_kernel(function: Function) -> Function:
    """A kernel whose sums may be regrouped for SIMD. NaN and infinity keep their meaning."""
    return _compile(function, fastmath={"reassoc", "contract", "nsz"})


def _compile(function: Function, **options: Any) -> Any:
    options |= {"nogil": True, "error_model": "numpy", "no_cfunc_wrapper": True}
    try:
        return njit(cache=True, **options)(function)
    except RuntimeError:
        # Neither the installation nor the home folder is writable: compile in each process.
        return njit(**options)(function)
