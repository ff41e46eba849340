"""Film data and 21 choice models for the flexibility-performance trade-off.

The names below are imported on first use, because pandas and numba take seconds to load.
"""

from importlib import import_module
from typing import TYPE_CHECKING, Any

if TYPE_CHECKING:
    from movierev.datasets.load import load_dataset as load_dataset
    from movierev.errors import MovierevError as MovierevError
    from movierev.loading.ingest import ingest as ingest
    from movierev.loading.purge import purge as purge
    from movierev.models import get_model as get_model
    from movierev.recording.repeat import repeat as repeat
    from movierev.report.study_materials import write_experiment as write_experiment
    from movierev.report.study_materials import write_stimuli as write_stimuli
    from movierev.report.write import write_page as write_page
    from movierev.report.write import write_report as write_report
    from movierev.store.decisions import correct as correct
    from movierev.store.decisions import match as match
    from movierev.store.decisions import withdraw as withdraw
    from movierev.store.frame_schemas import movies_schema as movies_schema
    from movierev.store.frame_schemas import records_schema as records_schema
    from movierev.store.query import runs as runs
    from movierev.store.query import sql as sql
    from movierev.store.snapshots.read import load_movies as load_movies
    from movierev.store.snapshots.read import temporary_warehouse as temporary_warehouse
    from movierev.store.snapshots.write import snapshot as snapshot
    from movierev.store.status import status as status
    from movierev.studies.flexibility import measure_flexibility as measure_flexibility
    from movierev.studies.items.compare import compare as compare
    from movierev.studies.movies.evaluate import evaluate as evaluate
    from movierev.studies.movies.pairs import pairs as pairs
    from movierev.studies.movies.robustness import robustness as robustness
    from movierev.studies.people.choices import choices as choices
    from movierev.studies.people.design import design as design
    from movierev.studies.people.pilot import pick_scales as pick_scales
    from movierev.studies.people.strategies import strategies as strategies

_MODULES = {
    "MovierevError": "errors",
    "choices": "studies.people.choices",
    "compare": "studies.items.compare",
    "correct": "store.decisions",
    "datasets": "datasets",
    "design": "studies.people.design",
    "evaluate": "studies.movies.evaluate",
    "get_model": "models",
    "ingest": "loading.ingest",
    "load_dataset": "datasets.load",
    "load_movies": "store.snapshots.read",
    "match": "store.decisions",
    "measure_flexibility": "studies.flexibility",
    "movies_schema": "store.frame_schemas",
    "pairs": "studies.movies.pairs",
    "pick_scales": "studies.people.pilot",
    "purge": "loading.purge",
    "records_schema": "store.frame_schemas",
    "repeat": "recording.repeat",
    "robustness": "studies.movies.robustness",
    "runs": "store.query",
    "snapshot": "store.snapshots.write",
    "sources": "sources",
    "sql": "store.query",
    "status": "store.status",
    "strategies": "studies.people.strategies",
    "temporary_warehouse": "store.snapshots.read",
    "withdraw": "store.decisions",
    "write_experiment": "report.study_materials",
    "write_page": "report.write",
    "write_report": "report.write",
    "write_stimuli": "report.study_materials",
}

__all__ = sorted(_MODULES)


def __getattr__(name: str) -> Any:
    if name not in _MODULES:
        raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
    module = import_module(f"{__name__}.{_MODULES[name]}")
    return module if _MODULES[name] == name else getattr(module, name)


def __dir__() -> list[str]:
    return __all__
