import re
from itertools import combinations

import pytest
from bs4 import BeautifulSoup
from matplotlib.backends.backend_agg import FigureCanvasAgg

import movierev
from movierev.store.insertion import store
from movierev.store.stored_rows import StoredRows
from movierev.store.warehouse import Warehouse

QUICK = {
    "draws": 2,
    "replications": 2,
    "top": 16,
    "train_pairs": 20,
    "test_pairs": 5,
    "test_years": 2001,
}
HOSTILE = "<script>alert(1)</script> $x_{"


@pytest.fixture(scope="module")
def written(tmp_path_factory, document):
    folder = tmp_path_factory.mktemp("report")
    with movierev.temporary_warehouse() as home:
        film = document("table", [("tt9000001", HOSTILE, 2000, "gross_domestic", 9e8)])
        store(StoredRows.from_documents([film]), Warehouse(home))
        movierev.robustness(home=home, **QUICK)
        files = {"figures": folder / "figures", "figure_format": "pdf", "tables": folder / "tables"}
        report = movierev.write_report(
            folder / "report.html", resamples=10, home=home, **files, **QUICK
        )
    return report, folder, BeautifulSoup((folder / "report.html").read_bytes(), "lxml")


def test_the_page_is_self_contained_and_titles_stay_text(written):
    report, _, page = written
    assert len(page.select(".chart")) == len(report.page.figures) == 8
    assert all(
        re.match("data:|#", tag.get("src") or tag["href"]) for tag in page.select("[src], [href]")
    )
    assert page.select("script") == []
    assert HOSTILE in page.get_text()


def test_the_finding_comes_from_the_numbers(written):
    report, _, page = written
    opening, result = page.header.get_text(), report.evaluation
    assert f"{result.mean_accuracy.max():.1%} correct" in opening
    assert f"r = {result.tradeoff.estimates['r']:.2f}" in opening
    assert all(answer.text in opening for answer in result.answers.values())
    assert "movierev ingest films\nmovierev robustness --" in page.pre.get_text()


def test_no_tick_labels_overlap_and_no_panel_is_empty(written):
    for name, figure in written[0].page.figures.items():
        FigureCanvasAgg(figure).draw()
        for axes in [*figure.axes, *(child for main in figure.axes for child in main.child_axes)]:
            for labels in (axes.get_xticklabels(), axes.get_yticklabels()):
                boxes = [
                    label.get_window_extent().padded(-1) for label in labels if label.get_text()
                ]
                assert not any(a.overlaps(b) for a, b in combinations(boxes, 2)), name
        for axes in figure.axes:
            assert axes.has_data(), name
            for axis in (axes.xaxis, axes.yaxis):
                assert axis.get_label_text() or not axis.get_ticklabels(), name


def test_figures_and_tables_are_saved(written):
    report, folder, _ = written
    assert {path.stem for path in (folder / "figures").iterdir()} == set(report.page.figures)
    assert (folder / "figures" / "tradeoff.pdf").read_bytes().startswith(b"%PDF")
    assert len(list((folder / "tables").iterdir())) == 2 * len(report.page.tables)


@pytest.mark.parametrize("options", ["--out .", "--figure-format gif", "--out notes.txt"])
def test_a_bad_destination_is_refused_before_the_work(cli, home, tmp_path, monkeypatch, options):
    monkeypatch.chdir(tmp_path)
    (tmp_path / "notes.txt").write_text("Mine")
    cli("report", *options.split(), status=1)
    assert list(home.iterdir()) == []


def test_without_intervals_nothing_is_judged_and_another_experiments_robustness_is_left_out(
    small, few_variations
):
    quick = {"ranks": "paper", "models": "coin_flip,tallying,take_the_best,lda", "top": 16}
    movierev.robustness(draws=2, cues="budget,imdb_score", **quick)
    page = movierev.write_report(draws=0, resamples=0, **quick).page
    assert "specifications" not in page.figures
    assert [answer.answer for answer in page.answers] == ["unclear"] * 3
    assert page.headline.startswith("It is unclear")
    assert not re.search(r"\bnan\b", repr(page))


def test_coins_alone_do_not_support_the_first_hypothesis(bundled):
    models = "coin_flip,biased_coin,logistic,svm"
    page = movierev.write_report(draws=20, resamples=0, ranks="paper", models=models).page
    assert page.answers[0].answer == "unclear"
