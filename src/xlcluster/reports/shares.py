"""The chart of each segment's shares, as one of Excel's own and as a picture."""

import numpy as np

from xlcluster.charts.data import Bars, Series
from xlcluster.reports import assigned, style, summary
from xlcluster.reports.catalogue import Catalogue
from xlcluster.segmenting.result import Result
from xlcluster.templating.content import ExcelChart, Picture, Value

placeholder = Catalogue[Result]()

MOST_PICTURED = 15


@placeholder("shares.chart")
def shares_chart(result: Result) -> Value:
    """The shares in `segments`, as an Excel chart. On that table's sheet, it follows the table."""
    return ExcelChart(_bars(result, result.names, list(range(result.k))), table="segments")


@placeholder("shares.picture")
def shares_picture(result: Result) -> Value:
    """The same shares as a picture, for the 15 largest segments."""
    largest = np.argsort(-result.rows.profile.sizes, kind="stable")[:MOST_PICTURED]
    return Picture(_bars(result, style.segment_titles(result), sorted(largest)))


def _bars(result: Result, names: list[str], shown: list[int]) -> Bars:
    series = [
        Series(field.header, np.asarray(field.values, float)[shown].tolist())
        for field in (assigned if result.drift else summary).share_fields(result)
    ]
    colours = style.colours([result.numbers[index] for index in shown])
    categories = [names[index] for index in shown]
    return Bars("Each segment's shares", categories, series, colours, style.PART)
