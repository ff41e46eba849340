import json
from itertools import product

import numpy as np
import pandas as pd
import pytest
from scipy.integrate import dblquad, quad
from scipy.stats import beta

import movierev
from movierev import MovierevError
from movierev.report.views import document_of
from movierev.stats.group_shares import chance_of_equal_shares, group_shares
from movierev.stats.marginal_likelihood import with_ordered_errors
from movierev.studies.people.strategy_rules import own_strategies
from movierev.studies.people.validities import validities_by_cue

VALIDITIES = [0.9, 0.8, 0.7, 0.6]
QUICK = {"validities": VALIDITIES, "simulations": 10}
PATTERNS = np.array([row for row in product((-1, 0, 1), repeat=4) if any(row)])
LOG_ODDS = np.log([9, 4, 7 / 3, 1.5])
RULES = {
    "take_the_best": PATTERNS @ [8, 4, 2, 1],
    "weighted_additive": PATTERNS @ LOG_ODDS,
    "equal_weights": PATTERNS.sum(axis=1),
}


def choosers(evidence, noise=0.05, repeats=3, seed=0, patterns=PATTERNS):
    """A person for each entry of `evidence`."""
    rng, people = np.random.default_rng(seed), []
    for name, its in evidence.items():
        rows, side = np.tile(patterns, (repeats, 1)), np.tile(np.sign(its), repeats)
        first = (side > 0) != (rng.random(len(side)) < np.where(side, noise, 0.5))
        cues = {
            f"{cue}_{option}": (sign * rows[:, n] > 0) * 1
            for n, cue in enumerate("pqrs")
            for option, sign in (("A", 1), ("B", -1))
        }
        people.append(
            pd.DataFrame({"participant": name, **cues, "choice": np.where(first, "A", "B")})
        )
    return pd.concat(people, ignore_index=True)


def test_heck_2017_gives_the_authors_posteriors(published, cli):
    found = json.loads(cli("strategies", "heck2017", "--format", "json").stdout)
    people = pd.DataFrame(found["people"]).set_index("participant")
    columns = ["weighted_additive", "weighted_additive_probabilistic", "take_the_best", "other"]
    authors = [
        [0.5560, 0.4296, 0, 0.0144],
        [0.9730, 0.0241, 0, 0.0030],
        [0, 0.9668, 0, 0.0332],
        [0, 0.5586, 0.0083, 0.4330],
        [0.9961, 0.0038, 0, 0.0001],
    ]
    assert people.loc["101":"105", columns].to_numpy() == pytest.approx(np.array(authors), abs=1e-3)
    assert [row["likeliest"] for row in found["group"]] == [7, 2, 48, 33, 1, 0, 13]
    assert people.loc["104", "strategy"] == "unclassified"
    assert min(share for name, share in found["recovered"].items() if name != "guessing") >= 0.9
    assert "The numbers are those of run 1." in cli("repeat", 1).stderr


def test_hilbig_2014_has_few_users_of_take_the_best(published):
    result = movierev.strategies(movierev.load_dataset("hilbig2014"), simulations=10)
    assert (result.people["likeliest"] == "take_the_best").sum() == 5
    assert result.alike == [("take_the_best", "take_the_best_probabilistic")]


def test_the_grid_gives_the_integrals():
    def likelihood(rate, errors, trials):
        return rate**errors * (1 - rate) ** (trials - errors)

    level, wrong = np.repeat([0, 7], [30, 20]), np.r_[np.arange(30) < 6, np.arange(20) < 1]
    one = 2 * quad(likelihood, 0, 0.5, (7, 50), epsabs=0)[0]
    two = (
        8
        * dblquad(
            lambda a, b: likelihood(a, 6, 30) * likelihood(b, 1, 20),
            0,
            0.5,
            0,
            lambda b: b,
            epsabs=0,
        )[0]
    )
    found = with_ordered_errors(
        np.repeat([0, 2], 50), np.r_[0 * level, level], np.tile(wrong, 2), 3
    )
    assert found == pytest.approx(np.log([one, 1, two]), abs=1e-3)


def test_many_ordered_rates_agree_with_sampling_from_their_prior():
    rng = np.random.default_rng(0)
    wrong = rng.random(120) < np.linspace(0, 0.5, 120)
    rates = np.sort(rng.uniform(0, 0.5, (20_000, 120)))
    sampled = np.log(np.where(wrong, rates, 1 - rates).prod(axis=1).mean())
    assert with_ordered_errors(np.zeros(120, int), np.arange(120), wrong, 1) == pytest.approx(
        [sampled], abs=0.03
    )


def test_sure_people_give_beta_shares_and_unsure_ones_no_winner():
    sure = np.repeat([[0, -50.0], [-50, 0]], [14, 6], axis=0)
    found = group_shares(sure, np.random.default_rng(0)).iloc[0]
    truth = beta(15, 7)
    assert found.tolist()[:3] == pytest.approx([truth.mean(), *truth.interval(0.95)], abs=0.015)
    unequal = quad(lambda share: share**14 * (1 - share) ** 6, 0, 1)[0]
    equal = 0.5**20 / (0.5**20 + unequal)
    assert chance_of_equal_shares(sure) == pytest.approx(equal)
    assert found["protected_exceedance"] == pytest.approx(
        (1 - equal) * truth.sf(0.5) + equal / 2, abs=0.01
    )
    unsure = group_shares(np.zeros((20, 2)), np.random.default_rng(0))
    assert unsure["protected_exceedance"].tolist() == pytest.approx([0.5, 0.5], abs=0.05)


def test_each_chooser_is_named_however_the_table_is_laid_out():
    table = choosers(RULES)
    people = movierev.strategies(table, **QUICK).people
    assert people["strategy"].tolist() == people["participant"].tolist() == list(RULES)
    assert people["error_rate"].tolist() == pytest.approx([0.05] * 3, abs=0.035)

    turned = table.iloc[::-1, ::-1].assign(p_A=-table["p_A"], p_B=-table["p_B"])
    again = movierev.strategies(
        turned, validities="p=90%,q=.8,r=.7,s=.6", lower_is_better="p", simulations=10
    )
    pd.testing.assert_frame_equal(again.people[::-1].reset_index(drop=True), people)


def test_a_design_simulates_the_strategies_that_are_then_found():
    table = movierev.design(6, simulate=list(RULES), validities=VALIDITIES, noise=0)
    people = movierev.strategies(table, **QUICK).people
    found = people["strategy"].str.removesuffix("_probabilistic")
    assert found.tolist() == people["simulated_by"].tolist() == [*RULES] * 2


def test_a_reversed_coding_is_called_out():
    table = choosers(RULES, repeats=1).replace({"choice": {"A": "x", "B": "y"}})
    assert movierev.strategies(table, first="x", **QUICK).against_cues == []
    assert "3 of them mostly choose against" in " ".join(
        repr(movierev.strategies(table, first="y", **QUICK)).split()
    )


def test_a_condition_that_changes_within_people_splits_them_only_when_named():
    table = choosers(RULES, repeats=1).assign(condition=["all", "hard"] * 120)
    assert len(movierev.strategies(table, **QUICK).people) == 3
    split = movierev.strategies(table, condition="condition", **QUICK)
    assert len(split.people) == 6
    assert set(split.group["condition"]) == {"'all'", "hard"}


def test_guessers_seldom_get_a_strategy():
    table = choosers(dict.fromkeys(range(400), np.zeros(len(PATTERNS))), repeats=2)
    labels = movierev.strategies(table, **QUICK).people["strategy"]
    assert (~labels.isin(["guessing", "unclassified"])).mean() <= 0.02


def test_strategies_that_the_stimuli_cannot_tell_apart_are_not_chosen_between():
    agree = np.sign(RULES["weighted_additive"]) == np.sign(RULES["equal_weights"])
    table = choosers({"one": RULES["equal_weights"][agree]}, patterns=PATTERNS[agree])
    result = movierev.strategies(table, **QUICK)
    assert result.alike == [("weighted_additive", "equal_weights")]
    assert result.people.loc[0, "strategy"] == "unclassified"
    assert result.people.loc[0, "likeliest"] == "weighted_additive = equal_weights"
    assert "cannot tell Weighted additive from Equal weights" in " ".join(repr(result).split())


def test_conditions_get_their_own_shares_and_a_page(tmp_path):
    table = choosers({n: RULES["take_the_best" if n < 8 else "equal_weights"] for n in range(16)})
    table["group"] = np.where(table["participant"] < 8, "<fast>", "slow")
    result = movierev.strategies(table, condition="group", **QUICK)
    winners = result.group.query("protected_exceedance > 0.9")
    assert winners[["condition", "strategy"]].to_numpy().tolist() == [
        ["<fast>", "take_the_best"],
        ["slow", "equal_weights"],
    ]
    assert set(movierev.write_page(result, tmp_path / "page.html").figures) == {"shares"}
    assert "<fast>" not in (tmp_path / "page.html").read_text()


def test_a_plain_function_is_a_strategy_and_is_repeated_only_when_told_to(
    cli, tmp_path, monkeypatch
):
    monkeypatch.chdir(tmp_path)
    (tmp_path / "my_rules.py").write_text(
        "def last(differences, validities): return differences[3]"
    )
    choosers({"one": PATTERNS[:, 3]}).to_csv("trials.csv", index=False)
    options = "--validities .9,.8,.7,.6 --add my_rules:last --simulations 10 --format csv"
    assert "one,my_rules:last," in cli("strategies", "trials.csv", *options.split()).stdout
    assert "my_rules:last" in cli("repeat", 1, status=1).stderr
    assert "The numbers are those of run 1." in cli("repeat", 1, "--run-code").stderr


@pytest.mark.parametrize(
    ("options", "cause"),
    [
        ({}, "--validities, in this order: p, q, r, s"),
        ({"validities": ".9,.8"}, "2 validities for 4 cues"),
        ({"validities": ".9,.8,.7,.3"}, "--lower-is-better"),
        ({"validities": "1,.8,.7,.6"}, "Give .99"),
        ({"validities": "p=.9,q=.8,r=.7,t=.6"}, "--validities has none for s"),
        (QUICK | {"add": {"mine": lambda differences, _: differences[0] > 0}}, "one number"),
        (QUICK | {"add": {"other": sum}}, "name other is taken"),
    ],
)
def test_bad_input_names_its_cause(options, cause):
    with pytest.raises(MovierevError, match=cause):
        movierev.strategies(choosers(RULES, repeats=1), **options)


@pytest.mark.parametrize(
    "given", [dict(enumerate(VALIDITIES)).values(), iter(VALIDITIES), "[0.9, 0.8, 0.7, 0.6]"]
)
def test_validities_in_any_sequence(given):
    assert list(validities_by_cue(given, list("pqrs")).values()) == VALIDITIES


def test_unnamed_functions_get_names():
    own = own_strategies([lambda d, v: d @ v, lambda d, v: d[0]])
    assert [strategy.name for strategy in own] == ["own_1", "own_2"]


def test_one_person_is_no_population():
    page = document_of(movierev.strategies(choosers({"ann": RULES["equal_weights"]}), **QUICK))
    assert page.headline == "This person's strategy is Equal weights"
    assert "shares" not in page.tables
