"""How someone who has only a page can make it again."""

import os
import shlex
import tempfile
from collections.abc import Iterable, Iterator, Mapping, Sequence
from contextlib import contextmanager
from dataclasses import MISSING, dataclass, fields, replace
from datetime import date
from pathlib import Path
from typing import Any

from movierev.datasets.catalog import DATASETS
from movierev.errors import MovierevError
from movierev.models import MODELS, PAPER_MODELS
from movierev.recording.runs import current_versions
from movierev.report.document import Recipe
from movierev.report.wording import listed
from movierev.schema import variables
from movierev.settings import Settings
from movierev.store.film_data import FilmData, film_data
from movierev.store.snapshots.read import load_movies, read_snapshot
from movierev.store.warehouse import Warehouse
from movierev.studies.accuracy import AccuracyResult
from movierev.studies.movies.selection import Selection, select_films
from movierev.studies.movies.settings import FilmSettings
from movierev.studies.own_tables import TablesResult
from movierev.years import format_years

_CHOSEN_FROM_DATA = ("test_years", "ranking", "criterion", "cues")
_USUAL_FILMS = {
    "train_year": FilmSettings.train_year,
    "top": FilmSettings.top,
    "as_of": None,
    "test_years": "2001-2010",
    "ranking": "gross_domestic",
    "criterion": "gross_domestic",
    "cues": "budget,critic_reviews,imdb_score,imdb_votes",
}
"""The settings that the bundled films give when nothing is asked for."""


@dataclass(frozen=True)
class Call:
    """A study's function and its arguments. In `tables`, None stands for a DataFrame."""

    function: str
    options: Mapping[str, Any]
    models: Sequence[str]
    tables: Sequence[str | None] = ()

    @property
    def objects(self) -> dict[str, str]:
        """The models that were passed as Python objects, each with a variable to stand for it."""
        names = [name for name in self.models if name not in MODELS and not _is_import_path(name)]
        return {name: f"model_{number}" for number, name in enumerate(names, start=1)}

    @property
    def fits_a_shell(self) -> bool:
        lists = [value for value in self.options.values() if isinstance(value, list | tuple)]
        has_comma = any("," in str(name) for names in lists for name in names)
        return not (self.objects or None in self.tables or has_comma)

    def shell(self, command: str, *last: str) -> str:
        words = [f"./{name}" if name.startswith("-") else name for name in map(str, self.tables)]
        for name, value in self._keywords.items():
            text = ",".join(map(str, value)) if isinstance(value, list | tuple) else str(value)
            words += [f"--{name.replace('_', '-')}", *([] if value is True else [text])]
        return shlex.join(["movierev", command, *words, *last])

    def python(self, function: str, *first: str) -> str:
        tables = [
            repr(name) if name else "table" if len(self.tables) == 1 else f"table_{number}"
            for number, name in enumerate(self.tables, start=1)
        ]
        if self.function == "compare" and len(tables) > 1:  # its second argument is the criterion
            tables = [f"[{', '.join(tables)}]" if any(self.tables) else "table"]
        keywords = {name: repr(value) for name, value in self._keywords.items()}
        if objects := self.objects:
            models = [
                f"{{{name!r}: {objects[name]}}}" if name in objects else repr(name)
                for name in self.models
            ]
            keywords["models"] = f"[{', '.join(models)}]"
        arguments = [*first, *tables, *(f"{name}={value}" for name, value in keywords.items())]
        return f"movierev.{function}({', '.join(arguments)})"

    def page_in_python(self, page: str) -> list[str]:
        run = f"result = {self.python(self.function)}"
        return ["import movierev", run, f"movierev.write_page(result, {page!r})"]

    @property
    def needs(self) -> list[str]:
        needs = [f"{it} is the sender's model {name}." for name, it in self.objects.items()]
        if imported := [name for name in self.models if _is_import_path(name)]:
            needs.append(f"Python must be able to import {listed(imported)}.")
        return needs

    @property
    def _keywords(self) -> dict[str, Any]:
        papers = tuple(self.models) == PAPER_MODELS
        return {**self.options, **({} if papers else {"models": list(self.models)})}


def changed_options(settings: Settings, *usual: str) -> dict[str, Any]:
    """The settings that are not the defaults. Those named in `usual` count as defaults too."""
    options = {
        it.name: getattr(settings, it.name)
        for it in fields(settings)
        if it.name not in usual
        and (it.default is MISSING or getattr(settings, it.name) != it.default)
    }
    if options.get("ranks") in ("paper", "none"):
        options.pop("replications", None)
    return options


def made_with(checksums: Mapping[str, str]) -> dict[str, str]:
    versions = current_versions()
    return {
        "Written on": date.today().isoformat(),
        "Versions": ", ".join(f"{name} {it}" for name, it in versions.items() if "_" not in name),
        **{f"SHA-256 of {name}": checksum for name, checksum in checksums.items()},
    }


def tables_recipe(result: TablesResult, options: Mapping[str, Any]) -> Recipe:
    """For a study of the user's own tables, whose folders stay out of the page."""
    paths = [Path(source.path) for source in result.sources if source.path and not source.citation]
    names = {str(path): path.name for path in paths}
    if len(set(names.values())) < len(names):
        shared = os.path.commonpath(paths)
        names = {str(path): path.relative_to(shared).as_posix() for path in paths}
    tables = [
        names.get(source.path, source.path) if source.path else None for source in result.sources
    ]
    if encoding := result.sources[0].encoding:
        options = {**options, "encoding": encoding}
    models = result.accuracy["model"] if isinstance(result, AccuracyResult) else PAPER_MODELS
    call = Call(result.study, options, list(models), tables)
    needs = [
        f"{name} is the sender's own function. Python must be able to import it, as module:name."
        for name in result.settings.outside_code
    ]
    if names:
        files = listed(list(names.values()), 3)
        needs.append(f"Install movierev, and run this in a folder that holds the sender's {files}.")
    if credits := [f"{it.name} is from {it.citation}." for it in result.sources if it.citation]:
        needs += ["Install movierev, which downloads the published data.", *credits]
    if None in tables:
        needs.append("Run this in Python, with the sender's data as a pandas DataFrame for table.")
    checksums = {
        name or f"table {number}": source.sha256
        for number, (name, source) in enumerate(zip(tables, result.sources, strict=True), start=1)
    }

    def code(page: str) -> list[str]:
        if call.fits_a_shell:
            return [call.shell(result.study, "--out", page)]
        return call.page_in_python(page)

    return Recipe([*needs, *call.needs], code, made_with(checksums))


def films_recipe(
    selection: Selection[Any], models: Iterable[str], varied: Settings | None, is_report: bool
) -> Recipe:
    """For a report, a run of `robustness` with the settings `varied`, or the one and the other."""
    seen = selection.provenance
    # The variations reach beyond the run's own films and cues.
    used = seen.collections if varied else [name for its in seen.origin.values() for name in its]
    all_bundled = all(name.startswith("bundled-") for name in used)
    bundled = by_default = all_bundled and _is_the_usual_run(selection)
    if all_bundled and not by_default:
        with _bundled_films(selection) as data:
            by_default = _gives(data, selection, _CHOSEN_FROM_DATA)
            bundled = by_default or _gives(data, selection, ())
    # A snapshot leaves these out, so the recipient ingests them by name.
    published = [] if bundled else sorted(set(filter(None, map(_dataset_of, seen.collections))))
    needs_snapshot = not bundled and not (published and _otherwise_bundled(selection))
    ingests = [] if bundled else [["films"] if needs_snapshot else []]
    ingests += [published] if published else []
    names = list(models)

    def call(function: str, settings: Any) -> Call:
        options = changed_options(settings, *(_CHOSEN_FROM_DATA if by_default else ()))
        if "test_years" in options:
            options["test_years"] = format_years(settings.years_to_test)
        if "as_of" in options:
            options["as_of"] = settings.cutoff.date().isoformat()
        if "resamples" in options and replace(settings, resamples=None) == settings:
            del options["resamples"]
        return Call(function, options, names)

    report = call("write_report", selection.settings)
    before = [call("robustness", varied)] if varied else []

    def code(page: str) -> list[str]:
        if is_report and report.fits_a_shell:
            lines = [
                *(it.shell(it.function) for it in before),
                report.shell("report", "--out", page),
            ]
            return [*(shlex.join(["movierev", "ingest", *it]) for it in ingests), *lines]
        if is_report:
            runs = [it.python(it.function) for it in before]
            lines = [*runs, report.python(report.function, repr(page))]
        else:
            lines = before[0].page_in_python(page)[1:]
        first = [f"movierev.ingest({', '.join(map(repr, it))})" for it in ingests]
        return ["import movierev", *first, *lines]

    needs = (
        "Install movierev, and run this in an empty folder. The films come with it."
        if not needs_snapshot
        else "These are not the films that come with movierev, so you need the sender's snapshot: "
        "the folder that `movierev snapshot films` writes (data whose terms forbid passing it on "
        "is left out). Install movierev, and run this in a folder that holds only that one."
    )
    credits = [f"It downloads {name}: {DATASETS[name].citation}." for name in published]
    return Recipe(
        [needs, *credits, *report.needs], code, made_with({"the films used": selection.checksum})
    )


def _dataset_of(collection: str) -> str | None:
    source = collection.partition("-")[0]
    return source if source in DATASETS else None


@contextmanager
def _bundled_films(selection: Selection[Any]) -> Iterator[FilmData]:
    """What a recipient's empty folder would offer this run."""
    with (
        tempfile.TemporaryDirectory() as empty,
        film_data(Warehouse(empty), read_snapshot(), selection.settings.cutoff) as data,
    ):
        yield data


def _otherwise_bundled(selection: Selection[Any]) -> bool:
    """Whether the warehouse held today's bundled films, published data sets, and nothing else."""
    with _bundled_films(selection) as data:
        theirs = data.seen()
    seen = selection.provenance
    others = {name: size for name, size in seen.collections.items() if not _dataset_of(name)}
    return theirs == {"collections": others, "decisions": seen.decisions}


def _is_the_usual_run(selection: Selection[Any]) -> bool:
    """The default run's films, which the bundled table of movies shows without a warehouse."""
    settings = selection.settings
    if replace(settings, **_USUAL_FILMS) != settings:
        return False
    columns = {variables()[name].column: name for name in (selection.criterion, *selection.cues)}
    movies = load_movies().rename(columns=columns)
    movies = movies[movies["year"].isin([settings.train_year, *selection.test_years])]
    top = movies[movies["rank"] <= settings.top].sort_values(["year", "rank"])
    numbers = dict.fromkeys(["year", "rank", *columns.values()], "float64")
    ours, theirs = (
        films[selection.films.columns].astype(numbers).to_csv(index=False)
        for films in (selection.films, top)
    )
    known = movies.groupby("year")[selection.criterion].count().tolist()
    return ours == theirs and known == selection.provenance.known


def _gives(data: FilmData, selection: Selection[Any], left_to_the_data: Sequence[str]) -> bool:
    """Tried, since a correction or an older copy of the bundled films can change a value."""
    settings = replace(selection.settings, **dict.fromkeys(left_to_the_data))
    try:
        theirs = select_films(data, settings)
    except MovierevError:
        return False
    return (
        theirs.settings == selection.settings
        and theirs.checksum == selection.checksum
        and theirs.provenance.known == selection.provenance.known
    )


def _is_import_path(name: str) -> bool:
    parts = name.replace(":", ".").split(".")
    return len(parts) > 1 and all(part.isidentifier() for part in parts)
