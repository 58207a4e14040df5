"""The buttons that bring a report, or one sheet of it, into the workbook."""

from dataclasses import replace
from pathlib import Path

import numpy as np

from xlcluster.errors import ClusterError
from xlcluster.live import scratch
from xlcluster.live.job import Job
from xlcluster.live.labels import check_unchanged, check_writable, customers_role, write_labels
from xlcluster.live.ledger import LAST_RUN, MEMBERS, Entry
from xlcluster.live.saved_model import saved_model
from xlcluster.orders.columns import looks_like_orders
from xlcluster.reports.render import render
from xlcluster.segmenting import fitting
from xlcluster.segmenting.analyses import MIX, REPORT
from xlcluster.segmenting.result import Result

TEXT_FILES = (".csv", ".txt", ".tsv")


def find_segments(job: Job) -> str:
    _check_ready(job)
    return _deliver(job, job.segment(), "find")


def mix(job: Job, by: str | None) -> str:
    if by != job.choices.by:  # the choices for columns were about other shares
        job.choices = replace(job.choices.only_for(()), by=by)
    return find_segments(job)


def mix_by_product(job: Job) -> str:
    is_calendar = str(job.choices.by).casefold() in ("month", "quarter")
    return mix(job, None if is_calendar else job.choices.by)


def refit(job: Job) -> str:
    job.follow(model := saved_model(job, job.request.file, with_members=False))
    _check_ready(job)
    return _deliver(job, fitting.refit(job.table, model, job.options), "refit")


def assign(job: Job) -> str:
    result = assigned(job, job.request.file)
    _check_ready(job)
    # Segments from a file are kept here for next month; those in the workbook stay as they are.
    if job.request.file and (job.dataset, "Summary") not in job.ledger.entries:
        without: tuple[str, ...] = ()
    else:
        without = ("Model",) if job.analysis.takes_order_lines else ("Model", "Data")
    return _deliver(job, result, "assign", without)


def assigned(job: Job, file: Path | None) -> Result:
    job.follow(model := saved_model(job, file, with_members=True))
    return model.apply(job.table, job.options)


def choose_columns(job: Job) -> str:
    job.check_takes_sheets()
    options = job.options
    if job.analysis is REPORT and not options.named_columns and looks_like_orders(job.table):
        # A weight of 1 changes nothing, but says that the lines themselves are meant.
        options = replace(options, weights={job.table.names[0]: 1.0})
    return job.show(render(job.segment(options, any_k=True), sheets=["Setup"]))


def one_sheet(job: Job, name: str) -> str:
    if job.analysis is MIX:
        raise ClusterError(f"A mix has no {name} sheet", "put a number in the Segments box instead")
    job.check_takes_sheets()
    return job.show(render(job.segment(), sheets=[name]))


def profile(job: Job) -> str:
    job.check_takes_sheets()
    names = job.table.names_by_position
    picked = job.source.picked
    if picked.width > 1 or picked.left - 1 not in names:
        raise ClusterError("Click one cell in the column that holds your groups, and try again.")
    result = fitting.describe_labels(job.table, names[picked.left - 1], job.options)
    return job.show(render(result, sheets=["Profile"]), {"Profile": "Label Profile"})


def company_template(job: Job) -> str:
    if not (template := job.request.file):
        raise ClusterError("No template was picked", "click Company Template, and choose one")
    filled = render(job.segment(), template)
    scratch.open_as_new(job.request.app, filled, f"{template.stem} filled{filled.suffix}")
    return ""


def cluster_sizes(result: Result) -> dict[str, int]:
    """By cluster number. Unlike the segments' sizes, these outlast a merge by name."""
    sizes = np.bincount(result.rows.placement.labels, minlength=len(result.model.clusters))
    numbers = (str(cluster.number) for cluster in result.model.clusters)
    return dict(zip(numbers, sizes.tolist(), strict=True))


def _check_ready(job: Job) -> None:
    """Refuse before the work, not after it."""
    job.check_takes_sheets()
    if not job.analysis.takes_order_lines:
        check_writable(job.source)


def _deliver(job: Job, result: Result, button: str, without: tuple[str, ...] = ()) -> str:
    """Labels go beside the data. Customers made from order lines have a sheet of their own."""
    has_labels = not job.analysis.takes_order_lines
    filled = render(result, without=without, members_only=has_labels)
    with job.writing() as delivery:
        delivery.bring(filled, {"Data": MEMBERS if has_labels else customers_role(result)})
        facts = {
            "button": button,
            "boxes": job.request.boxes,
            "names": dict(zip(result.names, result.numbers, strict=True)),
            "sizes": cluster_sizes(result),
        }
        delivery.record(LAST_RUN, Entry(job.source.name, job.source.box, facts))
        if has_labels:
            check_unchanged(job.source, delivery)
            write_labels(job, result, delivery)
    if job.request.book_name.lower().endswith(TEXT_FILES):
        delivery.notes.append(
            "Save this as an Excel workbook, as a text file keeps only one sheet."
        )
    return " ".join(delivery.notes)
