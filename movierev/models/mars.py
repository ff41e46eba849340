"""Additive multivariate adaptive regression splines (Friedman, 1991), fitted to the 0/1 label."""

import math
from dataclasses import dataclass

import numpy as np
from numpy.random import Generator

from movierev.models.base import Flags, Floats, Integers, real_number, whole_number
from movierev.models.compiled import kernel
from movierev.models.scaling import Scaling, standard_scaling

# A term is redundant when the others leave less than this share of its sum of squares.
_REDUNDANT = 1e-8


@dataclass(frozen=True)
class Splines:
    """An intercept plus hinges max(0, side * (scaled cue - knot)); side 0 is the cue itself."""

    scaling: Scaling
    intercept: float
    cues: Integers
    knots: Floats
    sides: Floats
    coefficients: Floats

    def regression(self, differences: Floats) -> Floats:
        """The fitted surface, which can leave the range 0 to 1."""
        offsets = self.scaling.columns(differences)[self.cues] - self.knots[:, None]
        sides = self.sides[:, None]
        terms = np.where(sides == 0, offsets, np.maximum(sides * offsets, 0))
        return self.intercept + self.coefficients @ terms

    def probability(self, differences: Floats) -> Floats:
        return self.regression(differences).clip(0.0, 1.0)


def fit_mars(
    differences: Floats,
    first_wins: Flags,
    rng: Generator,
    *,
    max_terms: int = 21,
    penalty: float = 2.0,
    min_span: int | None = None,
    end_span: int | None = None,
) -> Splines:
    """Add hinge pairs up to `max_terms`, then prune by generalised cross-validation (GCV).

    `penalty` is the GCV's charge for a knot. Knots are tried at every `min_span`-th pair and at
    least `end_span` pairs from either end of a cue; both default to Friedman's rules at 5% risk.
    """
    pairs = len(differences)
    steps = min((whole_number("max_terms", max_terms, least=1) - 1) // 2, pairs)
    penalty = real_number("penalty", penalty, zero=True)
    scaling = standard_scaling(differences)
    varying = max(int(np.count_nonzero(scaling.factor)), 1)
    if min_span is None:
        min_span = int(math.log2(varying * pairs / -math.log(0.95)) / 2.5)
    if end_span is None:
        end_span = int(3 + math.log2(varying / 0.05))
    min_span = whole_number("min_span", min_span, least=1)
    end_span = whole_number("end_span", end_span, least=1)

    columns = scaling.columns(differences)
    order = columns.argsort(axis=1).astype(np.uint32)
    share = np.count_nonzero(first_wins) / pairs
    centred = first_wins - share
    cues, knots, sides = np.empty(2 * steps, np.int64), np.empty(2 * steps), np.empty(2 * steps)
    terms = np.empty((2 * steps, pairs))
    count = _forward_pass(
        columns, order, centred.copy(), min_span, end_span, cues, knots, sides, terms
    )
    means = terms[:count].sum(axis=1) / pairs
    terms = terms[:count] - means[:, None]
    inverse = np.linalg.inv(terms @ terms.T)
    full = inverse @ (terms @ centred)
    residuals = centred - full @ terms
    coefficients = _backward_pass(inverse, full, residuals @ residuals, pairs, penalty)
    kept = np.flatnonzero(coefficients)
    intercept = float(share - coefficients @ means)
    return Splines(scaling, intercept, cues[kept], knots[kept], sides[kept], coefficients[kept])


@kernel
def _dot(first: Floats, second: Floats) -> float:
    total = 0.0
    for index in range(len(first)):
        total += first[index] * second[index]
    return total


@kernel
def _project_out(direction: Floats, vector: Floats) -> None:
    """Remove from `vector` its part along `direction`, which has length 1."""
    amount = _dot(direction, vector)
    for index in range(len(vector)):
        vector[index] -= amount * direction[index]


@kernel
def _hinge_products(vector: Floats, order: Integers, ranked: Floats, products: Floats) -> None:
    """The product of `vector` with max(0, cue - knot) for a knot at each rank, in one sweep."""
    above, product = 0.0, 0.0
    products[-1] = 0.0
    for rank in range(len(order) - 1, 0, -1):
        above += vector[order[rank]]
        product += above * (ranked[rank] - ranked[rank - 1])
        products[rank - 1] = product


@kernel
def _forward_pass(
    columns: Floats,
    order: Integers,
    residuals: Floats,
    min_span: int,
    end_span: int,
    cues: Integers,
    knots: Floats,
    sides: Floats,
    terms: Floats,
) -> int:
    """Greedily add the hinge pair that lowers the squared error most; return the number of terms.

    A pair spans the same space as the cue and its rising hinge. The terms so far are kept as an
    orthonormal basis, so a candidate's gain needs only its products with the newest of them.
    """
    width, pairs = columns.shape
    basis = np.empty((len(terms), pairs))
    ranked = np.empty((width, pairs))
    new_cues = np.empty((width, pairs))  # the part of each cue outside the basis
    squares = np.empty((width, pairs))  # each rising hinge's sum of squares about its mean
    new_squares = np.empty((width, pairs))  # and the part of that outside the basis
    products, cue_products = np.empty(pairs), np.empty(pairs)
    for cue in range(width):
        for pair in range(pairs):
            ranked[cue, pair] = columns[cue, order[cue, pair]]
            new_cues[cue, pair] = columns[cue, pair]
        total, total_squares = 0.0, 0.0
        for rank in range(pairs - 1, -1, -1):
            above = pairs - 1 - rank
            gap = ranked[cue, rank + 1] - ranked[cue, rank] if above else 0.0
            total_squares += gap * (2 * total + above * gap)
            total += above * gap
            squares[cue, rank] = new_squares[cue, rank] = total_squares - total * total / pairs
    # Rounding must not choose between candidates that gain the same.
    negligible = 1e-10 * _dot(residuals, residuals)
    # The grid of knots is centred between the two ends.
    first_rank = end_span + (pairs - 1 - 2 * end_span) % min_span // 2
    count = 0
    for _ in range(len(terms) // 2):
        best_gain, best_cue, best_rank, best_is_new = 0.0, -1, -1, False
        for cue in range(width):
            cue_squares = _dot(new_cues[cue], new_cues[cue])
            is_new = cue_squares > _REDUNDANT * pairs
            _hinge_products(residuals, order[cue], ranked[cue], products)
            slope, linear_gain = 0.0, 0.0
            if is_new:
                _hinge_products(new_cues[cue], order[cue], ranked[cue], cue_products)
                slope = _dot(new_cues[cue], residuals) / cue_squares
                linear_gain = slope * slope * cue_squares
            if linear_gain > best_gain + negligible:
                best_gain, best_cue, best_rank, best_is_new = linear_gain, cue, -1, True
            for rank in range(first_rank, pairs - end_span, min_span):
                product, unexplained = products[rank], new_squares[cue, rank]
                if is_new:
                    product -= slope * cue_products[rank]
                    unexplained -= cue_products[rank] * cue_products[rank] / cue_squares
                if unexplained > _REDUNDANT * squares[cue, rank] > 0:
                    gain = linear_gain + product * product / unexplained
                    if gain > best_gain + negligible:
                        best_gain, best_cue, best_rank, best_is_new = gain, cue, rank, is_new
        if best_cue < 0:
            break
        # Once the basis holds the cue, the falling hinge adds nothing to the rising one.
        for half in range(2 if best_is_new and best_rank >= 0 else 1):
            side = 0.0 if best_rank < 0 else 1.0 - 2 * half
            knot = 0.0 if best_rank < 0 else ranked[best_cue, best_rank]
            cues[count], knots[count], sides[count] = best_cue, knot, side
            direction, total = basis[count], 0.0
            for pair in range(pairs):
                offset = columns[best_cue, pair] - knot
                terms[count, pair] = max(side * offset, 0.0) if side else offset
                total += terms[count, pair]
            for pair in range(pairs):
                direction[pair] = terms[count, pair] - total / pairs
            whole = _dot(direction, direction)
            for earlier in range(count):
                _project_out(basis[earlier], direction)
            outside = _dot(direction, direction)
            if not outside > _REDUNDANT * whole:
                continue
            for pair in range(pairs):
                direction[pair] /= math.sqrt(outside)
            _project_out(direction, residuals)
            for cue in range(width):
                _project_out(direction, new_cues[cue])
                _hinge_products(direction, order[cue], ranked[cue], products)
                for rank in range(pairs):
                    new_squares[cue, rank] -= products[rank] * products[rank]
            count += 1
    return count


@kernel
def _backward_pass(
    inverse: Floats, coefficients: Floats, error: float, pairs: int, penalty: float
) -> Floats:
    """Drop the least useful term until none is left; return the coefficients of the lowest GCV.

    `inverse` is that of the centred terms' Gram matrix. It and `coefficients` are used up.
    """
    count = len(coefficients)
    best, best_gcv = np.zeros(count), np.inf
    for remaining in range(count, -1, -1):
        freedom = pairs - (1 + remaining + penalty * remaining / 2)
        # The floor makes all perfect fits equal, so that the smallest is kept.
        gcv = max(error, 1e-12) / (freedom * freedom) if freedom > 0 else np.inf
        if gcv <= best_gcv:
            best_gcv = gcv
            for term in range(count):
                best[term] = coefficients[term]
        if remaining == 0:
            break
        weakest, least = 0, np.inf
        for term in range(count):
            if inverse[term, term] > 0:
                increase = coefficients[term] * coefficients[term] / inverse[term, term]
                if increase < least:
                    weakest, least = term, increase
        error += least
        for term in range(count):
            if term != weakest:
                ratio = inverse[term, weakest] / inverse[weakest, weakest]
                coefficients[term] -= ratio * coefficients[weakest]
                for other in range(count):
                    inverse[term, other] -= ratio * inverse[weakest, other]
        coefficients[weakest] = 0.0
        for term in range(count):
            inverse[term, weakest] = inverse[weakest, term] = 0.0
    return best
