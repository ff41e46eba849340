"""What every study gives back."""

from dataclasses import dataclass
from importlib import import_module
from typing import ClassVar

# The report layer lies above the studies, so it is looked up when a result is first shown.
_SUMMARIES = "movierev.report.summary"


@dataclass(frozen=True, kw_only=True, repr=False, eq=False)
class Result:
    """A study's result. In a notebook or at the prompt it shows as its summary.

    A subclass is declared with `repr=False`, or the dataclass's dump would replace that summary.

    Attributes:
        run_id: The run's number in `movierev runs`; None if it was not recorded.
    """

    study: ClassVar[str]
    """The study's name, which is also that of its command and of its view."""
    run_id: int | None = None

    def __repr__(self) -> str:
        return str(import_module(_SUMMARIES).summary_text(self))

    def _repr_html_(self) -> str:
        return str(import_module(_SUMMARIES).summary_html(self))
