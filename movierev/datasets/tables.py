"""A published data set in the place of a user's file."""

from movierev.datasets.catalog import Dataset
from movierev.datasets.load import load_dataset
from movierev.tabular.columns import UserTable
from movierev.tabular.frames import frame_grid


def published_table(dataset: Dataset) -> UserTable:
    grid = frame_grid(load_dataset(dataset.name))
    return UserTable(grid, dataset.name, dataset.sha256, citation=dataset.citation)
