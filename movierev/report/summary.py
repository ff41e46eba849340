"""A result as a terminal or a notebook shows it."""

from movierev.report.document import Level
from movierev.report.render.html import as_html_summary
from movierev.report.render.terminal import as_text
from movierev.report.views import document_of
from movierev.results import Result


def summary_text(result: Result, details: bool = False) -> str:
    return as_text(document_of(result), Level.DETAILS if details else Level.SUMMARY)


def summary_html(result: Result) -> str:
    return as_html_summary(document_of(result))
