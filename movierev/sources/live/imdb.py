"""Download IMDb's official dataset files."""

from dataclasses import replace
from email.utils import parsedate_to_datetime
from functools import partial

from movierev import limits
from movierev.errors import MovierevError
from movierev.sources.live.archive import Reply
from movierev.sources.live.failures import ShapeError
from movierev.sources.live.job import Job
from movierev.sources.live.service import Cost, Service
from movierev.sources.tables.imdb_datasets import DatasetFile, dataset_kind, read_datasets

DATASETS = Service(
    "datasets.imdbws.com",
    per_minute=10,
    advice="Download title.basics.tsv.gz and title.ratings.tsv.gz in a browser, and give their "
    "folder to `movierev ingest`.",
    largest=limits.DATASET_BYTES,
)
_PATHS = {kind: f"/title.{kind}.tsv.gz" for kind in ("basics", "ratings")}


def plan(job: Job) -> Cost:
    requests = sum(not job.client.has_archived(DATASETS, path, {}) for path in _PATHS.values())
    files = "IMDb's dataset files, about 240 MB in all"
    return Cost(requests, DATASETS.seconds_for(requests), files)


def check(job: Job) -> str:
    """The files are too large to fetch for one film."""
    _download(job, replace(DATASETS, start_only=True))
    return "Both dataset files begin with the expected columns."


def collect(job: Job) -> None:
    replies = _download(job, DATASETS)
    basics, ratings = map(_file, replies)
    job.progress("Reading IMDb's files", 0, 1)
    try:
        job.documents += read_datasets(basics, ratings, job.years, job.candidates)
    except MovierevError as error:
        raise MovierevError(f"{error} --refresh downloads them again.") from error


def _download(job: Job, service: Service) -> list[Reply]:
    return [
        job.client.get(service, path, {}, partial(_checked, kind)) for kind, path in _PATHS.items()
    ]


def _checked(kind: str, reply: Reply) -> Reply:
    if dataset_kind(reply.path) != kind:
        raise ShapeError(f"{reply.url} (status {reply.status}) is not the dataset file.")
    _file(reply)
    return reply


def _file(reply: Reply) -> DatasetFile:
    modified = reply.headers.get("last-modified")
    date = parsedate_to_datetime(modified).replace(tzinfo=None) if modified else reply.fetched_at
    return DatasetFile(reply.path, reply.url, reply.sha256, date)
