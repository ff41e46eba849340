"""Download IMDb's official dataset files."""

from email.utils import parsedate_to_datetime
from functools import partial

from movierev import limits
from movierev.errors import MovierevError
from movierev.sources.live.archive import Reply
from movierev.sources.live.client import Service
from movierev.sources.live.job import Job
from movierev.sources.tables.imdb_datasets import DatasetFile, dataset_kind, read_datasets

DATASETS = Service(
    "datasets.imdbws.com",
    per_minute=10,
    advice="Download title.basics.tsv.gz and title.ratings.tsv.gz in a browser, and give their "
    "folder to `movierev ingest`.",
    largest=limits.DATASET_BYTES,
)


def collect(job: Job) -> None:
    replies = [
        job.client.get(DATASETS, f"/title.{kind}.tsv.gz", {}, partial(_checked, kind))
        for kind in ("basics", "ratings")
    ]
    basics, ratings = map(_file, replies)
    job.progress("Reading IMDb's files", 0, 1)
    try:
        job.documents += read_datasets(basics, ratings, job.years, job.candidates)
    except MovierevError as error:
        raise MovierevError(f"{error} --refresh downloads them again.") from error


def _checked(kind: str, reply: Reply) -> Reply:
    if dataset_kind(reply.path) != kind:
        raise MovierevError(f"{reply.url} (status {reply.status}) is not the dataset file.")
    _file(reply)
    return reply


def _file(reply: Reply) -> DatasetFile:
    modified = reply.headers.get("last-modified")
    date = parsedate_to_datetime(modified).replace(tzinfo=None) if modified else reply.fetched_at
    return DatasetFile(reply.path, reply.url, reply.sha256, date)
