"""The shell commands that repeat a result."""

import shlex
from collections.abc import Iterable, Mapping
from dataclasses import asdict
from typing import Any

from movierev.models import PAPER_MODELS
from movierev.studies.movies.settings import EvaluationSettings, ExperimentSettings
from movierev.years import format_years


def command_line(words: list[str], options: Mapping[str, Any], models: Iterable[str]) -> str:
    """Options that are None or False are left out, and so are the paper's 21 models."""
    models = tuple(models)
    for name, value in {**options, "models": None if models == PAPER_MODELS else models}.items():
        if value is not None and value is not False:
            text = ",".join(map(str, value)) if isinstance(value, list | tuple) else str(value)
            words = [*words, f"--{name.replace('_', '-')}", *([] if value is True else [text])]
    return shlex.join(["movierev", *words])


def page_command(words: list[str], options: Mapping[str, Any], models: Iterable[str]) -> str:
    return f"{command_line(words, options, models)} --out report.html"


def film_options(settings: ExperimentSettings) -> dict[str, Any]:
    """The years, and the other settings that are not `evaluate`'s defaults."""
    defaults = asdict(EvaluationSettings())
    changed = {name: value for name, value in asdict(settings).items() if value != defaults[name]}
    years = format_years(settings.years_to_test)
    return {"train_year": settings.train_year} | changed | {"test_years": years}
