"""Which module presents each kind of result."""

from html import escape
from importlib import import_module
from types import ModuleType
from typing import TYPE_CHECKING, Any

from movierev.errors import MovierevError

if TYPE_CHECKING:
    from movierev.report.export import Location
    from movierev.report.page import Page

# Each module has `as_text`, `as_json` and `main_table`, and some have `as_page`.
_MODULES = {
    "Choices": "choices_text",
    "Comparison": "comparison_text",
    "Evaluation": "evaluation_text",
    "Recovery": "flexibility_text",
    "Robustness": "robustness_text",
}


def printer_of(result: Any) -> ModuleType:
    return import_module(f"movierev.report.{_MODULES[type(result).__name__]}")


def summary_text(result: Any) -> str:
    return str(printer_of(result).as_text(result))


def summary_html(result: Any) -> str:
    return f"<pre>{escape(summary_text(result))}</pre>"


def write_page(
    result: Any,
    out: "Location" = None,
    *,
    figures: "Location" = None,
    figure_format: str = "svg",
    tables: "Location" = None,
) -> "Page":
    """The report on a result of `compare` or `choices`, with the keywords of `write_report`."""
    from movierev.report.export import Destination

    if type(result).__name__ not in ("Choices", "Comparison"):
        raise MovierevError(
            "write_page takes a result of compare or choices. For films, call write_report."
        )
    destination, page = (
        Destination(out, figures, figure_format, tables),
        printer_of(result).as_page(result),
    )
    destination.write(page)
    return page
