"""Figures printed in Schulz, Speekenbrink and Shanks (2014), for comparison only."""

# Its Tables 2 and 3. The keys are the columns of `Tradeoff.statistics`.
EXPERIMENT_1 = {
    "r": 0.53,
    "aic_linear": 7392.9,
    "aic_quadratic": 7367.2,
    "aic_cubic": 7351.2,
    "aic_quartic": 7352.7,
    "b0": -0.04,
    "b1": 0.71,
    "b2": -0.59,
    "b3": -1.88,
    "se0": 0.01,
    "se1": 0.08,
    "se2": 0.11,
    "se3": 0.44,
    "peak": 0.77,
}

# Its Tables 4 and 5.
EXPERIMENT_2 = {
    "r": 0.71,
    "aic_linear": 918.4,
    "aic_quadratic": 920.4,
    "aic_cubic": 914.4,
    "aic_cubic_without_quadratic": 912.4,
    "b0": -0.49,
    "b1": 0.9,
    "b3": -3.3,
    "se0": 0.05,
    "se1": 0.21,
    "se3": 0.31,
    "peak": 0.80,
}
