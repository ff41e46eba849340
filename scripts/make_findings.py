"""Print the table of docs/findings.md, and draw its figure and the README's.

    python scripts/make_findings.py --home /tmp/findings --figures docs

It downloads the published data sets, and takes a few minutes. The home must be empty.
"""

import argparse
from collections.abc import Callable, Iterator
from functools import partial
from pathlib import Path
from typing import TYPE_CHECKING

import movierev
from movierev.models import MODELS
from movierev.report.charts.style import BLUE, INK, VERMILION, Canvas, drawing, percentages
from movierev.studies.accuracy import AccuracyResult

if TYPE_CHECKING:
    from matplotlib.figure import Figure

PEOPLE = ("heck2017", "hilbig2014", "rieskamp2006", "newell2003", "walsh2016", "binz2022")
WITH_LIKES = "budget,critic_reviews,imdb_score,facebook_likes"


def analyses(home: Path) -> Iterator[tuple[str, Callable[..., AccuracyResult]]]:
    """Each is to be run before the next is asked for, since the warehouse grows in between."""
    evaluate = partial(movierev.evaluate, home=home)
    yield "Bundled films", evaluate
    movierev.ingest("imdb5000", home=home)
    yield "Films with real likes", partial(evaluate, cues=WITH_LIKES)
    movierev.ingest("imdb2011", home=home)
    yield "Films of July 2011", partial(evaluate, as_of="2011-07")
    for name in ("czerlinski1999", "czerlinski1999-real"):
        yield name, partial(movierev.compare, name, home=home)
    for name in PEOPLE:
        yield name, partial(movierev.choices, name, home=home)


def table_row(name: str, results: list[AccuracyResult]) -> str:
    """Each answer on measured ranks, and then on ranks of the fit to noise."""
    answers = [" / ".join(it.answers[key].answer for it in results) for key in results[0].answers]
    r = " / ".join(f"{it.tradeoff.estimates['r_cue_users']:z.2f}" for it in results)
    accuracy = results[0].mean_accuracy
    best = f"{MODELS[str(accuracy.idxmax())].title}, {accuracy.max():.1%}"
    return f"| {' | '.join([name, best, r, *answers])} |"


@drawing()
def every_data_set(canvas: Canvas, results: dict[str, AccuracyResult]) -> "Figure":
    figure, panels = canvas.panels(7.2, 4, 3)
    for axes, (name, result) in zip(panels.flat, results.items(), strict=False):
        ranks, accuracy = result.tradeoff.rank_scores, result.mean_accuracy
        for heuristic, marker, colour in ((True, "^", VERMILION), (False, "o", BLUE)):
            names = [
                it
                for it in ranks.index
                if MODELS[it].heuristic == heuristic and not MODELS[it].ignores_cues
            ]
            label = "Heuristic" if heuristic else "Other model that uses the cues"
            axes.plot(ranks[names], accuracy[names], marker, color=colour, ms=4, label=label)
        axes.axvline(result.published["peak"], color=INK, ls="--", lw=0.8, label="The paper's peak")
        axes.set(title=name, xlim=(0, 1.05))
        axes.locator_params("y", nbins=4, steps=[1, 2, 5, 10])
        axes.yaxis.set_major_formatter(percentages())
    panels.flat[-1].axis("off")
    panels.flat[-1].legend(*panels.flat[0].get_legend_handles_labels(), loc="center")
    figure.supxlabel("Flexibility by recovery (0 = least, 1 = most)")
    figure.supylabel("Correct predictions")
    return figure


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--home", type=Path, required=True)
    parser.add_argument("--figures", type=Path, required=True)
    arguments = parser.parse_args()
    measured, sentences = {}, []
    for name, analyse in analyses(arguments.home):
        results = [analyse(ranks=ranks) for ranks in ("measured", "noise")]
        print(table_row(name, results), flush=True)
        measured[name] = results[0]
        sentences += [
            f"{name}, {it.scale}: {one.text}" for it in results for one in it.answers.values()
        ]
    print("", *sentences, sep="\n")
    arguments.figures.mkdir(parents=True, exist_ok=True)
    every_data_set(measured)().savefig(arguments.figures / "findings.png", dpi=130)
    films = movierev.write_page(measured["Bundled films"])
    films.figures["tradeoff"].savefig(arguments.figures / "tradeoff.png", dpi=130)


if __name__ == "__main__":
    main()
