"""Table 1 of the paper, as printed. For comparison only: no model reads it.

Schulz, E., Speekenbrink, M., & Shanks, D. R. (2014). Predict choice: A comparison of 21
mathematical models. Proceedings of the Annual Meeting of the Cognitive Science Society, 36.
https://escholarship.org/uc/item/23f5053p
"""

from typing import NamedTuple


class PaperFlexibility(NamedTuple):
    """A model's mean recovery accuracy (0 to 1) and rank score in the paper."""

    accuracy: float
    rank_score: float


PAPER_TABLE_1: dict[str, PaperFlexibility] = {
    "coin_flip": PaperFlexibility(0.500, 0.00),
    "random_cue": PaperFlexibility(0.592, 0.05),
    "tallying": PaperFlexibility(0.705, 0.10),
    "minimalist": PaperFlexibility(0.719, 0.15),
    "biased_coin": PaperFlexibility(0.734, 0.20),
    "response_bias": PaperFlexibility(0.738, 0.25),
    "context_model": PaperFlexibility(0.741, 0.30),
    "take_the_best": PaperFlexibility(0.759, 0.35),
    "nearest_neighbour": PaperFlexibility(0.767, 0.40),
    "classification_tree": PaperFlexibility(0.787, 0.45),
    "lda": PaperFlexibility(0.822, 0.50),
    "logistic": PaperFlexibility(0.827, 0.55),
    "cascade_network": PaperFlexibility(0.829, 0.60),
    "mars": PaperFlexibility(0.839, 0.65),
    "naive_bayes": PaperFlexibility(0.844, 0.70),
    "grnn": PaperFlexibility(0.852, 0.75),
    "polynomial_logistic": PaperFlexibility(0.858, 0.80),
    "pattern_network": PaperFlexibility(0.859, 0.85),
    "svm": PaperFlexibility(0.868, 0.90),
    "random_forest": PaperFlexibility(0.872, 0.95),
    "feed_forward_network": PaperFlexibility(0.892, 1.00),
}

PAPER_MODELS: tuple[str, ...] = tuple(PAPER_TABLE_1)
"""The paper's 21 models, from its least flexible to its most."""
