"""The films of a run, and where their values came from."""

from collections.abc import Iterator

import pandas as pd

from movierev.report.document import Block, Facts, Level, Table, section
from movierev.report.views.sections.tables import facts_table
from movierev.report.wording import listed, variable_name
from movierev.sources.catalog import SOURCES
from movierev.studies.movies.selection import GROSSES, Selection
from movierev.years import format_years

_RANKED_BY = {"gross_domestic": "US grosses", "gross_worldwide": "worldwide grosses"}


@section("The data")
def films_section(selection: Selection) -> Iterator[Block]:
    yield film_facts(selection)
    yield _coverage(selection)
    if unplaced := selection.provenance.unplaced_films:
        cells = pd.DataFrame(unplaced)[["title", "imdb_id", "reason", "year"]].fillna("")
        cells.columns = pd.Index(["Film", "IMDb id", "Why", "Year"])
        caption = "Films that may be among their year's top, but could not be ranked."
        yield Table("unplaced", cells, caption, 3, Level.PAGE)
    yield _sources(selection)


def _coverage(selection: Selection) -> Table:
    known = selection.films.groupby("year")[[selection.criterion, *selection.cues]].count()
    known["every cue"] = selection.complete.groupby("year").size()
    caption = "How many of each year's top films have each value."
    return Table(
        "coverage", known.reset_index().rename(columns=variable_name), caption, level=Level.PAGE
    )


def _sources(selection: Selection) -> Table:
    by_source: dict[str, list[str]] = {}
    for name in sorted({name for names in selection.provenance.origin.values() for name in names}):
        by_source.setdefault(name.removeprefix("bundled-").split("-")[0], []).append(name)
    rows = [
        (source.title, ", ".join(by_source[source.name]), source.licence)
        for source in SOURCES.values()
        if source.name in by_source
    ]
    cells = pd.DataFrame(rows, columns=["Source", "Collections", "Terms"])
    return Table("sources", cells, "The sources of these values.", 3, Level.PAGE)


def film_task(selection: Selection, models: int) -> str:
    settings = selection.settings
    return (
        f"Which of two films has the higher {variable_name(selection.criterion)}? {models} models "
        f"learned from {settings.train_pairs:,} pairs of films of {settings.train_year}, and then "
        f"predicted {settings.test_pairs:,} pairs from each of "
        f"{format_years(selection.test_years)}, among {len(selection.complete):,} films in all. "
        f"Their cues, the facts to predict from, were {_cues(selection)}."
    )


def _cues(selection: Selection) -> str:
    stand_ins = selection.provenance.stand_ins
    named = [
        variable_name(cue)
        + (
            f" (in place of the paper's {variable_name(stand_ins[cue])})"
            if cue in stand_ins
            else ""
        )
        for cue in selection.cues
    ]
    return listed(named) + (", as logarithms" if selection.settings.log else "")


def film_facts(selection: Selection) -> Facts:
    """What a run used, as labels and sentences."""
    settings, provenance = selection.settings, selection.provenance
    ranking, known = str(settings.ranking), provenance.known
    top = _RANKED_BY.get(ranking, f"on {variable_name(ranking)} (not the top-grossing)")
    pool = f"{min(known):,} to {max(known):,}" if min(known) < max(known) else f"{known[0]:,}"
    which = f"Each year's {settings.top} highest {top}, among"
    if max(known) < settings.top:
        which = f"No top {settings.top}, but only"
    sizes = selection.complete.groupby("year").size()
    draws = f"{settings.draws + 1:,} random draws" if settings.draws else "one random draw"
    measure = "gross" if selection.criterion in GROSSES else variable_name(selection.criterion)
    facts = [
        (
            "Task",
            f"Which film has the higher {variable_name(selection.criterion)}? "
            f"{settings.train_pairs:,} pairs from {settings.train_year} to train, "
            f"{settings.test_pairs:,} from each of {format_years(selection.test_years)} to test; "
            f"{draws} of the pairs, seed {settings.seed}.",
        ),
        (
            "Films",
            f"{which} the {pool} films a year whose {measure} is known. "
            f"{sizes.sum():,} of {len(selection.films):,} have every cue.",
        ),
        ("Cues", f"{_cues(selection)}."),
        *(("Note", note) for note in provenance.notes),
    ]
    details = [("Years", ", ".join(f"{year}\xa0({size})" for year, size in sizes.items()) + ".")]
    if len(omitted := selection.omitted):
        named = [f"{film.title} ({film.year}, #{film.rank})" for film in omitted[:3].itertuples()]
        more = [f"{len(omitted) - 3:,} more"] if len(omitted) > 3 else []
        details.append(("Omitted", f"{listed(named + more)}, for an unknown cue."))
    return facts_table(facts, [*details, ("Data", _origins(provenance.origin))])


def _origins(origin: dict[str, list[str]]) -> str:
    by_collections: dict[str, list[str]] = {}
    for variable, collections in origin.items():
        more = [f"{len(collections) - 3} more"] if len(collections) > 3 else []
        by_collections.setdefault(", ".join(collections[:3] + more), []).append(
            variable_name(variable)
        )
    return (
        "; ".join(f"{listed(names)} from {where}" for where, names in by_collections.items()) + "."
    )
