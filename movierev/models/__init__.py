"""The model zoo: array code by family, one scorer, and scikit-learn classifiers over the same code.

Names are loaded on first use, so that importing the package costs next to nothing.
"""

from importlib import import_module
from typing import TYPE_CHECKING, Any

from movierev.models.paper import PAPER_MODELS, PAPER_TABLE_1

if TYPE_CHECKING:
    from movierev.models.base import Model
    from movierev.models.lookup import get_model, resolve_models
    from movierev.models.scoring import compile_models, predict_choices, warn_if_slow
    from movierev.models.zoo import MODELS

__all__ = [
    "MODELS",
    "PAPER_MODELS",
    "PAPER_TABLE_1",
    "Model",
    "compile_models",
    "get_model",
    "predict_choices",
    "resolve_models",
    "warn_if_slow",
]

_HOMES = {
    "MODELS": "zoo",
    "Model": "base",
    "compile_models": "scoring",
    "get_model": "lookup",
    "predict_choices": "scoring",
    "resolve_models": "lookup",
    "warn_if_slow": "scoring",
}


def __getattr__(name: str) -> Any:
    if name not in _HOMES:
        raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
    return getattr(import_module(f"{__name__}.{_HOMES[name]}"), name)
