"""Each model against its nearest scikit-learn counterpart: one fit, and 1,000 predictions."""

import multiprocessing
import os
import resource
import sys
import time
import warnings
from itertools import product
from pathlib import Path

import numpy as np
from sklearn.base import clone
from sklearn.discriminant_analysis import LinearDiscriminantAnalysis
from sklearn.dummy import DummyClassifier
from sklearn.ensemble import RandomForestClassifier
from sklearn.linear_model import LinearRegression, LogisticRegression
from sklearn.model_selection import GridSearchCV
from sklearn.naive_bayes import GaussianNB
from sklearn.neighbors import KNeighborsClassifier
from sklearn.neural_network import MLPClassifier
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import StandardScaler
from sklearn.svm import SVC
from sklearn.tree import DecisionTreeClassifier
from threadpoolctl import threadpool_limits

from movierev.models import MODELS, compile_models, get_model

SIZES = list(product((100, 10_000, 100_000), (4, 30)))


def scaled(classifier):
    return make_pipeline(StandardScaler(), classifier)


def network(units):
    return MLPClassifier((units,), activation="tanh", solver="lbfgs", random_state=0)


COUNTERPARTS = {
    "biased_coin": DummyClassifier(strategy="stratified"),
    "response_bias": DummyClassifier(),
    "nearest_neighbour": scaled(KNeighborsClassifier(1)),
    "classification_tree": DecisionTreeClassifier(min_samples_split=10),
    "lda": LinearDiscriminantAnalysis(),
    "logistic": scaled(LogisticRegression(C=np.inf)),
    "naive_bayes": GaussianNB(),
    "svm": scaled(SVC(kernel="linear", class_weight="balanced")),
    "random_forest": RandomForestClassifier(),
    "linear_regression": LinearRegression(),
    # scikit-learn has no Levenberg-Marquardt, so these three are only near relatives.
    "cascade_network": scaled(network(5)),
    "pattern_network": scaled(network(10)),
    "feed_forward_network": scaled(GridSearchCV(network(1), {"hidden_layer_sizes": [1, 2, 5, 10]})),
}


def _measure(classifier, pairs, cues, sender):
    rng = np.random.default_rng([pairs, cues])
    differences = rng.normal(size=(pairs + 1000, cues)) + 0.5 * rng.normal(size=(pairs + 1000, 1))
    wins = (differences @ rng.normal(size=cues) + np.sqrt(cues) * rng.normal(size=pairs + 1000))[
        :pairs
    ] > 0
    warnings.simplefilter("ignore")
    times = []
    with threadpool_limits(1):
        while len(times) < 20 and sum(times) < 0.5:
            fresh, start = clone(classifier), time.perf_counter()
            fresh.fit(differences[:pairs], wins).predict(differences[pairs:])
            times.append(time.perf_counter() - start)
    peak = resource.getrusage(resource.RUSAGE_SELF).ru_maxrss
    sender.send((min(times), peak / (2**20 if sys.platform == "darwin" else 2**10)))


def measured(classifier, pairs, cues, patience=None):
    """Seconds and peak megabytes, in a process of its own; None if it outlasts `patience`."""
    receiver, sender = multiprocessing.Pipe(duplex=False)
    process = multiprocessing.get_context("fork").Process(
        target=_measure, args=(classifier, pairs, cues, sender)
    )
    process.start()
    sender.close()
    result = receiver.recv() if receiver.poll(patience) else None
    process.kill()
    process.join()
    return result


def against_scikit_learn(folder: Path) -> None:
    """A counterpart is stopped once it has clearly lost, since some would take hours."""
    ours = [model for model in MODELS.values() if not model.fingerprint]
    if names := os.environ.get("MODELS"):
        ours = [MODELS[name] for name in names.split(",")]
    compile_models(ours)
    print("Seconds (times faster than scikit-learn) at pairs x cues, and peak memory")
    print(f"{'':22}" + "".join(f"{f'{pairs:,} x {cues}':>17}" for pairs, cues in SIZES))
    for name in (model.name for model in ours):
        cells, memory = [], 0.0
        for pairs, cues in SIZES:
            seconds, megabytes = measured(get_model(name, random_state=0), pairs, cues)
            memory, ratio = max(memory, megabytes), ""
            if name in COUNTERPARTS:
                patience = 1.5 * seconds + 3
                theirs = measured(COUNTERPARTS[name], pairs, cues, patience)
                ratio = (
                    f" ({theirs[0] / seconds:.1f})"
                    if theirs
                    else f" (>{(patience - 1) / seconds:.1f})"
                )
            cells.append(f"{seconds:.2g}{ratio}")
        print(
            f"{name:22}" + "".join(f"{cell:>17}" for cell in cells) + f"{memory:6.0f} MB",
            flush=True,
        )
