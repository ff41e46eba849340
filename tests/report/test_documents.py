"""One document a result, which every renderer prints alike."""

import shutil
import subprocess
import sys
from dataclasses import dataclass

import numpy as np
import pandas as pd
import pytest
from bs4 import BeautifulSoup

import movierev
from movierev.report.destination import CERTAIN_FILES
from movierev.report.document import Chart, Document, Level, Paragraph, Section, Table
from movierev.report.render.html import as_html
from movierev.report.render.latex import as_latex
from movierev.report.render.markdown import as_markdown
from movierev.report.render.terminal import as_text
from movierev.report.views import document_of, json_of
from movierev.studies.accuracy import AccuracyResult

MODELS = "coin_flip,tallying,take_the_best,lda"
CUES = ["[Q1] price", "*age <5 & 10% $x_{", "red\x1b[31m\x07"]


@pytest.fixture(scope="module")
def results():
    items = pd.DataFrame(np.random.default_rng(0).random((12, 4)), columns=["score\x1b[2J", *CUES])
    trials = movierev.design(2, simulate="tallying")
    with movierev.temporary_warehouse("small") as home:
        quick = {"models": MODELS, "home": home, "jobs": 1}
        films = quick | {"ranks": "paper", "top": 16, "train_pairs": 20, "test_pairs": 5}
        return {
            "compare": movierev.compare(items, items.columns[0], repeats=2, ranks="none", **quick),
            "choices": movierev.choices(trials, ranks="none", **quick),
            "strategies": movierev.strategies(
                trials, validities=".9,.8,.7,.6", simulations=10, home=home
            ),
            "evaluate": movierev.evaluate(draws=0, **films),
            "flexibility": movierev.measure_flexibility(replications=2, **quick),
        }


@pytest.mark.parametrize("study", ["compare", "choices", "evaluate", "flexibility"])
def test_the_terminal_the_notebook_and_the_json_agree(results, study):
    result = results[study]
    document, text = document_of(result), repr(result)
    assert max(map(len, text.splitlines())) <= 80
    closing = [
        *document.finding_at(Level.SUMMARY),
        *(f"{one.question} {one.answer.upper()} {one.text}" for one in document.answers),
    ]
    assert " ".join(text.split()).endswith(" ".join(closing))
    fragment = BeautifulSoup(result._repr_html_(), "lxml")
    for sentence in (*document.finding_at(Level.SUMMARY), *(it.text for it in document.answers)):
        assert sentence in fragment.text
        assert sentence in json_of(result).get("finding", sentence)
    if study != "flexibility":
        assert {
            key: (it["answer"], it["text"]) for key, it in json_of(result)["answers"].items()
        } == {key: (it.answer, it.text) for key, it in result.answers.items()}
    assert fragment.select("style, img") == []
    assert {cell.text for cell in fragment.select("td[style$=right]")} <= {
        str(cell) for table in document.tables.values() for cell in table.to_numpy().ravel()
    }
    assert len(repr(document)) < 2000


@pytest.mark.parametrize("study", CERTAIN_FILES)
def test_the_files_checked_before_a_study_are_ones_that_its_barest_run_gives(results, study):
    blocks = document_of(results[study]).blocks()
    for kind, certain in zip((Chart, Table), CERTAIN_FILES[study], strict=True):
        assert set(certain) <= {block.name for block in blocks if isinstance(block, kind)}


def test_each_level_adds_to_the_one_before_and_the_terminal_builds_no_more():
    cells = pd.DataFrame({"name": ["one", "two"], "wide": ["cell", "cell"]})
    blocks = [
        Table("", cells, "", detail_columns=["wide"], summary_rows=1),
        *(Paragraph(level.name, level) for level in Level),
    ]
    costly = [
        Section("", pytest.fail, Level.PAGE),
        Section("", lambda: [Chart("", pytest.fail, "")]),
    ]
    document = Document("", "", [], [Section("", lambda: blocks), *costly])
    page = as_html(Document("", "", [], document.sections[:1]))
    words = ["one", "SUMMARY", "two", "cell", "DETAILS", "PAGE"]
    for text, count in ((as_text(document), 2), (as_text(document, Level.DETAILS), 5), (page, 6)):
        assert [word for word in words if word in text] == words[:count]
    assert "and 1 more" in as_text(document)


def test_no_view_imports_matplotlib():
    views = "any_accuracy_study, choices, compare, evaluate, flexibility, robustness, strategies"
    code = f"import sys, movierev.report.write; from movierev.report.views import {views}; "
    code += "print('matplotlib' in sys.modules)"
    assert subprocess.check_output([sys.executable, "-c", code], text=True) == "False\n"


def test_a_new_study_of_accuracy_needs_no_view(results, tmp_path):
    @dataclass(frozen=True, repr=False)
    class Novel(AccuracyResult):
        study = "novel"

    known = results["evaluate"]
    result = Novel(
        settings=known.settings, accuracy=known.accuracy, tradeoffs=known.tradeoffs, recovery=None
    )
    assert f"{known.mean_accuracy.max():.1%}" in repr(result)
    movierev.write_page(result, tables=tmp_path)
    assert "Take The Best" in (tmp_path / "accuracy.md").read_text()


def test_write_page_takes_any_result_and_nothing_else(results, tmp_path):
    page = movierev.write_page(results["flexibility"], tmp_path / "page.html")
    assert list(page.figures) == ["recovery"]
    with pytest.raises(movierev.MovierevError, match="not a DataFrame"):
        movierev.write_page(pd.DataFrame(), tmp_path / "page.html")


def test_control_characters_reach_no_output(results, tmp_path):
    movierev.write_page(results["compare"], tmp_path / "page.html", tables=tmp_path)
    texts = [path.read_text(encoding="utf-8") for path in tmp_path.glob("*.*")]
    for text in (*texts, repr(results["compare"]), results["compare"]._repr_html_()):
        assert not {"\x1b", "\x07"} & set(text)
    assert r"red\x1b[31m\x07" in (tmp_path / "page.html").read_text(encoding="utf-8")


def test_exported_tables_keep_text_as_text():
    table = Table("", pd.DataFrame({"a_b|c": ["5% & \\input{x} <b>", "[Q1] --x", "*"]}), "")
    assert as_markdown(table).splitlines()[::2] == [
        r"| a\_b\|c |",
        r"| 5% \& \\input{x} \<b\> |",
        r"| \* |",
    ]
    assert as_latex(table).splitlines()[2:-2] == [
        r"a\_b\textbar{}c \\",
        r"\midrule",
        r"5\% \& \textbackslash{}input\{x\} \textless{}b\textgreater{} \\",
        r"{[}Q1{]} -{}-x \\",
        r"{*} \\",
    ]


@pytest.mark.skipif(not shutil.which("pdflatex"), reason="pdflatex is not installed")
def test_the_tables_compile(results, tmp_path):
    page = movierev.write_page(results["compare"], tables=tmp_path)
    # As in booktabs, which a small TeX lacks, each rule takes an optional width.
    rules = [
        rf"\def\{rule}{{\noalign{{\ifnum0=`}}\fi\@ifnextchar[\ruled{{\ruled[1pt]}}}}"
        for rule in ("toprule", "midrule", "bottomrule")
    ]
    lines = [
        r"\documentclass{article}\makeatletter\def\ruled[#1]{\hrule height#1\ifnum0=`{\fi}}",
        *rules,
        r"\begin{document}",
        *(rf"\input{{{name}}}\par" for name in page.tables),
        r"\end{document}",
    ]
    (tmp_path / "paper.tex").write_text("\n".join(lines))
    command = ["pdflatex", "-interaction=nonstopmode", "-draftmode", "paper.tex"]
    run = subprocess.run(command, cwd=tmp_path, capture_output=True, text=True)
    assert run.returncode == 0, run.stdout
