"""The table of models, and looking them up by name."""

from collections.abc import Iterable, Mapping
from dataclasses import replace
from functools import partial
from typing import TYPE_CHECKING, Any

from movierev.errors import MovierevError, unknown_name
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
from movierev.models.paper import PAPER_MODELS
from movierev.names import split_names

if TYPE_CHECKING:
    from movierev.models.estimators import ChoiceClassifier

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


def resolve_models(entries: Iterable[Any] | Model | None = None) -> tuple[Model, ...]:
    """The models meant, in the order given and each once; None means the paper's 21.

    An entry is a model's name, "paper" for the paper's 21, a `Model`, a scikit-learn classifier,
    its import path, or a mapping from names to classifiers. Commas separate the entries of a text.
    """
    if entries is None:
        entries = PAPER_MODELS
    if isinstance(entries, str):
        entries = split_names(entries)
    if isinstance(entries, Model | Mapping) or hasattr(entries, "fit"):
        entries = [entries]
    chosen: dict[str, Model] = {}
    for entry in entries:
        for model in [] if isinstance(entry, str) and entry in chosen else _models_in(entry):
            if (
                chosen.setdefault(model.name, model) != model
                or MODELS.get(model.name, model) != model
            ):
                raise MovierevError(
                    f"Two different models are named {model.name!r}. Rename one, as in "
                    '{"mine": classifier}.'
                )
    if not chosen:
        raise MovierevError(f"No models were named. Choose from: {', '.join(MODELS)}.")
    return tuple(chosen.values())


def _models_in(entry: Any) -> list[Model]:
    if isinstance(entry, Model):
        return [entry]
    if isinstance(entry, Mapping):
        return [_from_classifier(str(name), classifier) for name, classifier in entry.items()]
    if hasattr(entry, "fit"):
        return [_from_classifier(getattr(entry, "__name__", type(entry).__name__), entry)]
    if isinstance(entry, str) and ("." in entry or ":" in entry):
        return [_from_classifier(entry, user_classifiers.imported(entry))]
    return [MODELS[name] for name in PAPER_MODELS] if entry == "paper" else [_look_up(entry)]


def _from_classifier(name: str, classifier: Any) -> Model:
    from movierev.models.estimators import CLASSIFIERS

    template = user_classifiers.unfitted(name, classifier)
    if type(template) not in CLASSIFIERS.values():
        return user_classifiers.as_model(name, template)
    # One of ours with other settings is still its array code, so that a guess still counts half.
    model, settings = MODELS[template.model_name], template.settings()
    fingerprint = f"{model.fingerprint} {model.name} {settings}"
    fit = partial(model.fit, **settings)
    return replace(model, name=name, title="", fit=fit, fingerprint=fingerprint)


def get_model(name: str, **params: Any) -> "ChoiceClassifier":
    """The named model as an unfitted scikit-learn classifier with these settings."""
    from movierev.models.estimators import CLASSIFIERS

    classifier = CLASSIFIERS[_look_up(name).name]()
    known = classifier.get_params()
    for setting in params:
        if setting not in known:
            raise unknown_name(f"{name} setting", setting, known)
    return classifier.set_params(**params)


def _look_up(name: object) -> Model:
    if not isinstance(name, str):
        raise MovierevError(f"Expected a model's name or a Model, not {name!r}.")
    if name not in MODELS:
        raise unknown_name("model", name, MODELS)
    return MODELS[name]
