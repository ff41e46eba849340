"""Write a result's page, figures and tables."""

from collections.abc import Iterable
from dataclasses import dataclass
from datetime import date

from movierev.progress import Progress, silent
from movierev.recording.context import Models
from movierev.report.destination import Destination, Location
from movierev.report.document import Document
from movierev.report.views import document_of
from movierev.report.views import evaluate as evaluate_view
from movierev.results import Result
from movierev.store.warehouse import Home, Warehouse
from movierev.studies.movies.evaluate import Evaluation, evaluate
from movierev.studies.movies.robustness import latest_robustness
from movierev.studies.movies.settings import EvaluationSettings
from movierev.years import Years


@dataclass(frozen=True, repr=False)
class Report:
    """The result of `write_report`. `page.figures` and `page.tables` hold what the page shows."""

    page: Document
    evaluation: Evaluation

    def __repr__(self) -> str:
        contents = "See .evaluation, .page.figures and .page.tables."
        return "\n".join([f"{self.page.headline}.", *self.page.answer_lines, contents])


def write_page(
    result: Result,
    out: Location = None,
    *,
    figures: Location = None,
    figure_format: str = "svg",
    tables: Location = None,
) -> Document:
    """Write any study's result as one self-contained page, with the keywords of `write_report`."""
    document = document_of(result)
    Destination(result.study, out, figures, figure_format, tables).write(document)
    return document


def write_report(
    out: Location = None,
    *,
    figures: Location = None,
    figure_format: str = "svg",
    tables: Location = None,
    train_year: int = EvaluationSettings.train_year,
    test_years: Years | None = None,
    train_pairs: int = EvaluationSettings.train_pairs,
    test_pairs: int = EvaluationSettings.test_pairs,
    top: int = EvaluationSettings.top,
    ranking: str | None = None,
    criterion: str | None = None,
    cues: str | Iterable[str] | None = None,
    log: bool = EvaluationSettings.log,
    as_of: str | date | None = None,
    draws: int = EvaluationSettings.draws,
    resamples: int | None = None,
    ranks: str = EvaluationSettings.ranks,
    replications: int = EvaluationSettings.replications,
    seed: int = EvaluationSettings.seed,
    models: Models = None,
    home: Home = None,
    jobs: int | None = None,
    scheduler: str | None = None,
    progress: Progress = silent,
) -> Report:
    """Run Experiment 2 with a bootstrap over films, and write one self-contained page to `out`.

    `figures` and `tables` name folders for each figure ("svg", "png" or "pdf") and for each table
    (LaTeX and Markdown). The other options are those of `evaluate`. A file is replaced only if an
    earlier report wrote it and nobody has edited it since.
    """
    destination = Destination(Evaluation.study, out, figures, figure_format, tables)
    result = evaluate(
        train_year=train_year,
        test_years=test_years,
        train_pairs=train_pairs,
        test_pairs=test_pairs,
        top=top,
        ranking=ranking,
        criterion=criterion,
        cues=cues,
        log=log,
        as_of=as_of,
        draws=draws,
        resamples=resamples,
        ranks=ranks,
        replications=replications,
        seed=seed,
        models=models,
        home=home,
        jobs=jobs,
        scheduler=scheduler,
        progress=progress,
    )
    progress("Drawing figures", 0, 1)
    page = evaluate_view.document(result, latest_robustness(result, Warehouse(home)))
    destination.write(page)
    return Report(page, result)
