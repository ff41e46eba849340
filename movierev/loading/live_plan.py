"""What a run of the live sources will cost, said before it starts."""

from collections.abc import Mapping

import pandas as pd

from movierev.errors import MovierevError
from movierev.sources.catalog import is_set, lacking
from movierev.sources.live.service import Cost

LONGEST_WITHOUT_CONTACT = 15 * 60

_CONTACT = """\
Set it to your e-mail address, which goes to the services with each request:
  export MOVIEREV_CONTACT=you@example.org       (macOS, Linux)
  $env:MOVIEREV_CONTACT = "you@example.org"     (PowerShell)
Or add --yes (yes=True in Python) to go on without it."""

Plan = Mapping[str, Cost | None]
"""By source. One that does not state its cost has None."""


def plan_table(plan: Plan) -> pd.DataFrame:
    rows = [
        (name, cost and cost.requests, cost and round(cost.seconds / 60, 1), _sentences(name, cost))
        for name, cost in plan.items()
    ]
    return pd.DataFrame(rows, columns=["source", "requests", "minutes", "text"])


def require_contact(plan: Plan) -> None:
    seconds = sum(cost.seconds for name, cost in plan.items() if cost and not lacking(name))
    if seconds > LONGEST_WITHOUT_CONTACT and not is_set("MOVIEREV_CONTACT"):
        raise MovierevError(
            f"This run would take {_duration(seconds)}, and MOVIEREV_CONTACT is not set. "
            f"Nothing was fetched or stored.\n{_CONTACT}"
        )


def _sentences(name: str, cost: Cost | None) -> str:
    if cost is None:
        return f"{name}: its cost is not known beforehand."
    if not cost.requests:
        return f"{name}: nothing to fetch."
    size = (
        f"{name}: about {cost.requests:,} request{'s' * (cost.requests > 1)} and "
        f"{_duration(cost.seconds)} at its pace. It downloads {cost.downloads}."
    )
    return " ".join(filter(None, [size, cost.note, lacking(name)]))


def _duration(seconds: float) -> str:
    hours, minutes = divmod(max(1, round(seconds / 60)), 60)
    parts = ((hours, "hour"), (minutes, "minute"))
    return " ".join(f"{count} {unit}{'s' * (count > 1)}" for count, unit in parts if count)
