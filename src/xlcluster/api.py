"""The Python interface. The command line is a thin layer over it."""

from collections.abc import Callable
from os import PathLike
from pathlib import Path
from textwrap import fill
from typing import Any, TypeVar

import pandas as pd

from xlcluster.errors import ClusterError
from xlcluster.options import Options, options_of
from xlcluster.orders.columns import looks_like_orders
from xlcluster.preparing.choices import read_choices
from xlcluster.reading.files import read_file, read_sheets
from xlcluster.reading.frames import read_frame
from xlcluster.reading.table import NO_READING, Table
from xlcluster.segmenting.analyses import MIX, REPORT, RFM
from xlcluster.segmenting.analyses.base import Analysis
from xlcluster.segmenting.fitting import fit, refit
from xlcluster.segmenting.methods import METHODS
from xlcluster.segmenting.model import Model
from xlcluster.segmenting.result import File, Result
from xlcluster.segmenting.saved.load import load_model
from xlcluster.segmenting.saved.member_list import DATA_SHEET

Function = TypeVar("Function", bound=Callable[..., Result])


def _with_options_of(command: str) -> Callable[[Function], Function]:
    """List the command's options at the end of a docstring, for `help`."""
    lines = [
        fill(line, 92, initial_indent=" " * 8, subsequent_indent=" " * 12)
        for declared in options_of(command)
        for line in declared.keyword_help
    ]

    def decorate(function: Function) -> Function:
        manual = (function.__doc__ or "").rstrip().replace("METHODS", ", ".join(METHODS))
        function.__doc__ = "\n".join([manual, "", "    Options:", *lines])
        return function

    return decorate


@_with_options_of(REPORT.name)
def segment(
    frame: pd.DataFrame | File,
    k: int | None = None,
    *,
    setup: File | None = None,
    model: File | Result | None = None,
    **options: Any,
) -> Result:
    """Find named segments among the rows of a table, such as a list of customers.

        result = xlcluster.segment("buyers.xlsx", describe="Region")
        result.profile        # a row for each segment
        result.segments       # each row's segment name
        result.assumptions    # how the table was read
        result.to_excel("segments.xlsx")

    Args:
        frame: A pandas frame, or the path of a workbook or a delimited text file.
        setup: A report whose Setup sheet holds your choices. Options given here overrule it.
        model: An earlier report or result to refit. Segments that persist keep their names.

    `method` is one of METHODS.
    It may also be any scikit-learn clusterer, such as KMeans(4) or HDBSCAN(), which is given the
    prepared columns. Bad input raises ClusterError, whose message says what to do.
    """
    return _find(REPORT, frame, {"k": k, **options}, setup, model)


@_with_options_of(RFM.name)
def rfm(
    frame: pd.DataFrame | File,
    k: int | None = None,
    *,
    setup: File | None = None,
    model: File | Result | None = None,
    **options: Any,
) -> Result:
    """Segment the customers of an order export by recency, frequency and monetary value.

        result = xlcluster.rfm("orders.csv", exclude="POSTAGE")
        result.data.assign(Segment=result.segments)    # a row for each customer

    `frame` has a row for each order line, and its columns are recognised unless you name them.
    The rest is as for `segment`.
    """
    return _find(RFM, frame, {"k": k, **options}, setup, model)


@_with_options_of(MIX.name)
def mix(
    frame: pd.DataFrame | File,
    k: int | None = None,
    *,
    setup: File | None = None,
    model: File | Result | None = None,
    **options: Any,
) -> Result:
    """Segment the customers of an order export by what they buy, or when, whatever they spend.

        result = xlcluster.mix("orders.csv", by="Category")
        result.names                               # such as "Mostly Towels and Sheets"
        xlcluster.mix("orders.csv", by="month")    # such as "August to October"

    `frame` has a row for each order line, or just for each pair of a customer and an item.
    The rest is as for `rfm`.
    """
    return _find(MIX, frame, {"k": k, **options}, setup, model)


@_with_options_of("assign")
def assign(frame: pd.DataFrame | File, model: File | Result, **options: Any) -> Result:
    """Put new rows, or a new order export, into the segments of a saved report or a result.

        result = xlcluster.assign("february.csv", model="january.xlsx")
        result.fits     # whether the saved segments still fit
        result.moves    # each ID's cluster before and now

    The new file is read as the model's own was, unless an option says otherwise.
    """
    chosen = Options.from_keywords(options, "assign")
    saved = _saved_model(model, with_members=True)
    result = saved.apply(_read(frame, chosen, saved.analysis, saved), chosen)
    return _from_sources(result, frame, model)


def _find(
    analysis: Analysis,
    source: pd.DataFrame | File,
    keywords: dict[str, Any],
    setup: File | None,
    model: File | Result | None,
) -> Result:
    options = Options.from_keywords(keywords, analysis.name)
    if setup:
        options = options.over(_setup_choices(Path(setup)))
    if model is None:
        result = fit(_read(source, options, analysis, None), options, analysis)
        return _from_sources(result, source, setup)
    saved = _saved_model(model, with_members=False)
    if analysis not in (REPORT, saved.analysis):
        raise ClusterError(
            f"That model was made from {saved.analysis.title}; give one made from {analysis.title}."
        )
    result = refit(_read(source, options, saved.analysis, saved), saved, options)
    return _from_sources(result, source, setup, model)


def _read(
    source: pd.DataFrame | File, options: Options, analysis: Analysis, model: Model | None
) -> Table:
    options, saved = (
        (options.over(model.options), model.reading) if model else (options, NO_READING)
    )
    if not isinstance(source, str | PathLike):
        return read_frame(pd.DataFrame(source), options, saved)
    wants_orders = analysis.takes_order_lines
    return read_file(source, options, saved, prefer=lambda t: looks_like_orders(t) == wants_orders)


def _from_sources(result: Result, source: object, *others: object) -> Result:
    if isinstance(source, pd.DataFrame | pd.Series):
        result.frame_index = source.index
    paths = (each for each in (source, *others) if isinstance(each, str | PathLike))
    result.inputs = tuple(Path(path).absolute() for path in paths)
    return result


def _setup_choices(path: Path) -> Options:
    for grid in read_sheets(path, skip=[DATA_SHEET]).values():
        if (choices := read_choices(grid)) is not None:
            return choices
    raise ClusterError(f"{path.name} has no Setup sheet; give a report that xlcluster made.")


def _saved_model(source: File | Result, with_members: bool) -> Model:
    if isinstance(source, Result):
        return source.model_with_members
    return load_model(Path(source), with_members)
