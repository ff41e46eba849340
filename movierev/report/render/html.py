"""A document as one self-contained page, or as a summary within another page."""

from importlib.metadata import version

from movierev.report.charts.style import Drawing
from movierev.report.document import Chart, Document, Facts, Level, Paragraph, Table
from movierev.report.render.images import as_element

# In characters, on A4.
_PRINTED_WIDTH, _WORDS_WIDTH = 94, 15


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
    environment.filters.update(images=_images, numbers=_numbers, printed_parts=_printed_parts)
    environment.tests["paragraph"] = lambda block: isinstance(block, Paragraph)
    environment.tests["chart"] = lambda block: isinstance(block, Chart)
    environment.tests["facts"] = lambda block: isinstance(block, Facts)
    return environment.get_template(name).render(**fields, version=version("movierev"))


def _images(chart: Chart) -> dict[str, str]:
    """Its SVG elements, by the class that says at which widths each is shown."""
    if isinstance(chart.draw, Drawing) and chart.draw.narrows:
        figures = {"wide": chart.figure, "narrow": chart.draw(narrow=True)}
    else:
        figures = {"scrolls": chart.figure}
    return {form: as_element(figure, chart.name + form) for form, figure in figures.items()}


def _numbers(chart: Chart) -> Table | None:
    if isinstance(chart.draw, Drawing) and chart.draw.numbers:
        return Table(chart.name, chart.draw.numbers(), "")
    return None


def _printed_parts(table: Table) -> list[list[int]]:
    """Paper cannot scroll, so a wide table is printed in parts that each repeat its words."""
    words = list(range(table.text_columns))
    parts, used = [words.copy()], 0
    for place, (heading, cells) in list(enumerate(table.cells.items()))[len(words) :]:
        width = 2 + max(map(len, [*str(heading).split(), *map(str, cells)]), default=0)
        if used and used + width > _PRINTED_WIDTH - _WORDS_WIDTH * len(words):
            parts.append(words.copy())
            used = 0
        parts[-1].append(place)
        used += width
    return parts
