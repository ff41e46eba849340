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
_PADDING = np.array([3.0, 1.5])
_NEEDS_A_LEADER = 7


def label_points(
    axes: "Axes", points: Floats, names: Sequence[str], guides: Sequence[Any] = ()
) -> None:
    """The layout and the limits must be final. `guides` are lines, each given by its two ends."""
    from matplotlib.collections import LineCollection
    from matplotlib.transforms import Affine2D

    scale = 72 / axes.figure.dpi
    to_paper = axes.transData + Affine2D().scale(scale)
    to_data = to_paper.inverted().transform
    texts = [
        axes.text(0, 0, name, fontsize=SMALL, ha="center", va="center", linespacing=1.05)
        for name in names
    ]
    boxes, leaders = place_labels(
        to_paper.transform(points),
        scale * np.array([text.get_window_extent().size for text in texts]) + _PADDING,
        scale * axes.bbox.get_points() + [[1], [-1]],
        to_paper.transform(np.reshape(guides, (-1, 2))).reshape(-1, 2, 2),
    )
    for text, centre in zip(texts, to_data(boxes.mean(axis=1)), strict=True):
        text.set_position(centre)
    long = np.linalg.norm(leaders[:, 1] - leaders[:, 0], axis=1) > _NEEDS_A_LEADER
    lines = [to_data(leader) for leader in leaders[long]]
    axes.add_collection(LineCollection(lines, colors=SLATE, linewidths=0.5), autolim=False)
