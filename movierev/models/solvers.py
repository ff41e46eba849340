"""The second-order solvers: logistic regression, the linear SVM and the networks.

They share their linear algebra, and so one file. Every design is terms x pairs, so that the inner
loops run along contiguous memory.
"""

import math

import numpy as np

from movierev.models.base import Floats
from movierev.models.compiled import vector_kernel

_BLOCK = 256  # pairs whose derivatives are held at once


@vector_kernel
def _filled(size: int, value: float) -> Floats:
    vector = np.empty(size)
    for index in range(size):
        vector[index] = value
    return vector


@vector_kernel
def _transposed(matrix: Floats) -> Floats:
    turned = np.empty((matrix.shape[1], len(matrix)))
    for row in range(len(turned)):
        for column in range(len(matrix)):
            turned[row, column] = matrix[column, row]
    return turned


@vector_kernel
def _add_gram(block: Floats, gram: Floats) -> None:
    """Add `block @ block.T` to the lower triangle of `gram`."""
    # Nine sums at a time stay in registers. BLAS takes several times as long at these sizes.
    last = len(block) - 1
    for a in range(0, len(block), 3):
        b, c = min(a + 1, last), min(a + 2, last)
        for x in range(0, a + 1, 3):
            y, z = min(x + 1, last), min(x + 2, last)
            ax, ay, az = gram[a, x], gram[a, y], gram[a, z]
            bx, by, bz = gram[b, x], gram[b, y], gram[b, z]
            cx, cy, cz = gram[c, x], gram[c, y], gram[c, z]
            for pair in range(block.shape[1]):
                at_a, at_b, at_c = block[a, pair], block[b, pair], block[c, pair]
                at_x, at_y, at_z = block[x, pair], block[y, pair], block[z, pair]
                ax, ay, az = ax + at_a * at_x, ay + at_a * at_y, az + at_a * at_z
                bx, by, bz = bx + at_b * at_x, by + at_b * at_y, bz + at_b * at_z
                cx, cy, cz = cx + at_c * at_x, cy + at_c * at_y, cz + at_c * at_z
            gram[a, x], gram[a, y], gram[a, z] = ax, ay, az
            gram[b, x], gram[b, y], gram[b, z] = bx, by, bz
            gram[c, x], gram[c, y], gram[c, z] = cx, cy, cz


@vector_kernel
def _weighted_gram(design: Floats, weights: Floats) -> Floats:
    """The lower triangle of `(design * weights) @ design.T`."""
    terms, pairs = design.shape
    gram = np.zeros((terms, terms))
    for start in range(0, pairs, _BLOCK):
        part = weights[start : start + _BLOCK]
        roots, block = np.empty(len(part)), np.empty((terms, len(part)))
        for pair in range(len(part)):
            roots[pair] = math.sqrt(part[pair])
        for term in range(terms):
            values = design[term, start : start + _BLOCK]
            for pair in range(len(part)):
                block[term, pair] = values[pair] * roots[pair]
        _add_gram(block, gram)
    return gram


@vector_kernel
def _solve_damped(gram: Floats, damping: float, right: Floats, solution: Floats) -> bool:
    """Solve `(gram + damping * I) solution = right` by Cholesky; False if not positive definite."""
    size = len(gram)
    # `right` is factored as one more row, which does the forward substitution. The spare rows
    # and column let the loops take four rows and two columns at a time, for speed.
    lower, inverses = np.zeros((size + 4, size + 1)), np.empty(size + 1)
    link = 0.0
    for row in range(size):
        for column in range(row + 1):
            lower[row, column] = gram[row, column]
        lower[row, row] += damping
        lower[size, row] = right[row]
    for x in range(0, size, 2):
        y = x + 1
        for a in range(x, size + 1, 4):
            b, c, d = a + 1, a + 2, a + 3
            ax, bx, cx, dx = lower[a, x], lower[b, x], lower[c, x], lower[d, x]
            ay, by, cy, dy = lower[a, y], lower[b, y], lower[c, y], lower[d, y]
            for done in range(x):
                at_x, at_y = lower[x, done], lower[y, done]
                ax, ay = ax - lower[a, done] * at_x, ay - lower[a, done] * at_y
                bx, by = bx - lower[b, done] * at_x, by - lower[b, done] * at_y
                cx, cy = cx - lower[c, done] * at_x, cy - lower[c, done] * at_y
                dx, dy = dx - lower[d, done] * at_x, dy - lower[d, done] * at_y
            if a == x:
                second_pivot = by - bx * bx / ax if y < size else 1.0
                if not (ax > 0 and second_pivot > 0):
                    return False
                inverses[x], inverses[y] = 1 / math.sqrt(ax), 1 / math.sqrt(second_pivot)
                link = bx * inverses[x]
            by_x, by_y = inverses[x], inverses[y]
            ax, bx, cx, dx = ax * by_x, bx * by_x, cx * by_x, dx * by_x
            lower[a, x], lower[b, x], lower[c, x], lower[d, x] = ax, bx, cx, dx
            lower[a, y], lower[b, y] = (ay - ax * link) * by_y, (by - bx * link) * by_y
            lower[c, y], lower[d, y] = (cy - cx * link) * by_y, (dy - dx * link) * by_y
    for row in range(size):
        solution[row] = lower[size, row]
    for row in range(size - 1, -1, -1):
        value = solution[row] = solution[row] * inverses[row]
        for column in range(row):
            solution[column] -= lower[row, column] * value
    return True


@vector_kernel
def solve_logistic(design: Floats, signs: Floats) -> tuple[Floats, float]:
    """Maximum likelihood coefficients and their deviance, by Newton's method; signs are -1 or 1.

    Separable data has no maximum. There the steps end once the deviance has all but vanished,
    with large, finite coefficients.
    """
    terms, pairs = design.shape
    coefficients, step = np.zeros(terms), np.zeros(terms)
    residuals, variances = np.empty(pairs), np.empty(pairs)
    deviance = np.inf
    for rounds in range(500):
        log_odds = np.dot(coefficients, design)
        trial = 0.0
        for pair in range(pairs):
            margin = signs[pair] * log_odds[pair]
            odds = math.exp(-abs(margin))
            likelier = 1 / (1 + odds)
            trial += 2 * (max(-margin, 0.0) - math.log(likelier))
            residuals[pair] = signs[pair] * (odds * likelier if margin > 0 else likelier)
            variances[pair] = odds * likelier * likelier
        # A search still gaining after 200 rounds is creeping along terms that are all but
        # redundant, and following it further would only fit rounding error.
        if abs(deviance - trial) < 1e-9 * (trial + 0.1) or (rounds >= 200 and trial < deviance):
            return coefficients, trial
        if not trial < deviance:
            for term in range(terms):
                step[term] /= 2
                coefficients[term] -= step[term]
            continue
        deviance = trial
        curvature = _weighted_gram(design, variances)
        # A trace of damping copes with redundant terms, and does not move the maximum.
        for term in range(terms):
            curvature[term, term] *= 1 + 1e-12
        if not _solve_damped(curvature, 1e-12 * deviance, np.dot(design, residuals), step):
            raise ArithmeticError("the likelihood's curvature is not finite")
        for term in range(terms):
            coefficients[term] += step[term]
    raise ArithmeticError("Newton's method did not converge")


@vector_kernel
def solve_svm(signed: Floats, costs: Floats) -> tuple[Floats, float]:
    """Minimise |w|^2 / 2 + sum(cost * hinge loss) by Mehrotra's interior-point method.

    `signed` is the design times each pair's label (-1 or 1), with the unpenalised intercept last.
    Returns the coefficients and the relative duality gap. A round is linear in the pairs.
    """
    terms, pairs = signed.shape
    coefficients, step = np.zeros(terms), np.zeros(terms)
    # margin + loss - surplus = 1 and support + spare = cost hold throughout, while the
    # products support * surplus and spare * loss are driven to 0.
    loss, surplus = _filled(pairs, 2.0), _filled(pairs, 1.0)
    support, spare = np.empty(pairs), np.empty(pairs)
    for pair in range(pairs):
        support[pair] = spare[pair] = costs[pair] / 2
    d_loss, d_surplus, d_support = np.zeros(pairs), np.zeros(pairs), np.zeros(pairs)
    weights, pull = np.empty(pairs), np.empty(pairs)
    relative_gap = np.inf
    for _ in range(500):
        gap, objective = 0.0, 0.0
        for term in range(terms - 1):
            objective += coefficients[term] * coefficients[term] / 2
        for pair in range(pairs):
            gap += support[pair] * surplus[pair] + spare[pair] * loss[pair]
            objective += costs[pair] * loss[pair]
            weights[pair] = 1 / (loss[pair] / spare[pair] + surplus[pair] / support[pair])
            d_loss[pair] = d_surplus[pair] = d_support[pair] = 0.0
        relative_gap = gap / objective
        if not relative_gap > 1e-9:
            break
        curvature = _weighted_gram(signed, weights)
        for term in range(terms - 1):
            curvature[term, term] += 1.0
        target, length = 0.0, 0.0
        for _stage in range(2):  # predict with a target of 0, then correct
            for pair in range(pairs):
                d_surplus[pair] = (target - d_support[pair] * d_surplus[pair]) / support[pair]
                d_loss[pair] = (target + d_support[pair] * d_loss[pair]) / spare[pair]
                d_surplus[pair] -= surplus[pair]
                d_loss[pair] -= loss[pair]
                pull[pair] = support[pair] + weights[pair] * (d_surplus[pair] - d_loss[pair])
            right = np.dot(signed, pull)
            for term in range(terms - 1):
                right[term] -= coefficients[term]
            if not _solve_damped(curvature, 0.0, right, step):
                return coefficients, relative_gap
            d_margin = np.dot(step, signed)
            overshoot = 0.99
            for pair in range(pairs):
                change = d_support[pair] = (
                    pull[pair] - support[pair] - weights[pair] * d_margin[pair]
                )
                d_surplus[pair] -= surplus[pair] * change / support[pair]
                d_loss[pair] += loss[pair] * change / spare[pair]
                overshoot = max(overshoot, max(-change / support[pair], change / spare[pair]))
                overshoot = max(overshoot, -d_surplus[pair] / surplus[pair])
                overshoot = max(overshoot, -d_loss[pair] / loss[pair])
            length = 0.99 / overshoot
            shrink = max(1 - length, 0.03)
            target = shrink * shrink * gap / (2 * pairs)
        for term in range(terms):
            coefficients[term] += length * step[term]
        for pair in range(pairs):
            loss[pair] += length * d_loss[pair]
            surplus[pair] += length * d_surplus[pair]
            support[pair] += length * d_support[pair]
            spare[pair] -= length * d_support[pair]
    return coefficients, relative_gap


@vector_kernel
def _tanh(value: float) -> float:
    """tanh to within 1e-15, in arithmetic that vectorises where a library call would not."""
    # A Pade approximant gives tanh of a sixteenth of the value; four doublings restore it.
    x = min(max(value, -20.0), 20.0) / 16
    square = x * x
    top = x * (135135 + square * (17325 + square * (378 + square)))
    bottom = 135135 + square * (62370 + square * (3150 + square * 28))
    for _ in range(4):
        top, bottom = 2 * top * bottom, top * top + bottom * bottom
    return top / bottom


@vector_kernel
def run_network(
    inputs: Floats, weights: Floats, units: int, cascade: bool, squash: bool
) -> tuple[Floats, Floats]:
    """The output for each pair, and the hidden activations (units x pairs).

    `inputs` ends in a row of ones. `weights` holds each hidden unit's input weights, then the
    units' output weights, then the output's own input weights: one for each input in a cascade
    network, otherwise the bias alone. `squash` passes the output through tanh.
    """
    width, pairs = inputs.shape
    hidden, outputs = np.zeros((units, pairs)), np.zeros(pairs)
    for unit in range(units):
        for source in range(width):
            weight = weights[unit * width + source]
            for pair in range(pairs):
                hidden[unit, pair] += weight * inputs[source, pair]
        weight = weights[units * width + unit]
        for pair in range(pairs):
            hidden[unit, pair] = _tanh(hidden[unit, pair])
            outputs[pair] += weight * hidden[unit, pair]
    for source in range(0 if cascade else width - 1, width):
        weight = weights[len(weights) - width + source]
        for pair in range(pairs):
            outputs[pair] += weight * inputs[source, pair]
    if squash:
        for pair in range(pairs):
            outputs[pair] = _tanh(outputs[pair])
    return outputs, hidden


@vector_kernel
def network_jacobian(
    inputs: Floats, weights: Floats, outputs: Floats, hidden: Floats, squash: bool, start: int
) -> Floats:
    """Derivatives of the outputs (weights x pairs), for the block of pairs from `start`."""
    width, units = len(inputs), len(hidden)
    answers = outputs[start : start + _BLOCK]
    pairs = len(answers)
    jacobian, slope, chain = np.empty((len(weights), pairs)), np.empty(pairs), np.empty(pairs)
    for pair in range(pairs):
        slope[pair] = 1 - answers[pair] * answers[pair] if squash else 1.0
    for unit in range(units):
        activation = hidden[unit, start : start + _BLOCK]
        weight, derivative = weights[units * width + unit], jacobian[units * width + unit]
        for pair in range(pairs):
            derivative[pair] = slope[pair] * activation[pair]
            chain[pair] = slope[pair] * weight * (1 - activation[pair] * activation[pair])
        for source in range(width):
            values = inputs[source, start : start + _BLOCK]
            derivative = jacobian[unit * width + source]
            for pair in range(pairs):
                derivative[pair] = chain[pair] * values[pair]
    for index in range(units * (width + 1), len(weights)):
        values = inputs[index - len(weights) + width, start : start + _BLOCK]
        derivative = jacobian[index]
        for pair in range(pairs):
            derivative[pair] = slope[pair] * values[pair]
    return jacobian


@vector_kernel
def _squared_error(outputs: Floats, targets: Floats) -> float:
    total = 0.0
    for pair in range(len(targets)):
        total += (targets[pair] - outputs[pair]) * (targets[pair] - outputs[pair])
    return total


@vector_kernel
def train_network(
    inputs: Floats,
    targets: Floats,
    held_inputs: Floats,
    held_targets: Floats,
    weights: Floats,
    units: int,
    cascade: bool,
    squash: bool,
    patience: int,
    max_rounds: int,
) -> Floats:
    """Levenberg-Marquardt from `weights`; returns those that did best on the held-out pairs.

    With none held out, it returns the last weights.
    """
    size, pairs = len(weights), len(targets)
    outputs, hidden = run_network(inputs, weights, units, cascade, squash)
    error = _squared_error(outputs, targets)
    best, best_error, stale = weights, np.inf, 0
    mu = 0.001
    # (JJ' + mu I)^-1 J r equals J (J'J + mu I)^-1 r, which is the smaller system for few pairs.
    by_pairs = pairs < size and pairs <= _BLOCK
    unknowns = pairs if by_pairs else size
    for finished in range(max_rounds + 1):
        held_outputs, _ = run_network(held_inputs, weights, units, cascade, squash)
        held_error = _squared_error(held_outputs, held_targets)
        stale += 1
        if held_error < best_error or len(held_targets) == 0:
            best, best_error, stale = weights, held_error, 0
        if stale >= patience or finished == max_rounds:
            break
        gram, descent = np.zeros((unknowns, unknowns)), np.zeros(size)
        for start in range(0, pairs, _BLOCK):
            jacobian = network_jacobian(inputs, weights, outputs, hidden, squash, start)
            residuals = np.empty(jacobian.shape[1])
            for pair in range(len(residuals)):
                residuals[pair] = targets[start + pair] - outputs[start + pair]
            _add_gram(_transposed(jacobian) if by_pairs else jacobian, gram)
            part = np.dot(jacobian, residuals)
            for index in range(size):
                descent[index] += part[index]
        steepness = 0.0
        for index in range(size):
            steepness += descent[index] * descent[index]
        if 2 * math.sqrt(steepness) / pairs < 1e-7:
            break  # the mean squared error is flat: converged
        solution, trial_error = np.empty(unknowns), np.inf
        while not trial_error < error:
            if mu > 1e10:
                return best  # no step, however short, lowers the error
            if _solve_damped(gram, mu, residuals if by_pairs else descent, solution):
                trial = np.dot(jacobian, solution) if by_pairs else solution
                for index in range(size):
                    trial[index] += weights[index]
                outputs, hidden = run_network(inputs, trial, units, cascade, squash)
                trial_error = _squared_error(outputs, targets)
            mu = max(mu * 0.1, 1e-20) if trial_error < error else mu * 10
        weights, error = trial, trial_error
    return best
