import gc
import hashlib
import os
import shutil
from pathlib import Path

import pytest
from filelock import FileLock
from hypothesis import settings
from typer.testing import CliRunner

import movierev
from movierev.cli import app
from movierev.sources.records import Extract, Film, Record
from movierev.store.insertion import store
from movierev.store.stored_rows import StoredRows
from movierev.store.warehouse import Warehouse, write_empty

pytest_plugins = ["tests.browser", "tests.loopback", "tests.mirror"]

SHARED = Path(__file__).parents[2] / "shared"

settings.register_profile("seeded", derandomize=True, deadline=None, database=None)
settings.load_profile("seeded")


def pytest_collection_finish():
    """Or every full garbage collection would walk through all the libraries and tests."""
    gc.freeze()


@pytest.hookimpl(wrapper=True)
def pytest_runtest_makereport(item):
    """Where the samples should be at hand, a skip would hide that a test no longer runs."""
    report = yield
    skipped = report.skipped and not hasattr(report, "wasxfail")
    if skipped and "samples" in item.fixturenames and SHARED.is_dir():
        report.outcome = "failed"
        report.longrepr = f"../shared is present, so this test must run. {report.longrepr[-1]}"
    return report


@pytest.fixture(scope="session")
def samples():
    """Real pages and tables, which belong to their owners and so lie outside the project."""
    folder = SHARED / "samples"
    if not folder.is_dir():
        pytest.skip("the real samples in ../shared/samples are absent")
    return folder


@pytest.fixture(autouse=True)
def home(tmp_path, monkeypatch):
    """An empty home, which every call in the test uses by default."""
    folder = tmp_path / "home"
    folder.mkdir()
    monkeypatch.setenv("MOVIEREV_HOME", str(folder))
    monkeypatch.setenv("MOVIEREV_CACHE", str(tmp_path / "cache"))
    # Even a test that forgets the `web` fixture can reach nothing but this machine.
    monkeypatch.setenv("MOVIEREV_MIRROR", "http://127.0.0.1:9")
    return folder


@pytest.fixture(scope="session", autouse=True)
def _one_core_by_default():
    """Whether a worker process starts would otherwise depend on how busy the machine is."""
    with pytest.MonkeyPatch.context() as patch:
        patch.setenv("LOKY_MAX_CPU_COUNT", "1")
        yield


@pytest.fixture
def workers(monkeypatch):
    """All cores are used by default, and worker processes start however short the job."""
    monkeypatch.delenv("LOKY_MAX_CPU_COUNT")
    monkeypatch.setattr("movierev.parallel.runner.WORKER_START_SECONDS", 0)


@pytest.fixture(scope="session")
def built_once(tmp_path_factory):
    """Gives the folder of that name, which `build` fills once for all of pytest's workers."""
    base = tmp_path_factory.getbasetemp()
    shared = base.parent if "PYTEST_XDIST_WORKER" in os.environ else base

    def folder(name, build):
        with FileLock(shared / f"{name}.lock"):
            if not (shared / name).exists():
                build(unfinished := tmp_path_factory.mktemp(name))
                unfinished.rename(shared / name)
        return shared / name

    return folder


@pytest.fixture(scope="session", autouse=True)
def _empty_warehouse_built_once(built_once):
    """Hundreds of tests start a warehouse, and each would build the same empty file."""

    def copy(path):
        template = built_once("empty", lambda folder: write_empty(folder / "movierev.duckdb"))
        shutil.copy(template / "movierev.duckdb", path)

    with pytest.MonkeyPatch.context() as patch:
        patch.setattr("movierev.store.warehouse.write_empty", copy)
        yield


@pytest.fixture(scope="session")
def bundled_template(built_once):
    return built_once("bundled", lambda folder: movierev.ingest(home=folder))


@pytest.fixture
def bundled(home, bundled_template):
    """The home, holding the bundled films."""
    return shutil.copytree(bundled_template, home, dirs_exist_ok=True)


@pytest.fixture(scope="session")
def small_template():
    with movierev.temporary_warehouse("small") as folder:
        yield folder


@pytest.fixture
def small(home, small_template):
    """The home, holding the top 30 films of 2000 to 2002."""
    return shutil.copytree(small_template, home, dirs_exist_ok=True)


@pytest.fixture
def few_variations(monkeypatch):
    """`robustness` tries one other size of training set, which spares a third of its work."""
    monkeypatch.setattr("movierev.studies.movies.variations.TRAINING_SIZES", (320,))


@pytest.fixture
def cli():
    def run(*arguments, status=0):
        result = CliRunner().invoke(app, [str(word) for word in arguments], catch_exceptions=False)
        assert result.exit_code == status, result.output
        return result

    return run


@pytest.fixture(scope="session")
def document():
    """Builds a document from rows of (id, title, year), or those plus the fields of a record."""

    def build(source, rows, collection=None, observed_at=None, version=1, content=None):
        records = [Record(Film(*row[:3]), *row[3:]) for row in rows]
        checksum = hashlib.sha256(repr(content or rows).encode()).hexdigest()
        return Extract(
            source, collection or source, "test", checksum, version, records, observed_at
        )

    return build


@pytest.fixture
def say(document):
    """Stores what a source says, and returns the summary."""

    def stored(*arguments, **keywords):
        return store(StoredRows.from_documents([document(*arguments, **keywords)]), Warehouse())

    return stored


@pytest.fixture(scope="session")
def rows():
    """A query's rows as tuples, with None for NULL."""
    from movierev.store.query import sql_rows

    return lambda query, **keywords: sql_rows(query, **keywords)[1]
