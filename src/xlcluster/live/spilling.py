"""Insert Formulas: live formulas beside the data that agree with Find Segments."""

from dataclasses import replace

from xlwings import Sheet

from xlcluster import udfs
from xlcluster.errors import ClusterError
from xlcluster.formulas.cells import Grid
from xlcluster.live import native
from xlcluster.live.cells import Box, formulas, is_empty, used
from xlcluster.live.changes import Changes
from xlcluster.live.job import Job
from xlcluster.live.labels import check_writable
from xlcluster.live.ledger import Entry
from xlcluster.options import Options
from xlcluster.reading.grid import read_grid

ROLE = "formulas"
WIDTH = 2  # columns: the numbers, and the names


def insert_formulas(job: Job) -> str:
    source, sheet = job.source, job.source.sheet
    if job.analysis.takes_order_lines:
        raise ClusterError("These rows are order lines; use the formula RFM_TABLE on them instead.")
    job.check_takes_sheets()
    check_writable(source)
    data = replace(source.box, right=max(job.table.grid_columns) + 1)
    k, method = _agreeing_arguments(job, data)
    arguments = [data.address, str(k or ""), f'"{method}"' if method else ""]
    labelling = f"=SEGMENT_LABELS({', '.join(arguments).rstrip(', ')})"
    with job.writing() as delivery:
        box = _clear_place(job, data, delivery.changes)
        numbers, names = box.columns(box.left), box.columns(box.right)
        delivery.changes.on_failure(box.on(sheet).clear_contents)
        enter(sheet, numbers, labelling)
        enter(sheet, names, f"=CLUSTER_NAMES({data.address}, {numbers.address})")
        delivery.record(ROLE, Entry(source.name, box, {}))
        native.go_to(job.book, sheet)
    return ""


def enter(sheet: Sheet, box: Box, formula: str) -> None:
    """Enter a formula that fills `box`."""
    try:
        box.corner.on(sheet).formula2 = formula
    except Exception:  # Excel 2019 and older do not spill
        box.on(sheet).formula_array = formula


def _agreeing_arguments(job: Job, data: Box) -> tuple[int | None, str | None]:
    """The k and method with which the formula gives the labels of Find Segments."""
    options, cells = job.options, job.source.cells[:, : data.width].tolist()
    if _formula_has_the_same_input(job, cells):
        job.segment(any_k=True)  # refuses whatever the formula would only show an error for
        return options.k, options.method
    result = job.segment()
    has_segment = result.rows.prepared.used
    rows = (result.rows.table.grid_rows + 1 - data.top)[has_segment]
    # The formula has no Smallest, but can be told the number of segments which that led to.
    for k in dict.fromkeys([options.k, result.k]):
        answer = udfs.SEGMENT_LABELS(cells, k, options.method)
        if [answer[row][0] for row in rows] == result.row_numbers[has_segment].tolist():
            return k, options.method
    raise ClusterError(
        "Formulas cannot follow the choices on Setup, merged segments or columns left out",
        "set those choices back to auto, and select just the columns to cluster on",
    )


def _formula_has_the_same_input(job: Job, cells: Grid) -> bool:
    """Then it gives the same labels, and they need not be worked out to be compared."""
    options, previous = job.options, job.previous
    has_merges = previous and len(previous.segments) < len(previous.clusters)
    if has_merges or options != Options(k=options.k, method=options.method):
        return False
    return read_grid(cells).frame.equals(job.table.frame)


def _clear_place(job: Job, data: Box, changes: Changes) -> Box:
    """Where our formulas already are, or else the first empty columns to the right."""
    sheet, old = job.source.sheet, job.ledger.entries.get((job.dataset, ROLE))
    if old and old.sheet == job.source.name and old.box.width == WIDTH:
        first, *rest = formulas(sheet, old.box)
        are_ours = "_LABELS(" in first[0] and "CLUSTER_NAMES(" in first[1]
        if are_ours and all(text in ("", *first) for row in rest for text in row):
            for column, formula in enumerate(first, old.box.left):
                changes.on_failure(enter, sheet, old.box.columns(column), formula)
            changes.on_failure(old.box.on(sheet).clear_contents)
            old.box.on(sheet).clear_contents()
    # A gap on either side keeps the formulas out of a table, where they could not spill.
    columns = range(job.source.block.right + 1, max(used(sheet).right, job.source.block.right) + 2)
    gap = next(left for left in columns if is_empty(sheet, data.columns(left, WIDTH + 2)))
    return data.columns(gap + 1, WIDTH)
