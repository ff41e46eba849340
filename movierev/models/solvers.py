"""The second-order solvers: logistic regression, the linear SVM and the networks.

They share their linear algebra, and so one file. Every design is terms x pairs, so that the inner
loops run along contiguous memory.
"""

import math

import numpy as np

from movierev.models.base import Floats
from movierev.models.compiled import kernel

_BLOCK = 256  # pairs whose derivatives are held at once
_PANEL = 64  # rows of a large Gram matrix computed at once, to skip most of its upper half


@kernel
def _filled(size: int, value: float) -> Floats:
    vector = np.empty(size)
    for index in range(size):
        vector[index] = value
    return vector


@kernel
def _add_gram(block: Floats, gram: Floats) -> None:
    """Add `block @ block.T` to the lower triangle of `gram`."""
    for start in range(0, len(block), _PANEL):
        products = np.dot(block[start : start + _PANEL], block[: start + _PANEL].T)
        for row in range(len(products)):
            total = gram[start + row]
            for column in range(products.shape[1]):
                total[column] += products[row, column]


@kernel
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


@kernel
def _solve_damped(gram: Floats, damping: float, right: Floats, solution: Floats) -> bool:
    """Solve `(gram + damping * I) solution = right` by Cholesky; False if not positive definite."""
    size = len(gram)
    lower = np.empty((size, size))
    for column in range(size):
        pivot, remainder = gram[column, column] + damping, right[column]
        for earlier in range(column):
            pivot -= lower[column, earlier] * lower[column, earlier]
            remainder -= lower[column, earlier] * solution[earlier]
        if not pivot > 0:
            return False
        inverse = lower[column, column] = 1 / math.sqrt(pivot)
        solution[column] = remainder * inverse
        # Four rows at a time keep the processor's pipeline full; the last may repeat.
        for a in range(column + 1, size, 4):
            b, c, d = min(a + 1, size - 1), min(a + 2, size - 1), min(a + 3, size - 1)
            sum_a, sum_b = gram[a, column], gram[b, column]
            sum_c, sum_d = gram[c, column], gram[d, column]
            for earlier in range(column):
                shared = lower[column, earlier]
                sum_a -= lower[a, earlier] * shared
                sum_b -= lower[b, earlier] * shared
                sum_c -= lower[c, earlier] * shared
                sum_d -= lower[d, earlier] * shared
            lower[a, column], lower[b, column] = sum_a * inverse, sum_b * inverse
            lower[c, column], lower[d, column] = sum_c * inverse, sum_d * inverse
    for row in range(size - 1, -1, -1):
        value = solution[row] = solution[row] * lower[row, row]
        for column in range(row):
            solution[column] -= lower[row, column] * value
    return True


@kernel
def solve_logistic(design: Floats, signs: Floats) -> tuple[Floats, float]:
    """Maximum likelihood coefficients and their deviance, by Newton's method; signs are -1 or 1.

    Separable data has no maximum. There the steps end once the deviance has all but vanished,
    with large, finite coefficients.
    """
    terms, pairs = design.shape
    coefficients, step = np.zeros(terms), np.zeros(terms)
    residuals, variances = np.empty(pairs), np.empty(pairs)
    deviance = np.inf
    for _ in range(200):
        log_odds = np.dot(coefficients, design)
        trial = 0.0
        for pair in range(pairs):
            margin = signs[pair] * log_odds[pair]
            odds = math.exp(-abs(margin))
            likelier = 1 / (1 + odds)
            trial += 2 * (max(-margin, 0.0) - math.log(likelier))
            residuals[pair] = signs[pair] * (odds * likelier if margin > 0 else likelier)
            variances[pair] = odds * likelier * likelier
        if abs(deviance - trial) < 1e-9 * (trial + 0.1):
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
            curvature[term, term] *= 1 + 1e-11
        if not _solve_damped(curvature, 1e-11 * deviance, np.dot(design, residuals), step):
            raise ArithmeticError("the likelihood's curvature is not finite")
        for term in range(terms):
            coefficients[term] += step[term]
    raise ArithmeticError("Newton's method did not converge")


@kernel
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


@kernel
def _tanh(value: float) -> float:
    # Several times faster than the library's tanh; its absolute error is about 1e-16.
    return 1 - 2 / (math.exp(2 * value) + 1)


@kernel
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


@kernel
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


@kernel
def _squared_error(outputs: Floats, targets: Floats) -> float:
    total = 0.0
    for pair in range(len(targets)):
        total += (targets[pair] - outputs[pair]) * (targets[pair] - outputs[pair])
    return total


@kernel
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
    for finished in range(max_rounds + 1):
        held_outputs, _ = run_network(held_inputs, weights, units, cascade, squash)
        held_error = _squared_error(held_outputs, held_targets)
        stale += 1
        if held_error < best_error or len(held_targets) == 0:
            best, best_error, stale = weights, held_error, 0
        if stale >= patience or finished == max_rounds:
            break
        gram, descent = np.zeros((size, size)), np.zeros(size)
        for start in range(0, pairs, _BLOCK):
            jacobian = network_jacobian(inputs, weights, outputs, hidden, squash, start)
            residuals = np.empty(jacobian.shape[1])
            for pair in range(len(residuals)):
                residuals[pair] = targets[start + pair] - outputs[start + pair]
            _add_gram(jacobian, gram)
            part = np.dot(jacobian, residuals)
            for index in range(size):
                descent[index] += part[index]
        steepness = 0.0
        for index in range(size):
            steepness += descent[index] * descent[index]
        if 2 * math.sqrt(steepness) / pairs < 1e-7:
            break  # the mean squared error is flat: converged
        trial, trial_error = np.empty(size), np.inf
        while not trial_error < error:
            if mu > 1e10:
                return best  # no step, however short, lowers the error
            if _solve_damped(gram, mu, descent, trial):
                for index in range(size):
                    trial[index] += weights[index]
                outputs, hidden = run_network(inputs, trial, units, cascade, squash)
                trial_error = _squared_error(outputs, targets)
            mu = max(mu * 0.1, 1e-20) if trial_error < error else mu * 10
        weights, error = trial, trial_error
    return best
