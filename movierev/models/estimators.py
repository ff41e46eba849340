"""The models as scikit-learn classifiers, over the same array code that the simulations call."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import TYPE_CHECKING, Any, ClassVar, Self

import numpy as np
from numpy.random import Generator, RandomState
from numpy.typing import ArrayLike, NDArray
from sklearn.base import BaseEstimator, ClassifierMixin
from sklearn.utils import Tags
from sklearn.utils.multiclass import check_classification_targets
from sklearn.utils.validation import check_is_fitted, validate_data

from movierev.errors import MovierevError
from movierev.models.base import Floats, SettingError
from movierev.models.scoring import as_differences, choice_probability, explain, sample_choices
from movierev.models.zoo import MODELS
from movierev.seeds import random_stream

if TYPE_CHECKING:
    import pandas as pd

CLASSIFIERS: dict[str, type["ChoiceClassifier"]] = {}


@dataclass(eq=False, repr=False, kw_only=True)
class ChoiceClassifier(ClassifierMixin, BaseEstimator):
    """A model of paired comparison. A row of X is the first item's cues minus the second's.

    The later of the two labels in sort order (1, True) means that the first item wins. After
    `fit`, `learned_` holds what the model learned. A subclass names its model and declares that
    model's settings as fields, which become the parameters of its constructor.
    """

    model_name: ClassVar[str]
    poor_score: ClassVar[bool] = False
    random_state: int | Generator | RandomState | None = None

    def __init_subclass__(cls, model: str | None = None, **kwargs: Any) -> None:
        super().__init_subclass__(**kwargs)
        if model is not None:
            cls.model_name = model
            CLASSIFIERS[model] = cls

    def fit(self, X: ArrayLike, y: ArrayLike) -> Self:
        """Learn from cue differences and who won."""
        differences, labels = validate_data(self, X, y, dtype=np.float64, order="C")
        self.classes_ = _two_choices(labels)
        cases = as_differences(differences), labels == self.classes_[-1]
        self.learned_ = MODELS[self.model_name].fit(*cases, self._rng("fit"), **self.settings())
        return self

    def settings(self) -> dict[str, Any]:
        """The parameters of the model itself: all but `random_state`."""
        return {name: value for name, value in self.get_params().items() if name != "random_state"}

    def predict_proba(self, X: ArrayLike) -> Floats:
        """The model's probability of each of `classes_`."""
        first = self._probability(X)
        if len(self.classes_) == 1:
            return np.ones((len(first), 1))
        return np.column_stack([1 - first, first])

    def choice_probability(self, X: ArrayLike) -> Floats:
        """How likely `predict` is to choose the first item: 0.5 where the model guesses."""
        return choice_probability(MODELS[self.model_name], self._probability(X))

    def predict(self, X: ArrayLike) -> NDArray[Any]:
        """The model's choices. Draws and guesses come from `random_state`."""
        first = sample_choices(self.choice_probability(X), self._rng("predict"))
        return self.classes_[first.astype(int) * (len(self.classes_) - 1)]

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
        tags.classifier_tags.poor_score = self.poor_score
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


def _two_choices(labels: NDArray[Any]) -> NDArray[Any]:
    """The sorted labels, with the missing one supplied where the coding makes it plain."""
    classes = np.unique(labels)
    if len(classes) > 2 or labels.dtype.kind not in "biuU":
        check_classification_targets(labels)
    if len(classes) > 2:
        raise ValueError(
            f"Only binary classification is supported. y has {len(classes)} labels, "
            "but a pair has two possible choices."
        )
    if len(classes) == 1 and labels.dtype.kind in "biuf" and classes[0] in (-1, 0, 1):
        return np.array([-1 if classes[0] == -1 else 0, 1], dtype=labels.dtype)
    return classes


class CoinFlipClassifier(ChoiceClassifier, model="coin_flip"):
    """Chooses either item with probability one half."""

    poor_score = True


class RandomCueClassifier(ChoiceClassifier, model="random_cue"):
    """Draws a cue for each pair and chooses the item with the higher value."""

    poor_score = True


class TallyingClassifier(ChoiceClassifier, model="tallying"):
    """Sums the differences, each divided by its training root mean square."""

    poor_score = True


class MinimalistClassifier(ChoiceClassifier, model="minimalist"):
    """Asks the cues in random order, in their learned directions."""

    poor_score = True


class BiasedCoinClassifier(ChoiceClassifier, model="biased_coin"):
    """Draws with the training share of wins."""

    poor_score = True


class ResponseBiasClassifier(ChoiceClassifier, model="response_bias"):
    """Always gives the training majority."""

    poor_score = True


@dataclass(eq=False, repr=False, kw_only=True)
class ContextModelClassifier(ChoiceClassifier, model="context_model"):
    """Compares summed similarity, exp(-sensitivity * distance), to wins and to losses."""

    sensitivity: float = 1.0


class TakeTheBestClassifier(ChoiceClassifier, model="take_the_best"):
    """Asks the cues in order of validity; the first that differs decides."""


class NearestNeighbourClassifier(ChoiceClassifier, model="nearest_neighbour"):
    """Repeats the outcome of the most similar training pair."""


@dataclass(eq=False, repr=False, kw_only=True)
class ClassificationTreeClassifier(ChoiceClassifier, model="classification_tree"):
    """A Gini tree that splits nodes of `min_split` pairs or more."""

    min_split: int = 10


class LDAClassifier(ChoiceClassifier, model="lda"):
    """Linear discriminant analysis with pooled covariance and equal priors."""


class LogisticClassifier(ChoiceClassifier, model="logistic"):
    """Logistic regression with an intercept and no penalty."""


@dataclass(eq=False, repr=False, kw_only=True)
class CascadeNetworkClassifier(ChoiceClassifier, model="cascade_network"):
    """A tanh layer beside direct weights from the inputs to a linear output."""

    units: int = 5
    held_out: float = 0.15
    patience: int = 6
    max_rounds: int = 1000


@dataclass(eq=False, repr=False, kw_only=True)
class MARSClassifier(ChoiceClassifier, model="mars"):
    """Additive regression splines, pruned by generalised cross-validation."""

    max_terms: int = 21
    penalty: float = 2.0
    min_span: int | None = None
    end_span: int | None = None


class NaiveBayesClassifier(ChoiceClassifier, model="naive_bayes"):
    """Gaussian naive Bayes."""


@dataclass(eq=False, repr=False, kw_only=True)
class GRNNClassifier(ChoiceClassifier, model="grnn"):
    """A generalised regression network: a kernel average with weight 2^-(distance / spread)^2."""

    spread: float = 1.0


@dataclass(eq=False, repr=False, kw_only=True)
class PolynomialLogisticClassifier(ChoiceClassifier, model="polynomial_logistic"):
    """Logistic regression on each cue's powers, with the degree chosen by AIC."""

    max_degree: int = 3


@dataclass(eq=False, repr=False, kw_only=True)
class PatternNetworkClassifier(ChoiceClassifier, model="pattern_network"):
    """A tanh layer and a tanh output."""

    units: int = 10
    held_out: float = 0.15
    patience: int = 6
    max_rounds: int = 1000


@dataclass(eq=False, repr=False, kw_only=True)
class SVMClassifier(ChoiceClassifier, model="svm"):
    """A linear support vector machine with balanced classes."""

    C: float = 1.0


@dataclass(eq=False, repr=False, kw_only=True)
class RandomForestClassifier(ChoiceClassifier, model="random_forest"):
    """The majority of Gini trees grown on bootstrap samples."""

    trees: int = 100
    cues_per_split: int | None = None
    min_split: int = 2


@dataclass(eq=False, repr=False, kw_only=True)
class FeedForwardNetworkClassifier(ChoiceClassifier, model="feed_forward_network"):
    """A tanh layer whose size is chosen by cross-validation, and a linear output."""

    sizes: Sequence[int] = (1, 2, 5, 10)
    folds: int = 5
    held_out: float = 0.15
    patience: int = 6
    max_rounds: int = 1000


class UnitWeightsClassifier(ChoiceClassifier, model="unit_weights"):
    """Counts the cues that favour each item, in their learned directions."""

    poor_score = True


class ValidityWeightsClassifier(ChoiceClassifier, model="validity_weights"):
    """Adds up the validities of the cues that favour each item."""


class GreedyTakeTheBestClassifier(ChoiceClassifier, model="greedy_take_the_best"):
    """Take The Best, with each cue judged on the pairs that the earlier ones leave undecided."""


class SingleCueClassifier(ChoiceClassifier, model="single_cue"):
    """Asks the most valid cue, and guesses if it does not differ."""


class LinearRegressionClassifier(ChoiceClassifier, model="linear_regression"):
    """Least squares of +1 or -1 on the differences, since `fit` sees no criterion."""


@dataclass(eq=False, repr=False, kw_only=True)
class FastAndFrugalTreeClassifier(ChoiceClassifier, model="fast_and_frugal_tree"):
    """Up to `depth` questions, each of which can end the search."""

    depth: int = 4


@dataclass(eq=False, repr=False, kw_only=True)
class GradientBoostingClassifier(ChoiceClassifier, model="gradient_boosting"):
    """scikit-learn's gradient boosting."""

    rounds: int = 100
    learning_rate: float = 0.1
    depth: int = 3


@dataclass(eq=False, repr=False, kw_only=True)
class GaussianProcessClassifier(ChoiceClassifier, model="gaussian_process"):
    """scikit-learn's Gaussian process, with a radial kernel on scaled cues."""

    length_scale: float | None = None
    max_pairs: int = 1000
