"""Places for the labels of points: near their own, and clear of other labels, points and lines.

Each label has a few hundred candidate boxes. All take their cheapest in turn, and then small groups
of neighbours choose afresh while that lowers the cost. Lengths are in typographic points. A box or
a line is an array whose last two axes are its two ends and x, y.
"""

import numpy as np

from movierev.models.base import Flags, Floats

_MARKER = 4.5
_GAPS = np.array([7, 11, 16, 22, 28, 36, 45, 56, 70, 88, 110, 140, 180])
_ANGLES = np.radians(np.arange(0, 360, 22.5))
_ROUNDS, _GROUP = 40, 4

# Costs, as the distance that is worth going to avoid each.
_OVERLAP, _STRUCK_OUT, _CROSSING, _AMBIGUOUS = 1e5, 150, 30, 30
_OVER_A_LINE, _OVER_A_BAR = 45, 5


def place_labels(
    points: Floats, sizes: Floats, frame: Floats, lines: Floats, bars: Floats
) -> tuple[Floats, Floats]:
    """Each label's box within `frame`, and the line to it from its point.

    `sizes` are widths and heights, and a label should rather not cover `lines`, nor the fainter
    `bars`.
    """
    boxes, leaders = _candidates(points, sizes, frame)
    own_cost = _fixed_costs(points, boxes, leaders)
    for cost, guides in ((_OVER_A_LINE, lines), (_OVER_A_BAR, bars)):
        for guide in guides:
            own_cost += cost * _pierces(guide, boxes)
    count = len(points)
    labels, chosen = np.arange(count), np.zeros(count, int)
    # What each label, where it now stands, adds to the cost of every candidate of the others.
    imposed = np.zeros((count, *own_cost.shape))
    known: dict[tuple[int, int], Floats] = {}

    def choose(label: int) -> None:
        best = chosen[label] = int((own_cost[label] + imposed[:, label].sum(axis=0)).argmin())
        if (label, best) not in known:
            box, leader = boxes[label, best], leaders[label, best]
            known[label, best] = (
                _OVERLAP * _overlap(boxes, box)
                + _STRUCK_OUT * (_pierces(leaders, box) | _pierces(leader, boxes))
                + _CROSSING * _cross(leaders, leader)
            ) * (labels != label)[:, None]
        imposed[label] = known[label, best]

    def total() -> float:
        return float(own_cost[labels, chosen].sum() + imposed[:, labels, chosen].sum() / 2)

    apart = np.linalg.norm(points[:, None] - points, axis=-1)
    for label in np.argsort(-(apart < 50).sum(axis=1), kind="stable"):
        choose(label)
    rng = np.random.default_rng(0)
    for _ in range(_ROUNDS * count // _GROUP):
        before, kept = total(), (chosen.copy(), imposed.copy())
        near = apart[rng.integers(count)].argsort(kind="stable")[: 2 * _GROUP]
        group = rng.permutation(near)[:_GROUP]
        imposed[group] = 0
        for label in group:
            choose(label)
        if total() > before:
            chosen[:], imposed[:] = kept
    return boxes[labels, chosen], leaders[labels, chosen]


def _candidates(points: Floats, sizes: Floats, frame: Floats) -> tuple[Floats, Floats]:
    """Label x candidate. A box meets its leader with the side or corner that faces the point."""
    directions = np.column_stack([np.cos(_ANGLES), np.sin(_ANGLES)])
    offsets = (_GAPS[:, None, None] * directions).reshape(-1, 2)
    facing = np.tile(np.sign(directions.round(9)) - 1, (len(_GAPS), 1)) / 2
    points, sizes = points[:, None], sizes[:, None]
    corners = np.clip(points + offsets + facing * sizes, frame[0], frame[1] - sizes)
    ends = np.clip(points, corners, corners + sizes)
    return (
        np.stack([corners, corners + sizes], axis=-2),
        np.stack(np.broadcast_arrays(points, ends), axis=-2),
    )


def _fixed_costs(points: Floats, boxes: Floats, leaders: Floats) -> Floats:
    cost = np.linalg.norm(leaders[..., 1, :] - leaders[..., 0, :], axis=-1)
    for label, point in enumerate(points):
        marker = np.array([point - _MARKER, point + _MARKER])
        margin = np.array([point - 2.5 * _MARKER, point + 2.5 * _MARKER])
        others = (np.arange(len(points)) != label)[:, None]
        cost += _OVERLAP * _overlap(boxes, marker)
        cost += others * (
            _AMBIGUOUS * _overlap(boxes, margin) + _CROSSING * _pierces(leaders, marker)
        )
    return np.asarray(cost)


def _overlap(first: Floats, second: Floats) -> Flags:
    within = (first[..., 0, :] < second[..., 1, :]) & (second[..., 0, :] < first[..., 1, :])
    return np.asarray(within[..., 0] & within[..., 1])


def _pierces(line: Floats, box: Floats) -> Flags:
    start, step = line[..., 0, :], line[..., 1, :] - line[..., 0, :] + 1e-9
    low, high = (box[..., 0, :] - start) / step, (box[..., 1, :] - start) / step
    enters, leaves = np.minimum(low, high), np.maximum(low, high)
    return np.asarray(
        np.maximum(enters[..., 0], enters[..., 1]).clip(0)
        < np.minimum(leaves[..., 0], leaves[..., 1]).clip(max=1)
    )


def _cross(first: Floats, second: Floats) -> Flags:
    def straddles(line: Floats, other: Floats) -> Flags:
        step, ends = line[..., 1:, :] - line[..., :1, :], other - line[..., :1, :]
        sides = step[..., 0] * ends[..., 1] - step[..., 1] * ends[..., 0]
        return np.asarray(sides[..., 0] * sides[..., 1] < 0)

    return np.asarray(straddles(first, second) & straddles(second, first))
