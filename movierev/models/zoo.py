"""The table of models."""

from dataclasses import replace

from movierev.models import (
    exemplars,
    from_scikit_learn,
    frugal_tree,
    heuristics,
    linear,
    mars,
    networks,
    trees,
    user_classifiers,
)
from movierev.models.base import Model

MODELS: dict[str, Model] = {
    model.name: replace(model, fingerprint=model.fingerprint or "")
    for model in (
        Model("coin_flip", heuristics.fit_coin_flip, draws=True, ignores_cues=True),
        Model(
            "random_cue",
            heuristics.fit_random_cue,
            heuristic=True,
            assumes_directions=True,
            draws=True,
        ),
        Model(
            "tallying",
            heuristics.fit_tallying,
            heuristic=True,
            assumes_directions=True,
            explains=True,
        ),
        Model("minimalist", heuristics.fit_minimalist, heuristic=True, explains=True, draws=True),
        Model("biased_coin", heuristics.fit_share_of_wins, draws=True, ignores_cues=True),
        Model("response_bias", heuristics.fit_share_of_wins, ignores_cues=True),
        Model("context_model", exemplars.fit_context_model, quadratic_cost=True),
        Model(
            "take_the_best",
            heuristics.fit_take_the_best,
            title="Take The Best",
            heuristic=True,
            explains=True,
        ),
        Model("nearest_neighbour", exemplars.fit_nearest_neighbour, quadratic_cost=True),
        Model("classification_tree", trees.fit_classification_tree),
        Model("lda", linear.fit_lda, title="Linear discriminant analysis"),
        Model("logistic", linear.fit_logistic, title="Logistic regression"),
        Model("cascade_network", networks.fit_cascade_network),
        Model("mars", mars.fit_mars, title="MARS"),
        Model("naive_bayes", linear.fit_naive_bayes, title="Naive Bayes"),
        Model(
            "grnn", exemplars.fit_grnn, title="Generalised regression network", quadratic_cost=True
        ),
        Model(
            "polynomial_logistic",
            linear.fit_polynomial_logistic,
            title="Polynomial logistic regression",
        ),
        Model("pattern_network", networks.fit_pattern_network),
        Model("svm", linear.fit_svm, title="Support vector machine"),
        Model("random_forest", trees.fit_random_forest),
        Model(
            "feed_forward_network", networks.fit_feed_forward_network, title="Feed-forward network"
        ),
        # Outside the paper's 21.
        Model("unit_weights", heuristics.fit_unit_weights, heuristic=True, explains=True),
        Model("validity_weights", heuristics.fit_validity_weights, heuristic=True, explains=True),
        Model(
            "greedy_take_the_best",
            heuristics.fit_greedy_take_the_best,
            title="Greedy Take The Best",
            heuristic=True,
            explains=True,
        ),
        Model("single_cue", heuristics.fit_single_cue, heuristic=True, explains=True),
        Model(
            "linear_regression", heuristics.fit_linear_regression, explains=True, uses_items=True
        ),
        Model(
            "fast_and_frugal_tree",
            frugal_tree.fit_fast_and_frugal_tree,
            title="Fast-and-frugal tree",
            heuristic=True,
            explains=True,
        ),
        Model(
            "gradient_boosting",
            from_scikit_learn.fit_gradient_boosting,
            fingerprint=user_classifiers.FINGERPRINT,
        ),
        Model(
            "gaussian_process",
            from_scikit_learn.fit_gaussian_process,
            fingerprint=user_classifiers.FINGERPRINT,
        ),
    )
}
