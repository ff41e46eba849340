from contextlib import closing
from importlib import import_module
from types import SimpleNamespace

import pytest

from movierev import MovierevError
from movierev.progress import silent
from movierev.sources.live.archive import Pass
from movierev.sources.live.client import Client
from movierev.sources.live.job import Job
from movierev.sources.records import Film
from movierev.years import end_of


@pytest.fixture
def known(web, say):
    """A warehouse that knows the server's films."""
    votes = [(film.id, film.title, film.year, "imdb_votes", film.votes) for film in web.films]
    say("imdb", votes, "known")


@pytest.fixture
def fetch(web, home):
    """Runs one source on all the server's films, without a warehouse, which is the slow part."""

    def run(source, years=(2015,), as_of=None, offline=False, top=None, **more):
        listed = [Film(film.id, film.title, film.year) for film in web.films if film.year in years]
        films = SimpleNamespace(
            unfinished=set(),
            may_change=False,
            top=lambda: [film for film in listed[:top] if film.year not in films.unfinished],
            candidates=lambda: listed,
            all=lambda: listed,
            having=lambda variable: set(),
            facebook_pages=dict,
        )
        module = import_module(f"movierev.sources.live.{source}")
        with closing(Client(Pass(home, source, offline=offline), offline=offline)) as client:
            job = Job(client, years, 100, 1000, as_of and end_of(as_of), films, silent, **more)
            cost = module.plan(job)
            module.collect(job)
        if job.failures:
            raise MovierevError("\n".join(job.failures))
        records = [record for document in job.documents for record in document.records]
        return SimpleNamespace(
            cost=cost,
            documents=job.documents,
            values=[record for record in records if record.value and not record.problem],
            set_aside=[record for record in records if record.problem],
        )

    return run
