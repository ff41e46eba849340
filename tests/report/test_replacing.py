"""Only movierev's own unedited output of the same kind is replaced."""

import hashlib
import io
import re
from xml.etree import ElementTree

import pandas as pd
import pytest
from matplotlib.figure import Figure
from PIL import Image

import movierev
from movierev import MovierevError
from movierev.report.destination import Destination
from movierev.report.document import Chart, Document, Section, Table

FILES = {
    "index.html": {"out": "index.html"},
    "paper/extra.tex": {"tables": "paper"},
    "paper/extra.md": {"tables": "paper"},
    **{
        f"paper/extra.{form}": {"figures": "paper", "figure_format": form}
        for form in ("svg", "png", "pdf")
    },
}
each_file = pytest.mark.parametrize("name", FILES)


@pytest.fixture(autouse=True)
def folder(tmp_path, monkeypatch):
    (tmp_path / "work" / "paper").mkdir(parents=True)
    monkeypatch.chdir(tmp_path / "work")
    return tmp_path / "work"


def write(size=1, study="compare", **where):
    blocks = [
        Table("extra", pd.DataFrame({"size": [size]}), ""),
        Chart("extra", lambda: Figure((size, 1)), ""),
    ]
    Destination(study, **where).write(Document("", "", [], [Section("", lambda: blocks)]))


def contents(folder):
    return {path: path.read_bytes() for path in folder.rglob("*") if path.is_file()}


@each_file
def test_a_users_file_is_kept_and_nothing_else_is_written(folder, name):
    (folder / name).write_text("Mine")
    with pytest.raises(MovierevError, match=f"{re.escape(name)} exists.*another name"):
        write(**{"out": "other.html"} | FILES[name])
    assert contents(folder) == {folder / name: b"Mine"}


@each_file
def test_our_file_is_replaced_by_its_own_command_until_it_is_edited(folder, name):
    write(**FILES[name])
    first = (folder / name).read_bytes()
    write(2, **FILES[name])
    second = (folder / name).read_bytes()
    assert second != first
    with pytest.raises(MovierevError, match="written by `movierev compare`"):
        write(study="choices", **FILES[name])
    for edited in (b" " + second, second + b"A note"):
        (folder / name).write_bytes(edited)
        with pytest.raises(MovierevError, match="was edited"):
            write(**FILES[name])
        assert (folder / name).read_bytes() == edited


def test_windows_line_endings_are_no_edit(folder):
    write(tables="paper")
    table = folder / "paper" / "extra.tex"
    table.write_bytes(table.read_bytes().replace(b"\n", b"\r\n"))
    write(2, tables="paper")
    assert "2 \\\\" in table.read_text()


def test_marked_images_are_still_images(folder):
    for form in ("svg", "png", "pdf"):
        write(figures=".", figure_format=form)
    assert ElementTree.parse("extra.svg").getroot().tag.endswith("svg")
    Image.open(io.BytesIO((folder / "extra.png").read_bytes())).verify()
    pdf = (folder / "extra.pdf").read_bytes()
    assert pdf[int(re.search(rb"startxref\n(\d+)\n%%EOF\n$", pdf)[1]) :].startswith(b"xref")


@pytest.mark.parametrize("command", ["report", "compare x.csv --criterion y", "choices x.csv"])
@pytest.mark.parametrize(
    ("option", "name"),
    [
        ("--out index.html", "index.html"),
        ("--tables paper", "paper/data.tex"),
        ("--figures paper", "paper/accuracy.svg"),
    ],
)
def test_a_refusal_comes_before_the_work(cli, folder, home, command, option, name):
    (folder / name).write_text("Mine")
    assert f"{name} exists" in cli(*command.split(), *option.split(), status=1).stderr
    assert list(home.iterdir()) == []


def test_a_page_cannot_take_the_place_of_its_own_folder():
    with pytest.raises(MovierevError, match="both need"):
        Destination("compare", out="new", tables="new")


def test_what_a_killed_run_left_is_removed(folder):
    (folder / ".index.html.movierev-123").write_text("Half")
    write(out="index.html")
    assert list(contents(folder)) == [folder / "index.html"]


def test_a_study_page_gives_way_only_to_the_same_study_with_more_people(cli, folder):
    both = ["--html", "study.html", "--out", "study.csv"]
    cli("design", "--participants", 2, *both)
    cli("design", "--participants", 3, *both)
    before = contents(folder)
    assert pd.read_csv("study.csv")["participant"].max() == 3
    for other in ("--seed 1", "--scales Price,Taste", "--participants 2"):
        refused = cli("design", *other.split(), "--html", "study.html", "--out", "b.csv", status=1)
        assert "another study" in refused.stderr
    assert "both name" in cli("design", "--out", "b", "--html", "b/c.html", status=1).stderr
    with pytest.raises(MovierevError, match="page for participants"):
        write(out="study.html")
    assert contents(folder) == before


def test_a_study_page_replaces_no_report(folder):
    write(out="index.html")
    with pytest.raises(MovierevError, match="movierev compare"):
        movierev.write_experiment(movierev.design(1), "index.html")


def test_a_report_of_the_first_release_gives_way_but_is_kept(folder):
    released = (
        "<h2>To repeat this</h2>\n<pre>movierev report --train-year 2000 --out report.html\n\n"
        "movierev repeat 1</pre>\n</main>\n<footer>Made with movierev 0.1.0, after Schulz,\n"
        "Speekenbrink and Shanks.</footer>\n</body>\n</html>"
    )
    (folder / "report.html").write_bytes(released.encode())
    with pytest.raises(MovierevError, match="movierev report"):
        write(out="report.html")
    for size in (1, 2):
        write(size, study="evaluate", out="report.html")
    assert {path.name for path in contents(folder)} == {"report.html", "report.old.html"}
    assert (folder / "report.old.html").read_text() == released


def test_a_study_page_of_the_first_release_is_known_by_its_stimuli(folder):
    table = movierev.design(1).to_csv(index=False, lineterminator="\n")
    study_id = hashlib.sha256(table.encode()).hexdigest()[:12]
    released = f'<script>\nconst study = {{"header": "participant", "id": "{study_id}"}};'
    (folder / "study.html").write_bytes(released.encode())
    with pytest.raises(MovierevError, match="another study"):
        movierev.write_experiment(movierev.design(2, seed=1), "study.html")
    movierev.write_experiment(movierev.design(2), "study.html")
    assert (folder / "study.old.html").read_text() == released
