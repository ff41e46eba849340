"""The paper's regression, with its published figures beside ours."""

import math
from collections.abc import Iterator, Mapping
from dataclasses import asdict
from typing import Any

import pandas as pd

from movierev.report.document import Block, Level, Paragraph, Table, section
from movierev.report.views.sections.tables import without_empty_columns
from movierev.report.wording import MOST_DRAWS, SCALES, number, span
from movierev.stats.tradeoff import Tradeoff
from movierev.studies.accuracy import AccuracyResult

_BRIEF_LABELS = {"b0": "const", "aic_linear": "AIC linear", "aic_cubic_without_quadratic": "no x^2"}
_LABELS = {
    "r": "r",
    "r_cue_users": "r, cue users only",
    "aic_cubic_without_quadratic": "AIC cubic, no x^2",
    "b0": "intercept",
    "b1": "x",
    "b2": "x^2",
    "b3": "x^3",
}


@section("The paper's regression")
def regression_section(
    result: AccuracyResult,
    published: Mapping[str, float],
    with_errors: bool = False,
) -> Iterator[Block]:
    """`with_errors` adds the GLM's standard errors, which take the trials as independent."""
    if result.tradeoffs:
        yield Paragraph(
            f"The paper's regression on {SCALES[result.scale]} (x = flexibility - 0.5), with AICs:"
        )
        yield _brief_table(result.tradeoff, published)
    for scale, tradeoff in result.tradeoffs.items():
        names = tradeoff.statistics.index
        rows = {
            _label(name, tradeoff, with_errors): _row(name, tradeoff, published, with_errors)
            for name in names[~names.str.startswith("se")]
        }
        cells = without_empty_columns(pd.DataFrame.from_dict(rows, orient="index"))
        yield Table(
            f"statistics_{scale}",
            cells.rename_axis(SCALES[scale].capitalize()).reset_index(),
            f"The regression on {SCALES[scale]} in full. The bend is where the fitted curve turns "
            "down, which the paper calls the peak. Its interval is among the replicates that have "
            "one.",
            level=Level.DETAILS,
        )


def tradeoffs_json(result: AccuracyResult) -> dict[str, Any]:
    return {scale: _json(tradeoff) for scale, tradeoff in result.tradeoffs.items()}


def _brief_table(tradeoff: Tradeoff, published: Mapping[str, float]) -> Table:
    """It has no peak, which only the answers can claim."""
    own = {str(name): float(value) for name, value in tradeoff.statistics.items()}
    names = [name for name in own if name == "r" or name.startswith("b")]
    names += [name for name in own if name.startswith("aic_")]
    rows: dict[str, Mapping[str, float]] = {
        "First draw" if len(tradeoff.spread) else "Here": own,
        "Paper": published,
    }
    cells = [
        {"Fit": whose}
        | {
            _BRIEF_LABELS.get(name) or _LABELS.get(name, name.removeprefix("aic_")): number(
                figures.get(name, math.nan), ".1f" if name.startswith("aic_") else ".2f"
            )
            for name in names
        }
        for whose, figures in rows.items()
        if figures
    ]
    return Table(
        "regression",
        without_empty_columns(pd.DataFrame(cells)),
        "The correlation r, the curve's coefficients, and the AIC of each form of curve. The lower "
        "the AIC, the better the fit for the number of coefficients.",
    )


def _label(name: str, tradeoff: Tradeoff, with_errors: bool) -> str:
    if name == "peak":
        return "bend" if tradeoff.shows_tradeoff else "bend (no finding)"
    text = _LABELS.get(name, name.replace("aic_", "AIC "))
    return f"{text} (SE)" if with_errors and name.startswith("b") else text


def _row(
    name: str, tradeoff: Tradeoff, published: Mapping[str, float], with_errors: bool
) -> dict[str, str]:
    is_aic, absent = name.startswith("aic_"), "none" if name == "peak" else ""

    def value(figures: Mapping[Any, float]) -> str:
        text = number(figures.get(name, math.nan), ".1f" if is_aic else ".2f")
        error = figures.get(f"se{name[1:]}") if with_errors and name.startswith("b") else None
        return text if error is None else f"{text} ({error:.2f})"

    own, paper = value(tradeoff.statistics.to_dict()) or absent, value(published)
    estimate, low, high = tradeoff.intervals.reindex([name]).iloc[0]
    if not len(draws := tradeoff.spread[name]):
        return {"Here": own, "95% interval": span(low, high), "Paper": paper}
    fifth, ninety_fifth = draws.quantile([0.05, 0.95])
    share = ""
    if is_aic:
        share = f"lowest {tradeoff.winning_forms[name]:.0%}"
    elif name == "peak":
        share = f"found {draws.notna().mean():.0%}"
    return {
        "First draw": own,
        MOST_DRAWS: span(fifth, ninety_fifth, ".0f" if is_aic else ".2f"),
        "In draws": share,
        "All draws": number(estimate, missing=absent),
        "95% interval": span(low, high),
        "Paper": paper,
    }


def _json(tradeoff: Tradeoff) -> dict[str, Any]:
    spread, contrast = tradeoff.spread, tradeoff.contrast
    return {
        "statistics": tradeoff.statistics.to_dict(),
        "low": spread.quantile(0.05).to_dict(),
        "median": spread.median().to_dict(),
        "high": spread.quantile(0.95).to_dict(),
        "interior_peak_share": spread["peak"].notna().mean(),
        "winning_forms": tradeoff.winning_forms.to_dict(),
        "intervals": tradeoff.intervals.to_dict("index"),
        "contrast": asdict(contrast) if contrast else None,
        "shows_tradeoff": tradeoff.shows_tradeoff,
    }
