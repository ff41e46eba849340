import numpy as np
import pytest
from numpy.testing import assert_allclose
from scipy.optimize import least_squares

from movierev.models import get_model, networks
from movierev.models.networks import Architecture, starting_weights
from movierev.models.solvers import network_jacobian, run_network, train_network

SHAPES = pytest.mark.parametrize(
    "shape", [Architecture(2), Architecture(5, cascade=True), Architecture(3, squash=True)]
)


def plain_outputs(inputs, weights, shape):
    first, second, direct = np.split(weights, shape.units * (len(inputs) + np.arange(2)))
    total = (
        second @ np.tanh(first.reshape(shape.units, -1) @ inputs) + direct @ inputs[-len(direct) :]
    )
    return np.tanh(total) if shape.squash else total


def plain_jacobian(inputs, weights, shape):
    """By complex-step differentiation, which is exact to rounding."""
    nudged = weights + 1e-30j * np.eye(len(weights))
    return np.array([plain_outputs(inputs, row, shape).imag for row in nudged]) * 1e30


def plain_training(inputs, targets, held_inputs, held_targets, weights, shape, patience):
    def error(trial, cases=inputs, answers=targets):
        return ((plain_outputs(cases, trial, shape) - answers) ** 2).sum()

    path, held_errors, mu = [weights], [error(weights, held_inputs, held_targets)], 0.001
    while len(path) - 1 - np.argmin(held_errors) < patience:
        jacobian = plain_jacobian(inputs, path[-1], shape)
        descent = jacobian @ (targets - plain_outputs(inputs, path[-1], shape))
        step = np.linalg.solve(jacobian @ jacobian.T + mu * np.eye(len(weights)), descent)
        if error(path[-1] + step) < error(path[-1]):
            path.append(path[-1] + step)
            held_errors.append(error(path[-1], held_inputs, held_targets))
            mu *= 0.1
        else:
            mu *= 10
    return path[np.argmin(held_errors)]


def cases(rng, pairs):
    inputs = np.vstack([rng.uniform(-1, 1, (3, pairs)), np.ones(pairs)])
    return inputs, np.sign(inputs[0] * inputs[1] + inputs[2] / 3 + rng.normal(0, 0.2, pairs))


@SHAPES
@pytest.mark.parametrize("size", [1, 50])
def test_outputs_and_jacobian(shape, size, rng):
    inputs, _ = cases(rng, 40)
    weights = size * starting_weights(shape, 3, 1, rng)[0]
    outputs, hidden = run_network(inputs, weights, *shape)
    assert_allclose(outputs, plain_outputs(inputs, weights, shape), atol=1e-12)
    jacobian = network_jacobian(inputs, weights, outputs, hidden, shape.squash, 0)
    assert_allclose(jacobian, plain_jacobian(inputs, weights, shape), atol=1e-11)


@SHAPES
@pytest.mark.parametrize("pairs", [10, 85, 600])
def test_training_matches_levenberg_marquardt_written_plainly(shape, pairs, rng):
    data, start = (*cases(rng, pairs), *cases(rng, 15)), starting_weights(shape, 3, 1, rng)[0]
    found = train_network(*data, start, *shape, 6, 1000)
    assert not np.array_equal(found, start)
    assert_allclose(found, plain_training(*data, start, shape, 6), atol=1e-6)


def test_without_held_out_pairs_it_reaches_scipys_minimum(rng):
    shape, (inputs, _) = Architecture(2), cases(rng, 300)
    truth = 2 * starting_weights(shape, 3, 1, rng)[0]
    targets = plain_outputs(inputs, truth, shape) + rng.normal(0, 0.02, 300)
    expected = least_squares(
        lambda w: plain_outputs(inputs, w, shape) - targets, truth, ftol=1e-14
    ).x
    found = train_network(inputs, targets, np.empty((4, 0)), np.empty(0), truth, *shape, 6, 1000)
    errors = [((plain_outputs(inputs, w, shape) - targets) ** 2).sum() for w in (found, expected)]
    assert errors[0] == pytest.approx(errors[1], rel=1e-6)


def test_the_start_is_nguyen_widrows(rng):
    hidden = starting_weights(Architecture(5), 4, 3, rng)[:, :25].reshape(3, 5, 5)
    length = 0.7 * 5**0.25
    assert_allclose(np.linalg.norm(hidden[..., :4], axis=2), length)
    assert_allclose(hidden[..., 4], [length * np.linspace(-1, 1, 5)] * 3)


@pytest.mark.parametrize(
    ("name", "shape"),
    [("cascade_network", (5, True, False)), ("pattern_network", (10, False, True))],
)
def test_what_the_trainer_is_given(name, shape, problem, monkeypatch):
    calls = []
    monkeypatch.setattr(networks, "train_network", lambda *args: calls.append(args))
    get_model(name).fit(*problem(100)[:2])
    ((inputs, targets, held_inputs, _, _, *settings),) = calls
    assert (inputs.shape, held_inputs.shape) == ((5, 85), (5, 15))
    everything = np.hstack([inputs, held_inputs])[:4]
    assert_allclose([everything.min(axis=1), everything.max(axis=1)], [[-1] * 4, [1] * 4])
    assert set(targets) == {-1, 1}
    assert settings == [*shape, 6, 1000]


@pytest.mark.parametrize("seed", range(6))
def test_giving_up_on_a_size_early_never_changes_the_winner(seed):
    inputs, targets = cases(np.random.default_rng(seed), 100)
    trainer, shapes = networks._Trainer(0.15, 6, 1000), [Architecture(n) for n in (1, 2, 5, 10)]
    rng, wrong = np.random.default_rng(seed), np.zeros(4)
    for index, shape in enumerate(shapes):
        for fold, start in enumerate(starting_weights(shape, 3, 5, rng)):
            unseen, rest = np.split(np.roll(np.arange(100), -20 * fold), [20])
            weights = trainer.train(trainer.split(inputs[:, rest], targets[rest]), shape, start)
            answers = np.sign(plain_outputs(inputs[:, unseen], weights, shape))
            wrong[index] += (answers != targets[unseen]).sum()
    found = networks._cross_validate(
        inputs, targets, np.random.default_rng(seed), shapes, trainer, 5
    )
    assert found == shapes[wrong.argmin()]


@pytest.mark.parametrize("name", ["cascade_network", "pattern_network", "feed_forward_network"])
def test_networks_learn_a_ring(name, rng):
    train, test = rng.uniform(-1, 1, (2, 400, 2))
    model = get_model(name, random_state=0).fit(train, np.hypot(*train.T) < 0.8)
    assert model.score(test, np.hypot(*test.T) < 0.8) > 0.9
