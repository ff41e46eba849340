"""The trade-off statistics as a table, with the paper's figures beside them."""

import math
from collections.abc import Mapping
from dataclasses import asdict
from typing import Any

import pandas as pd

from movierev.report.text import number, span
from movierev.stats.tradeoff import Tradeoff
from movierev.studies.accuracy import AccuracyResult

_LABELS = {
    "r": "r",
    "r_cue_users": "r, cue users only",
    "aic_cubic_without_quadratic": "AIC cubic, no x^2",
    "b0": "intercept",
    "b1": "x",
    "b2": "x^2",
    "b3": "x^3",
}


def statistic_label(name: str) -> str:
    return _LABELS.get(name, name.replace("aic_", "AIC "))


def statistic_rows(tradeoff: Tradeoff, published: Mapping[str, float]) -> list[list[str]]:
    """Label, own value, 5th to 95th percentile, share of draws, and the paper's value."""
    own, spread = tradeoff.statistics, tradeoff.spread
    rows = []
    for name in own.index[~own.index.str.startswith("se")]:
        spec, rough = (".1f", ".0f") if name.startswith("aic_") else (".2f", ".2f")
        share = ""
        if len(spread) and name.startswith("aic_"):
            share = f"lowest {tradeoff.winning_forms[name]:.0%}"
        elif len(spread) and name == "peak":
            share = f"found {spread[name].notna().mean():.0%}"
        rows.append(
            [
                statistic_label(name) + (" (SE)" if name.startswith("b") else ""),
                _value(own.to_dict(), name, spec) or ("no interior peak" if name == "peak" else ""),
                span(spread[name].quantile(0.05), spread[name].quantile(0.95), rough),
                share,
                _value(published, name, spec),
            ]
        )
    return rows


def statistics_table(tradeoff: Tradeoff, published: Mapping[str, float]) -> pd.DataFrame:
    """Each statistic with its interval, beside the paper's."""
    intervals, own, has_draws = tradeoff.intervals, tradeoff.statistics, len(tradeoff.spread) > 0
    rows = []
    for name in own.index[~own.index.str.startswith("se")]:
        spec, absent = (
            (".1f" if name.startswith("aic") else ".2f"),
            "none" if name == "peak" else "",
        )
        estimate, low, high = intervals.loc[name] if name in intervals.index else [math.nan] * 3
        row = {
            "Statistic": statistic_label(name),
            "Paper": number(published.get(name, math.nan), spec),
        }
        row["One draw" if has_draws else "Here"] = number(own[name], spec, absent)
        if has_draws:
            row["All draws"] = number(estimate, spec, absent)
        row["95% interval"] = span(low, high)
        if has_draws and name.startswith("aic"):
            row["Share of draws"] = f"lowest in {tradeoff.winning_forms[name]:.0%}"
        elif has_draws and name == "peak":
            row["Share of draws"] = f"found in {tradeoff.spread[name].notna().mean():.0%}"
        rows.append(row)
    return without_empty_columns(rows)


def model_rows(outcome: AccuracyResult, spec: str) -> pd.DataFrame:
    """The models from best to worst."""
    rows = [
        {
            "Model": model["model"],
            "accuracy": format(model["accuracy"], spec),
            "95% interval": span(100 * model["mean_low"], 100 * model["mean_high"], ".1f"),
            "flexibility": number(model["rank_score"]),
            "paper's": number(model["paper_rank_score"]),
        }
        for model in outcome.accuracy.sort_values(
            "accuracy", ascending=False, kind="stable"
        ).to_dict("records")
    ]
    return without_empty_columns(rows)


def without_empty_columns(rows: list[dict[str, str]]) -> pd.DataFrame:
    cells = pd.DataFrame(rows).fillna("")
    return cells.loc[:, (cells != "").any()]


def tradeoff_json(tradeoff: Tradeoff) -> dict[str, Any]:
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


def _value(figures: Mapping[Any, float], name: str, spec: str) -> str:
    text = number(figures.get(name, math.nan), spec)
    error = figures.get(f"se{name[1:]}") if name.startswith("b") else None
    return text if error is None else f"{text} ({error:.2f})"
