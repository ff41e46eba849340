"""What was left out or looks odd in a table of choices."""

from movierev.studies.people.readers.joining import ChoiceFacts


def reading_facts(facts: ChoiceFacts) -> list[tuple[str, str]]:
    rows = []
    if facts.unanswered:
        rows.append(("Left out", f"{facts.unanswered:,} trials without a choice."))
    if facts.other_rows:
        rows.append(("Not trials", f"{facts.other_rows:,} rows, such as instructions or practice."))
    if facts.missing_values:
        rows.append(("Missing", f"{facts.missing_values:,} cues, which count as no difference."))
    if facts.unused_columns:
        rows.append(("Not used", some(facts.unused_columns)))
    if facts.one_sided:
        rows.append(("One-sided", f"Always chose the same side: {some(facts.one_sided)}"))
    return rows


def some(names: list[str]) -> str:
    return ", ".join(names[:12]) + (
        f" and {len(names) - 12:,} more (see --format json)." if names[12:] else "."
    )
