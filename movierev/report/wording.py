"""Sentences made from results, shared by the terminal and the page."""

import math

from movierev.report.text import listed
from movierev.stats.tradeoff import Tradeoff
from movierev.studies.accuracy import AccuracyResult
from movierev.studies.movies.selection import GROSSES, Selection
from movierev.years import format_years

SCALES = {"measured": "measured ranks", "paper": "the paper's ranks"}

_RANKED_BY = {"gross_domestic": "US grosses", "gross_worldwide": "worldwide grosses"}


def data_facts(selection: Selection) -> list[tuple[str, str]]:
    """What a run used, as labels and sentences."""
    settings, provenance = selection.settings, selection.provenance
    ranking, known = str(settings.ranking), provenance.known
    top = _RANKED_BY.get(ranking, f"on {ranking} (not the top-grossing)")
    pool = f"{min(known):,} to {max(known):,}" if min(known) < max(known) else f"{known[0]:,}"
    sizes = selection.complete.groupby("year").size()
    facts = [
        (
            "Films",
            f"Each year's {settings.top} highest {top}, among the {pool} films a year whose "
            f"{'gross' if selection.criterion in GROSSES else selection.criterion} is known. "
            f"{sizes.sum():,} of {len(selection.films):,} have every cue: "
            + ", ".join(f"{year}\xa0({size})" for year, size in sizes.items())
            + ".",
        )
    ]
    if len(omitted := selection.omitted):
        named = [f"{film.title} ({film.year}, #{film.rank})" for film in omitted[:3].itertuples()]
        more = [f"{len(omitted) - 3:,} more"] if len(omitted) > 3 else []
        facts.append(("Omitted", f"{listed(named + more)}, for an unknown cue."))
    stand_ins = [f"{cue} stands in for {own}" for cue, own in provenance.stand_ins.items()]
    cues = f"{', '.join(selection.cues)}{' (as logarithms)' if settings.log else ''}"
    facts += [
        (
            "Pairs",
            f"{settings.train_pairs:,} from {settings.train_year} to train, "
            f"{settings.test_pairs:,} from each of {format_years(selection.test_years)} to test; "
            f"seed {settings.seed}.",
        ),
        ("Cues", f"{cues}, to predict {selection.criterion}." + _sentence(listed(stand_ins))),
        ("Data", _origins(provenance.origin)),
    ]
    return facts + [("Note", note) for note in provenance.notes]


def leader(outcome: AccuracyResult) -> str:
    """The most accurate model with its accuracy, and any that tie with it."""
    accuracy = outcome.mean_accuracy.round(12)
    first, *tied = map(str, accuracy.index[accuracy == accuracy.max()])
    others = listed(tied) if len(tied) <= 3 else f"{len(tied)} others"
    return f"{first} ({accuracy.max():.1%})" + (f", tied with {others}" if tied else "")


def association_and_verdict(outcome: AccuracyResult) -> str:
    """What an experiment says of flexibility."""
    if not outcome.tradeoffs:
        return "Looking for a trade-off needs the flexibility of four or more models."
    tradeoff = outcome.tradeoff
    sentences = [
        association(tradeoff.estimates["r"], tradeoff.estimates["r_cue_users"], outcome.scale),
        verdict(tradeoff),
    ]
    for scale, other in outcome.tradeoffs.items():
        if other.shows_tradeoff != tradeoff.shows_tradeoff:
            shows = "does" if other.shows_tradeoff else "does not"
            sentences.append(f"On {SCALES[scale]} the contrast {shows} show one.")
    return " ".join(sentences)


def verdict(tradeoff: Tradeoff) -> str:
    """Whether flexibility stops paying. Only the direct contrast can say that it does."""
    contrast = tradeoff.contrast
    if contrast is None:
        return "There is no evidence of a trade-off: the curve is highest at the flexible end."
    count = len(contrast.most_flexible)
    top = f"{count} most flexible models score" if count > 1 else "most flexible model scores"
    peak = "the full cubic's peak" if math.isnan(tradeoff.estimates["peak"]) else "the fitted peak"
    best = "least flexible" if contrast.from_the_start else f"nearest {peak} at {contrast.peak:.2f}"
    sign = 1 if contrast.difference >= 0 else -1
    low, high = sorted([100 * sign * contrast.low, 100 * sign * contrast.high])
    comparison = (
        f"the {top} {100 * abs(contrast.difference):.1f} points {'below' if sign > 0 else 'above'} "
        f"the {len(contrast.near_peak)} {best} (95% interval "
        f"{low:.1f} to {high:.1f})"
    )
    if contrast.shows_tradeoff and contrast.from_the_start:
        return f"Flexibility costs from the start, with no peak on the way: {comparison}."
    if contrast.shows_tradeoff:
        return f"There is a trade-off: {comparison}."
    return f"There is no clear trade-off: {comparison}."


def association(r: float, r_cue_users: float, scale: str) -> str:
    if math.isnan(r):
        return "All models do equally well."
    without = f", and {r_cue_users:.2f} among the models that use the cues"
    return (
        f"On {SCALES[scale]}, flexibility and accuracy correlate at r = {r:.2f}"
        f"{without if differs(r, r_cue_users) else ''}."
    )


def differs(r: float, r_cue_users: float) -> bool:
    """Whether r without the models that ignore the cues is known, and is another number."""
    return abs(r - r_cue_users) > 1e-9


def _sentence(text: str) -> str:
    return f" {text}." if text else ""


def _origins(origin: dict[str, list[str]]) -> str:
    by_collections: dict[str, list[str]] = {}
    for variable, collections in origin.items():
        more = [f"{len(collections) - 3} more"] if len(collections) > 3 else []
        by_collections.setdefault(", ".join(collections[:3] + more), []).append(variable)
    return (
        "; ".join(f"{listed(names)} from {where}" for where, names in by_collections.items()) + "."
    )
