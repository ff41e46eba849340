import os
import re
import subprocess
import sys
from pathlib import Path

import pytest

DOCS = Path(__file__).parents[1] / "docs"


@pytest.mark.parametrize(
    ("page", "files"),
    [
        ("compare", ["films.html"]),
        ("design", ["coffee.html"]),
        ("choices", ["simulated.html", "study.html"]),
        ("strategies", ["experts.html", "strategies.html"]),
        ("snapshots", []),
    ],
)
def test_a_tutorial_runs_as_written(home, monkeypatch, page, files):
    blocks = re.findall(r"```(sh|python)\n(.*?)```", (DOCS / f"{page}.md").read_text(), re.DOTALL)
    path = f"{Path(sys.executable).parent}{os.pathsep}{os.environ['PATH']}"
    assert blocks
    monkeypatch.chdir(home)
    monkeypatch.setenv("PATH", path)
    for language, code in blocks:
        if language == "python":
            exec(code, {"__name__": "__main__"})
        else:
            result = subprocess.run(["sh", "-ec", code], capture_output=True, text=True)
            assert result.returncode == 0, result.stderr
    assert sorted(file.name for file in home.glob("*.html")) == files


PAGES = [*DOCS.parent.glob("*.md"), *DOCS.rglob("*.md")]


def prose(page):
    return re.sub(r"```.*?```", "", page.read_text(encoding="utf-8"), flags=re.DOTALL)


def anchors(page):
    """Each heading's anchor, by GitHub's rule."""
    headings = re.findall(r"^#+ (.*)", prose(page), re.MULTILINE)
    return {re.sub(r"[^\w -]", "", heading.lower()).replace(" ", "-") for heading in headings}


def test_links_between_pages_lead_somewhere():
    broken = []
    for page in PAGES:
        for link in re.findall(r"\]\((?!http)([^)]+)", prose(page)):
            file, _, anchor = link.partition("#")
            target = page.parent / (file or page.name)
            if not target.exists() or (anchor and anchor not in anchors(target)):
                broken.append(f"{page.name}: {link}")
    assert not broken


def test_no_page_holds_an_unresolved_merge():
    assert not [page.name for page in PAGES if re.search(r"^[<>]{7} ", prose(page), re.MULTILINE)]
