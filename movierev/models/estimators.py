"""The models as scikit-learn classifiers, over the same array code that the simulations call."""

import inspect
from dataclasses import dataclass, field, make_dataclass
from typing import TYPE_CHECKING, Any, ClassVar, Self

import numpy as np
from numpy.random import Generator, RandomState
from numpy.typing import ArrayLike, NDArray
from sklearn.base import BaseEstimator, ClassifierMixin
from sklearn.utils import Tags
from sklearn.utils.multiclass import check_classification_targets
from sklearn.utils.validation import check_is_fitted, validate_data

from movierev.errors import MovierevError
from movierev.models.base import Floats, Model, SettingError
from movierev.models.labels import index_of_first, two_classes
from movierev.models.scoring import as_differences, choice_probability, explain, sample_choices
from movierev.models.zoo import MODELS
from movierev.seeds import random_stream

if TYPE_CHECKING:
    import pandas as pd


@dataclass(eq=False, repr=False, kw_only=True)
class ChoiceClassifier(ClassifierMixin, BaseEstimator):
    """A model of paired comparison. A row of X is the first item's cues minus the second's.

    A label says whether the first item wins (True or False, 1 or 0) or names the winner (A or B,
    left or right, 1 or 2). After `fit`, `first_label_` is the label that means the first item,
    and `learned_` holds what the model learned. `random_state` seeds its draws and guesses.
    """

    model_name: ClassVar[str]
    random_state: int | Generator | RandomState | None = None

    def fit(self, X: ArrayLike, y: ArrayLike) -> Self:
        """Learn from cue differences and who won."""
        differences, labels = validate_data(self, X, y, dtype=np.float64, order="C")
        if labels.dtype.kind not in "biuU":
            check_classification_targets(labels)
        model = MODELS[self.model_name]
        self.classes_ = two_classes(labels)
        self.first_label_ = self.classes_[index_of_first(self.classes_, model)]
        cases = as_differences(differences), labels == self.first_label_
        self.learned_ = model.fit(*cases, self._rng("fit"), **self.settings())
        return self

    def settings(self) -> dict[str, Any]:
        """The parameters of the model itself: all but `random_state`."""
        return {name: value for name, value in self.get_params().items() if name != "random_state"}

    def predict_proba(self, X: ArrayLike) -> Floats:
        """The model's probability of each of `classes_`."""
        first = self._probability(X)
        if len(self.classes_) == 1:
            return np.ones((len(first), 1))
        return np.where(self.classes_ == self.first_label_, first[:, None], 1 - first[:, None])

    def choice_probability(self, X: ArrayLike) -> Floats:
        """How likely `predict` is to choose the first item: 0.5 where the model guesses."""
        return choice_probability(MODELS[self.model_name], self._probability(X))

    def predict(self, X: ArrayLike) -> NDArray[Any]:
        """The model's choices. Draws and guesses come from `random_state`."""
        first = sample_choices(self.choice_probability(X), self._rng("predict"))
        later = (first == 1) == (self.classes_[-1] == self.first_label_)
        return self.classes_[later * (len(self.classes_) - 1)]

    def explain(self) -> "pd.DataFrame":
        """What a heuristic has learned, one row a cue: its order, direction or weight."""
        check_is_fitted(self)
        if not MODELS[self.model_name].explains:
            raise MovierevError(f"{self.model_name} learns no rule cue by cue. See its `learned_`.")
        return explain(
            self.learned_, getattr(self, "feature_names_in_", range(self.n_features_in_))
        )

    def __sklearn_is_fitted__(self) -> bool:
        return hasattr(self, "learned_")

    def __sklearn_tags__(self) -> Tags:
        tags = super().__sklearn_tags__()
        tags.classifier_tags.multi_class = False
        model = MODELS[self.model_name]
        tags.classifier_tags.poor_score = model.heuristic or model.ignores_cues
        return tags

    def _probability(self, X: ArrayLike) -> Floats:
        check_is_fitted(self)
        differences = validate_data(self, X, reset=False, dtype=np.float64, order="C")
        probability = self.learned_.probability(as_differences(differences))
        if not np.isfinite(probability).all():
            raise ValueError(f"{self.model_name} overflowed: X is far outside the training range.")
        return probability

    def _rng(self, purpose: str) -> Generator:
        state = self.random_state
        if isinstance(state, int | np.integer):
            return random_stream(int(state), self.model_name, purpose)
        if isinstance(state, RandomState):
            return np.random.default_rng(state.randint(2**31 - 1))
        if state is None or isinstance(state, Generator):
            return np.random.default_rng(state)
        raise SettingError(
            f"random_state must be a whole number, a NumPy generator or None, not {state!r}."
        )


def _classifier_of(model: Model) -> type[ChoiceClassifier]:
    """A class whose parameters are the keyword-only arguments of the model's `fit`."""
    settings = [
        (parameter.name, parameter.annotation, field(default=parameter.default))
        for parameter in inspect.signature(model.fit).parameters.values()
        if parameter.kind is parameter.KEYWORD_ONLY
    ]
    # The shortest names, such as svm, are abbreviations.
    stem = model.name.upper() if len(model.name) <= 4 else model.name.title().replace("_", "")
    classifier = make_dataclass(
        f"{stem}Classifier",
        settings,
        bases=(ChoiceClassifier,),
        namespace={"model_name": model.name},
        eq=False,
        repr=False,
        kw_only=True,
    )
    classifier.__module__ = __name__
    about = (f"{model.title}.", inspect.getdoc(model.fit), inspect.getdoc(ChoiceClassifier))
    classifier.__doc__ = "\n\n".join(filter(None, about))
    return classifier


CLASSIFIERS = {name: _classifier_of(model) for name, model in MODELS.items()}
# pickle finds a class by its name in this module.
globals().update({classifier.__name__: classifier for classifier in CLASSIFIERS.values()})
