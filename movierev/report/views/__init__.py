"""What is said of each study's result.

A study's view is the module of its name here, with `document(result)`, `as_json(result)` and
`main_table(result)`. A study of accuracy that has none gets `any_accuracy_study`.
"""

from importlib import import_module
from importlib.util import find_spec
from types import ModuleType
from typing import TYPE_CHECKING, Any

from movierev.errors import MovierevError
from movierev.report.document import Document
from movierev.results import Result

if TYPE_CHECKING:
    import pandas as pd


def document_of(result: Result) -> Document:
    return _view(result).document(result)


def json_of(result: Result) -> dict[str, Any]:
    return _view(result).as_json(result)


def table_of(result: Result) -> "pd.DataFrame":
    """What `--format csv` prints."""
    return _view(result).main_table(result)


def _view(result: Result) -> ModuleType:
    from movierev.studies.accuracy import AccuracyResult

    if not isinstance(result, Result):
        raise MovierevError(
            "Expected the result of evaluate, compare, choices, robustness or measure_flexibility, "
            f"not a {type(result).__name__}."
        )
    if find_spec(own := f"{__name__}.{result.study}"):
        return import_module(own)
    if isinstance(result, AccuracyResult):
        return import_module(f"{__name__}.any_accuracy_study")
    raise MovierevError(f"The study {result.study} has no view. Add the module {own}.")
