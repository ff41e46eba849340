"""The figures' style. Colours are Okabe and Ito's or viridis, and never carry a meaning alone."""

import warnings
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from functools import partial, wraps
from typing import TYPE_CHECKING, Any, Concatenate, ParamSpec

if TYPE_CHECKING:
    import pandas as pd
    from matplotlib.figure import Figure
    from matplotlib.ticker import Formatter

Arguments = ParamSpec("Arguments")

BLUE, ORANGE, GREEN, VERMILION, PURPLE = "#0072b2", "#e69f00", "#009e73", "#d55e00", "#cc79a7"
SKY, INK, SLATE, GREY, FAINT = "#56b4e9", "#1b1f23", "#68717a", "#b4bbc1", "#eceff1"
PAPER = "#ffffff"

THEMED = {INK: "ink", SLATE: "slate", GREY: "grey", FAINT: "faint", PAPER: "paper", BLUE: "blue"}
"""The colours that a dark page changes, with the names of their variables in page.html."""

SMALL = 8
"""The least size of text, in points. It is over 10 px on A4 and on a phone."""

# In inches: the text of an A4 page with 2 cm margins, and of a phone.
_WIDE, _NARROW = 6.7, 3.6
_STYLE: Any = {
    "font.family": "DejaVu Sans",
    "font.size": 9,
    "axes.spines.top": False,
    "axes.spines.right": False,
    "legend.frameon": False,
    **dict.fromkeys(["axes.labelsize", "axes.titlesize", "figure.labelsize"], 9),
    **dict.fromkeys(["legend.fontsize", "xtick.labelsize", "ytick.labelsize"], SMALL),
    **dict.fromkeys(["text.color", "axes.labelcolor", "xtick.color", "ytick.color"], INK),
    "axes.edgecolor": SLATE,
    "axes.facecolor": "none",
    "figure.facecolor": PAPER,
    # A name such as "$5 to $10" is not mathematics.
    "text.parse_math": False,
}


@dataclass(frozen=True)
class Canvas:
    """What a figure is drawn on: the width of a page, or of a phone."""

    narrow: bool

    def panels(
        self, height: float, rows: int = 1, columns: int = 1, **layout: Any
    ) -> "tuple[Figure, Any]":
        from matplotlib.figure import Figure

        figure = Figure((_NARROW if self.narrow else _WIDE, height), layout="constrained")
        return figure, figure.subplots(rows, columns, **layout)

    def side_by_side(self, count: int) -> "tuple[Figure, Any]":
        """A row of panels, which a phone stacks."""
        return self.panels(2.1 * count, count) if self.narrow else self.panels(2.7, 1, count)

    def legend_above(self, figure: "Figure", columns: int = 3) -> None:
        figure.legend(loc="outside upper center", ncols=1 if self.narrow else columns)


@dataclass(frozen=True)
class Drawing:
    """A figure that is drawn when called.

    Attributes:
        numbers: Its numbers as text, unless a table of its section holds them.
        narrows: It has a form for a phone. Otherwise it scrolls there.
    """

    draw: "Callable[[Canvas], Figure]"
    numbers: "Callable[[], pd.DataFrame] | None"
    narrows: bool

    def __call__(self, narrow: bool = False) -> "Figure":
        import matplotlib

        with matplotlib.rc_context(_STYLE), any_glyphs():
            figure = self.draw(Canvas(narrow))
            fix_layout(figure)
        return figure


def drawing(
    numbers: "Callable[..., pd.DataFrame] | None" = None, narrows: bool = True
) -> "Callable[[Callable[Concatenate[Canvas, Arguments], Figure]], Callable[Arguments, Drawing]]":
    """Put off the drawing until a `Chart` is shown. `numbers` takes the same arguments."""

    def decorate(
        draw: "Callable[Concatenate[Canvas, Arguments], Figure]",
    ) -> Callable[Arguments, Drawing]:
        @wraps(draw)
        def later(*arguments: Arguments.args, **keywords: Arguments.kwargs) -> Drawing:
            return Drawing(
                lambda canvas: draw(canvas, *arguments, **keywords),
                partial(numbers, *arguments, **keywords) if numbers else None,
                narrows,
            )

        return later

    return decorate


def fix_layout(figure: "Figure") -> None:
    """Lay the figure out once, so that nothing moves when it is saved."""
    if figure.get_constrained_layout():
        figure.get_layout_engine().execute(figure)  # type: ignore[union-attr]
        figure.set_layout_engine("none")


@contextmanager
def any_glyphs() -> Iterator[None]:
    """A user's names may have letters that the font lacks. A browser finds them elsewhere."""
    with warnings.catch_warnings():
        warnings.filterwarnings("ignore", "Glyph .* missing")
        yield


def percentages() -> "Formatter":
    from matplotlib.ticker import FuncFormatter

    return FuncFormatter(lambda share, _: f"{round(100 * share, 6):g}%")
