"""A document as one self-contained page, or as a summary within another page."""

import base64
from importlib.metadata import version

from movierev.report.document import Chart, Document, Facts, Level, Paragraph
from movierev.report.render.images import as_image


def as_html(document: Document) -> str:
    return from_template("page.html", page=document)


def as_html_summary(document: Document) -> str:
    """What the terminal shows, as a fragment with no styles that reach beyond it."""
    return from_template("summary.html", page=document, level=Level.SUMMARY)


def from_template(name: str, **fields: object) -> str:
    import jinja2

    environment = jinja2.Environment(
        loader=jinja2.PackageLoader(__package__, "."), autoescape=True, trim_blocks=True
    )
    environment.filters["svg"] = lambda figure: base64.b64encode(as_image(figure, "svg")).decode()
    environment.tests["paragraph"] = lambda block: isinstance(block, Paragraph)
    environment.tests["chart"] = lambda block: isinstance(block, Chart)
    environment.tests["facts"] = lambda block: isinstance(block, Facts)
    return environment.get_template(name).render(**fields, version=version("movierev"))
