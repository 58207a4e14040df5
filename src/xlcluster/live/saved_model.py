"""Finds the saved segments that Assign and Refit start from."""

from pathlib import Path

from xlcluster.errors import ClusterError
from xlcluster.live import native
from xlcluster.live.cells import used, values
from xlcluster.live.job import Job
from xlcluster.segmenting.model import Model
from xlcluster.segmenting.saved.load import load_model, read_model


def saved_model(job: Job, file: Path | None, *, with_members: bool) -> Model:
    """From the file that was picked; or this data's own; or the latest that fits its columns."""
    if file:
        return load_model(file, with_members)
    datasets = [dataset for dataset, role in job.ledger.entries if role == "Model"]
    datasets.sort(key=lambda dataset: (dataset == job.dataset, dataset), reverse=True)
    models = [model for dataset in datasets if (model := job.model(dataset, with_members))]
    if len(models) > 1:
        return next((model for model in models if _fits(model, job)), models[0])
    if model := models[0] if models else _model_of_report(job):
        return model
    raise ClusterError(
        "This workbook has no saved segments",
        "click Find Segments first",
        "use the arrow under this button to pick a saved report",
    )


def _model_of_report(job: Job) -> Model | None:
    """The workbook may be a report from the command line."""
    names = [name for name in native.sheet_names(job.book) if name in ("Model", "Summary", "Data")]
    sheets = {name: job.ledger.sheets[name] for name in names}
    return read_model({name: values(sheet, used(sheet)) for name, sheet in sheets.items()})


def _fits(model: Model, job: Job) -> bool:
    if model.analysis.takes_order_lines:
        needed = [name for name in (model.options.customer, model.options.date) if name]
    else:
        needed = [decision.name for decision in model.recipe.decisions]
    return set(map(str.casefold, needed)) <= set(map(str.casefold, job.table.names))
