"""Film data and 21 choice models for the flexibility-performance trade-off.

The names below are imported on first use, because pandas and numba take seconds to load.
"""

from importlib import import_module
from typing import TYPE_CHECKING, Any

if TYPE_CHECKING:
    from movierev.analysis.comparison import compare as compare
    from movierev.analysis.evaluation import evaluate as evaluate
    from movierev.analysis.films import pairs as pairs
    from movierev.analysis.history import repeat as repeat
    from movierev.analysis.measurement import measure_flexibility as measure_flexibility
    from movierev.analysis.people import choices as choices
    from movierev.analysis.stimuli import design as design
    from movierev.analysis.stimuli import pick_scales as pick_scales
    from movierev.analysis.variations import robustness as robustness
    from movierev.errors import MovierevError as MovierevError
    from movierev.loading.ingest import ingest as ingest
    from movierev.models import get_model as get_model
    from movierev.pinned import load_movies as load_movies
    from movierev.pinned import snapshot as snapshot
    from movierev.pinned import temporary_warehouse as temporary_warehouse
    from movierev.report.experiment import write_experiment as write_experiment
    from movierev.report.experiment import write_stimuli as write_stimuli
    from movierev.report.movies_page import write_report as write_report
    from movierev.report.printers import write_page as write_page
    from movierev.store.decisions import correct as correct
    from movierev.store.decisions import match as match
    from movierev.store.decisions import withdraw as withdraw
    from movierev.store.purge import purge as purge
    from movierev.store.query import runs as runs
    from movierev.store.query import sql as sql
    from movierev.store.status import status as status

_MODULES = {
    "MovierevError": "errors",
    "choices": "analysis.people",
    "compare": "analysis.comparison",
    "correct": "store.decisions",
    "design": "analysis.stimuli",
    "evaluate": "analysis.evaluation",
    "get_model": "models",
    "ingest": "loading.ingest",
    "load_movies": "pinned",
    "match": "store.decisions",
    "measure_flexibility": "analysis.measurement",
    "pairs": "analysis.films",
    "pick_scales": "analysis.stimuli",
    "purge": "store.purge",
    "repeat": "analysis.history",
    "robustness": "analysis.variations",
    "runs": "store.query",
    "snapshot": "pinned",
    "sql": "store.query",
    "status": "store.status",
    "temporary_warehouse": "pinned",
    "withdraw": "store.decisions",
    "write_experiment": "report.experiment",
    "write_page": "report.printers",
    "write_report": "report.movies_page",
    "write_stimuli": "report.experiment",
}

__all__ = sorted(_MODULES)


def __getattr__(name: str) -> Any:
    if name not in _MODULES:
        raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
    return getattr(import_module(f"{__name__}.{_MODULES[name]}"), name)


def __dir__() -> list[str]:
    return __all__
