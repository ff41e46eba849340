"""From what a user names or passes to models and classifiers."""

from collections.abc import Iterable, Mapping
from dataclasses import replace
from functools import partial
from typing import TYPE_CHECKING, Any

from movierev.errors import MovierevError, unknown_name
from movierev.models import (
    user_classifiers,
)
from movierev.models.base import Model
from movierev.models.paper import PAPER_MODELS
from movierev.models.zoo import MODELS
from movierev.names import split_names

if TYPE_CHECKING:
    from movierev.models.estimators import ChoiceClassifier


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
