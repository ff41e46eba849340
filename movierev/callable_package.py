"""Python binds `movierev.NAME` to the subpackage of that name, so it is the function too."""

import sys
from collections.abc import Callable
from types import ModuleType
from typing import Any


class _CallablePackage(ModuleType):
    def __call__(self, *arguments: Any, **keywords: Any) -> Any:
        return self.__wrapped__(*arguments, **keywords)


def call_package_as(function: Callable[..., object]) -> None:
    """Make a call of the package that defines `function` a call of `function`."""
    package = sys.modules[function.__module__]
    # `inspect` finds the signature under this name.
    vars(package)["__wrapped__"] = function
    package.__class__ = _CallablePackage
