"""Write the pairs and the page for a new study of choices."""

from pathlib import Path
from typing import Annotated

import movierev
from movierev.cli import options
from movierev.cli.options import Format, option
from movierev.cli.output import note, print_frame
from movierev.studies.people.settings import DesignSettings


def design(
    participants: Annotated[
        int, option("How many people take part.")
    ] = DesignSettings.participants,
    scales: Annotated[
        str | None, option("The attributes' names. [default: the paper's four]", "NAMES")
    ] = None,
    pilot: Annotated[
        Path | None, option("Pick the scales from these pilot ratings.", "RATINGS")
    ] = None,
    simulate: Annotated[
        str | None, option("Fill in the choices with these models, in turn.", "MODELS")
    ] = None,
    validities: Annotated[
        str | None, option("The scales' validities; --simulate then names strategies.", "NUMBERS")
    ] = None,
    noise: Annotated[
        float, option("Chance that a simulated choice is reversed.")
    ] = DesignSettings.noise,
    out: Annotated[
        str | None, option("Write the table here, not to standard output.", "FILE")
    ] = None,
    html: Annotated[
        str | None, option("Write the page on which participants choose.", "FILE")
    ] = None,
    product: Annotated[
        str | None, option("What the page says people choose between, as 'coffee'.", "NAME")
    ] = None,
    ends: Annotated[
        list[str] | None,
        option("What 0 and 10 mean, on one scale or all. Repeatable.", "[SCALE=]LOW,HIGH"),
    ] = None,
    instructions: Annotated[
        str | None, option("The page's opening words, or their file.", "TEXT")
    ] = None,
    consent: Annotated[
        str | None, option("What participants must agree to first, or its file.", "TEXT")
    ] = None,
    seed: options.Seed = DesignSettings.seed,
    output: options.Output = Format.csv,
) -> None:
    from movierev.report.study_materials import write_materials

    stimuli = movierev.design(
        participants,
        scales=scales,
        pilot=pilot,
        simulate=simulate,
        validities=validities,
        noise=noise,
        seed=seed,
    )
    write_materials(
        stimuli,
        out or None,
        html or None,
        product=product,
        ends=ends,
        instructions=instructions,
        consent=consent,
    )
    for path in filter(None, (out, html)):
        note(f"Wrote {path}.")
    if not (out or html):
        print_frame(stimuli, output)
