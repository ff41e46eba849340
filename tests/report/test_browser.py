"""Each kind of page, as a browser lays it out on a phone, on a desk and on paper."""

from pathlib import Path

import numpy as np
import pandas as pd
import pytest

import movierev
from movierev.report.charts.heat_map import heat_map
from movierev.report.document import Chart, Document, Section, Table
from movierev.report.render.html import as_html

LAYOUT_FAULTS = Path(__file__).with_name("layout_faults.js").read_text()
PHONE, DESK = {"width": 390, "height": 844}, {"width": 1280, "height": 800}
# The 170 mm between the margins of A4.
PAPER = {"width": 642, "height": 971}
MODELS = "coin_flip,tallying,take_the_best,lda,grnn"
FILMS = {
    "top": 16,
    "train_pairs": 20,
    "test_years": 2001,
    "test_pairs": 5,
    "draws": 2,
    "ranks": "paper",
}
MARKUP = "</svg><script>x=1</script>"


def films(**quick):
    return movierev.write_report(resamples=10, **FILMS, **quick).page


def robustness(**quick):
    return movierev.write_page(movierev.robustness(cues="budget,imdb_score", **FILMS, **quick))


def items(**quick):
    names = ["criterion_" * 9, "a cue", "人口", MARKUP]
    table = pd.DataFrame(np.random.default_rng(0).random((20, 4)), columns=names)
    return movierev.write_page(movierev.compare(table, names[0], repeats=3, ranks="paper", **quick))


def environments(**quick):
    rng, names = np.random.default_rng(0), [MARKUP, "environment_" * 7, *"abc"]
    tables = {
        name: pd.DataFrame(rng.random((size, 3 + size % 2)))
        for size, name in enumerate(names, start=16)
    }
    return movierev.write_page(movierev.compare(tables, 0, repeats=2, ranks="paper", **quick))


def people(**quick):
    trials = movierev.design(3, simulate="tallying")
    return movierev.write_page(movierev.choices(trials, ranks="paper", **quick))


def strategies(models, jobs):
    trials = movierev.design(4, simulate="tallying").assign(condition=[MARKUP, "two"] * 300)
    result = movierev.strategies(trials, validities=".9,.8,.7,.6", simulations=10, jobs=jobs)
    return movierev.write_page(result)


def flexibility(**quick):
    return movierev.write_page(movierev.measure_flexibility(replications=2, **quick))


@pytest.fixture
def show(open_page, tmp_path):
    def shown(document, **options):
        (tmp_path / "page.html").write_text(as_html(document), encoding="utf-8")
        return open_page(tmp_path / "page.html", **options)

    return shown


def faults_at(tab, viewport):
    tab.emulate_media(media="print" if viewport is PAPER else "screen")
    tab.set_viewport_size(viewport)
    return tab.evaluate(LAYOUT_FAULTS, viewport is not PAPER)


@pytest.mark.parametrize(
    "study", [films, robustness, items, environments, people, strategies, flexibility]
)
def test_every_page_can_be_read_on_a_phone_a_desk_and_paper(show, small, study):
    document = study(models=MODELS, jobs=1)
    tab = show(document)
    tab.evaluate("document.querySelectorAll('details').forEach(part => part.open = true)")
    for viewport in (PAPER, PHONE, DESK):
        assert faults_at(tab, viewport) == [], viewport
        assert tab.locator("svg:visible").count() == len(document.figures)
    assert tab.locator("script").count() == 0
    assert tab.locator(".answer").count() == len(document.answers)
    for part in tab.locator("header > p, .answer").all():
        assert part.evaluate("part => part.getBoundingClientRect().bottom") <= DESK["height"]


@pytest.fixture
def wide():
    shares = pd.DataFrame(0.5, [MARKUP, "two"], [f"day {day}" for day in range(30)])
    cells = pd.concat([shares] * 20).map("{:.1%}".format).reset_index()
    blocks = [Chart("map", heat_map(shares, "", "Day"), ""), Table("days", cells, "")]
    return Document("Title", "Headline", [], [Section("Days", lambda: blocks)])


def test_a_wide_table_keeps_its_first_column_and_is_printed_whole(show, wide):
    tab = show(wide, viewport=PHONE)
    tab.get_by_text("All 40 rows").click()
    frame = tab.locator(".scrolls:has(table):visible")
    first, last = frame.locator("th").first, frame.locator("th").last
    before = first.bounding_box()
    frame.evaluate("frame => frame.scrollLeft = frame.scrollWidth")
    assert first.bounding_box() == before
    assert last.bounding_box()["x"] < PHONE["width"]
    assert faults_at(tab, PHONE) == faults_at(tab, PAPER) == []
    assert tab.locator("td:not(.words):visible").count() == 30 * 40


def test_a_figure_is_dark_only_on_a_dark_screen_and_its_text_stays_text(show, wide):
    tab = show(wide, color_scheme="dark")
    name = tab.locator("svg text", has_text=MARKUP)

    def brightness(element, part):
        style = element.evaluate(f"element => getComputedStyle(element).{part}")
        return int(style.removeprefix("rgb(").partition(",")[0])

    assert brightness(name, "fill") > 200 > 50 > brightness(tab.locator("body"), "backgroundColor")
    tab.emulate_media(media="print")
    assert brightness(name, "fill") < 50 < 200 < brightness(tab.locator("body"), "backgroundColor")


def test_the_check_finds_small_text_in_a_figure_and_overflow(show, wide):
    tab = show(wide)
    tab.add_style_tag(content="svg { width: 20rem !important } h1 { width: 2000px }")
    assert {"small: Day", "the page overflows"} <= set(faults_at(tab, DESK))
