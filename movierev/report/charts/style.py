"""The figures' style. Colours are Okabe and Ito's or viridis, and never carry a meaning alone."""

from collections.abc import Callable
from functools import partial, wraps
from typing import TYPE_CHECKING, Any, ParamSpec

if TYPE_CHECKING:
    from matplotlib.figure import Figure
    from matplotlib.ticker import Formatter

Arguments = ParamSpec("Arguments")

BLUE, ORANGE, GREEN, VERMILION, PURPLE = "#0072b2", "#e69f00", "#009e73", "#d55e00", "#cc79a7"
GREY, INK = "#b4bbc1", "#1b1f23"

_WIDTH = 7.6
_STYLE: Any = {
    "font.size": 9.5,
    "axes.spines.top": False,
    "axes.spines.right": False,
    "legend.frameon": False,
    # A name such as "$5 to $10" is not mathematics.
    "text.parse_math": False,
}


def drawing(draw: "Callable[Arguments, Figure]") -> "Callable[Arguments, Callable[[], Figure]]":
    """Put off the drawing: a call gives the function that a `Chart` runs if it is shown."""

    @wraps(draw)
    def later(*arguments: Arguments.args, **keywords: Arguments.kwargs) -> "Callable[[], Figure]":
        return partial(_styled, partial(draw, *arguments, **keywords))

    return later


def canvas(height: float, rows: int = 1, columns: int = 1, **layout: Any) -> "tuple[Figure, Any]":
    from matplotlib.figure import Figure

    figure = Figure((_WIDTH, height), layout="constrained")
    return figure, figure.subplots(rows, columns, **layout)


def percentages() -> "Formatter":
    from matplotlib.ticker import PercentFormatter

    return PercentFormatter(1, decimals=0)


def legend_above(figure: "Figure", columns: int = 3) -> None:
    figure.legend(loc="outside upper center", ncols=columns)


def _styled(draw: "Callable[[], Figure]") -> "Figure":
    """Draw in the report's style, whatever the user's own, and fix the layout once."""
    import matplotlib

    with matplotlib.rc_context(_STYLE):
        figure = draw()
        figure.get_layout_engine().execute(figure)  # type: ignore[union-attr]
    figure.set_layout_engine("none")
    return figure
