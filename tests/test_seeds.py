import os
import subprocess
import sys

import numpy as np

from movierev.seeds import random_stream


def test_every_argument_and_its_boundaries_matter():
    keys = [(0,), (1,), (-1,), (0, 1), (0, "1"), (0, "ab"), (0, "a", "b"), (0, "b", "a"), (2**70,)]
    assert len({random_stream(*key).random() for key in keys}) == len(keys)


def test_numpy_labels_give_the_same_stream_as_plain_ones():
    plain = random_stream(3, "lda", 7).random()
    assert random_stream(np.int64(3), np.str_("lda"), np.int32(7)).random() == plain


def test_another_process_gets_the_same_stream():
    code = "from movierev.seeds import random_stream; print(random_stream(3, 'lda', 7).random())"
    env = os.environ | {"PYTHONHASHSEED": "12345"}
    printed = subprocess.check_output([sys.executable, "-c", code], env=env)
    assert float(printed) == random_stream(3, "lda", 7).random()
