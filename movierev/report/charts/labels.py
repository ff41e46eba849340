"""Write each point's name beside it."""

from collections.abc import Sequence
from typing import TYPE_CHECKING, Any

import numpy as np

from movierev.models.base import Floats
from movierev.report.charts.placement import place_labels
from movierev.report.charts.style import SLATE, SMALL

if TYPE_CHECKING:
    from matplotlib.axes import Axes

# In typographic points.
_PADDING = np.array([4.0, 3.5])


def label_points(
    axes: "Axes", points: Floats, names: Sequence[str], lines: Sequence[Any], bars: Sequence[Any]
) -> None:
    """The layout and the limits must be final. `lines` and `bars` are given by their ends."""
    from matplotlib.collections import LineCollection
    from matplotlib.transforms import Affine2D

    scale = 72 / axes.figure.dpi
    to_paper = axes.transData + Affine2D().scale(scale)
    to_data = to_paper.inverted().transform
    texts = [
        axes.text(0, 0, name, fontsize=SMALL, ha="center", va="center", linespacing=1)
        for name in names
    ]
    boxes, leaders = place_labels(
        to_paper.transform(points),
        scale * np.array([text.get_window_extent().size for text in texts]) + _PADDING,
        scale * axes.bbox.get_points() + [[1], [-1]],
        *(
            to_paper.transform(np.reshape(ends, (-1, 2))).reshape(-1, 2, 2)
            for ends in (lines, bars)
        ),
    )
    for text, centre in zip(texts, to_data(boxes.mean(axis=1)), strict=True):
        text.set_position(centre)
    ties = [to_data(leader) for leader in leaders]
    axes.add_collection(LineCollection(ties, colors=SLATE, linewidths=0.6), autolim=False)
