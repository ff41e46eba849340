"""Run every model once, which leaves its compiled loops in numba's cache."""

import os
import tempfile

import movierev

if __name__ == "__main__":
    # In an empty folder, no stored result can spare the models their run.
    with tempfile.TemporaryDirectory() as folder:
        os.environ["MOVIEREV_CACHE"] = folder
        movierev.evaluate(ranks="paper", draws=0, resamples=0, jobs=1, home=folder)
