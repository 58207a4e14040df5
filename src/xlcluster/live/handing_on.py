"""Slides and Lists: files made from the segments that the workbook shows."""

import os
import subprocess
import sys
from contextlib import suppress
from dataclasses import replace
from pathlib import Path
from typing import Any

from xlcluster import export
from xlcluster.errors import ClusterError
from xlcluster.live import native
from xlcluster.live.job import Job
from xlcluster.live.ledger import LAST_RUN
from xlcluster.live.reporting import assigned, cluster_sizes
from xlcluster.live.shown_labels import as_shown
from xlcluster.output import Destination, free_name
from xlcluster.segmenting import fitting
from xlcluster.segmenting.result import Result
from xlcluster.wording import counted

OUT_OF_DATE = (
    "The data or the choices have changed since these segments were found",
    "click Find Segments or Assign first",
)
# Format 1 records no last run. A refit finds the saved segments whichever button made them.
FORMAT_1_RUN: dict[str, Any] = {"button": "refit", "boxes": {}, "names": {}}


def slides(job: Job) -> str:
    result, note = _shown_result(job)
    write = export.deck_writer(result, job.request.file)
    stem = _folder(job) / f"{Path(job.request.book_name).stem} segments"
    path = Destination(None, False, ".pptx", default_stem=str(stem)).save(write)
    _reveal(path, job)
    return f"The slides are saved as {path}.{note}"


def lists(job: Job) -> str:
    result, note = _shown_result(job)
    # A dot would be taken for the start of a file's ending.
    stem = Path(job.request.book_name).stem.replace(".", " ")
    folder = free_name(_folder(job) / f"{stem} lists")
    paths = export.to_lists(result, folder, force=False)
    _reveal(folder, job)
    return f"{counted(len(paths), 'list')}, one for each segment, are saved in {folder}.{note}"


def _shown_result(job: Job) -> tuple[Result, str]:
    """The segments as the workbook shows them, and a sentence if any label is the user's."""
    entry = job.ledger.entries.get((job.dataset, LAST_RUN))
    last_run = entry.facts if entry else FORMAT_1_RUN
    if last_run["button"] == "assign":
        computed = assigned(job, None)
        if cluster_sizes(computed) != last_run["sizes"]:
            raise ClusterError(*OUT_OF_DATE)
    else:
        computed = _found_again(job, last_run["button"], last_run["boxes"])
    shown = as_shown(job, computed, last_run["names"])
    changed = int((shown.rows.table_labels != computed.rows.table_labels).sum())
    note = f" They follow the sheet for {counted(changed, 'label')} that you changed or cleared."
    return shown, note if changed else ""


def _found_again(job: Job, button: str, boxes: dict[str, str]) -> Result:
    """The last run again, whatever the ribbon's boxes have been set to since."""
    model = job.model(job.dataset)
    if not model:
        raise ClusterError("This data has no segments yet", "click Find Segments first")
    job.request = replace(job.request, settings=job.request.settings | boxes)
    if button == "refit":
        options = replace(job.options, k=len(model.clusters), method=None)
        result = fitting.refit(job.table, model, options)
    else:
        result = fitting.fit(job.table, job.options, job.analysis, previous=model)
    saved_numbers = [segment.number for segment in model.segments]
    if (result.numbers, result.sizes) != (saved_numbers, model.saved_sizes.tolist()):
        raise ClusterError(*OUT_OF_DATE)
    return result


def _folder(job: Job) -> Path:
    """The workbook's own, unless it is unsaved or in the cloud."""
    documents = Path.home() / "Documents"
    folders = (job.request.settings.get("folder"), native.folder_of(job.book), documents)
    return next((Path(each) for each in folders if each and Path(each).is_dir()), Path.home())


def _reveal(path: Path, job: Job) -> None:
    if "folder" in job.request.settings:  # Self-test's, which is about to be deleted
        return
    with suppress(OSError):  # the message says where it is
        if sys.platform == "win32":
            os.startfile(path)
        elif sys.platform == "darwin":
            subprocess.run(["/usr/bin/open", path], check=False)
