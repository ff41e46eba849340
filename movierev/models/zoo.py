"""The table of models, and looking them up by name."""

from collections.abc import Iterable
from typing import TYPE_CHECKING, Any

from movierev.errors import MovierevError, unknown_name
from movierev.models import exemplars, heuristics, linear, mars, networks, trees
from movierev.models.base import Model
from movierev.models.paper import PAPER_MODELS

if TYPE_CHECKING:
    from movierev.models.estimators import ChoiceClassifier

MODELS: dict[str, Model] = {
    model.name: model
    for model in (
        Model("coin_flip", heuristics.fit_coin_flip, draws=True, ignores_cues=True),
        Model("random_cue", heuristics.fit_random_cue, draws=True),
        Model("tallying", heuristics.fit_tallying),
        Model("minimalist", heuristics.fit_minimalist, draws=True),
        Model("biased_coin", heuristics.fit_share_of_wins, draws=True, ignores_cues=True),
        Model("response_bias", heuristics.fit_share_of_wins, ignores_cues=True),
        Model("context_model", exemplars.fit_context_model, quadratic_cost=True),
        Model("take_the_best", heuristics.fit_take_the_best),
        Model("nearest_neighbour", exemplars.fit_nearest_neighbour, quadratic_cost=True),
        Model("classification_tree", trees.fit_classification_tree),
        Model("lda", linear.fit_lda),
        Model("logistic", linear.fit_logistic),
        Model("cascade_network", networks.fit_cascade_network),
        Model("mars", mars.fit_mars),
        Model("naive_bayes", linear.fit_naive_bayes),
        Model("grnn", exemplars.fit_grnn, quadratic_cost=True),
        Model("polynomial_logistic", linear.fit_polynomial_logistic),
        Model("pattern_network", networks.fit_pattern_network),
        Model("svm", linear.fit_svm),
        Model("random_forest", trees.fit_random_forest),
        Model("feed_forward_network", networks.fit_feed_forward_network),
    )
}


def resolve_models(names: Iterable[str | Model] | None = None) -> tuple[Model, ...]:
    """The named models, in the order given and each once; None means the paper's 21."""
    if isinstance(names, str | Model):
        names = [names]
    chosen: dict[str, Model] = {}
    for entry in PAPER_MODELS if names is None else names:
        model = entry if isinstance(entry, Model) else _look_up(entry)
        if chosen.setdefault(model.name, model) != model:
            raise MovierevError(f"Two different models are named {model.name!r}. Rename one.")
    if not chosen:
        raise MovierevError(f"No models were named. Choose from: {', '.join(MODELS)}.")
    return tuple(chosen.values())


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
