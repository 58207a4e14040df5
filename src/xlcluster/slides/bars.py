"""Adds bars to a slide as one of PowerPoint's own charts, with a workbook to edit them in."""

from io import BytesIO
from math import isfinite
from typing import Any

from pptx.chart.data import CategoryChartData
from pptx.enum.chart import XL_CHART_TYPE
from pptx.oxml import parse_xml
from xlsxwriter import Workbook

from xlcluster.charts.data import Bars
from xlcluster.charts.drawingml import FEW_CATEGORIES, Look, chart_xml
from xlcluster.slides.colours import Inks
from xlcluster.slides.text import Box
from xlcluster.templating.chart_links import ChartCells
from xlcluster.wording import printable

POINTS, CROWDED_POINTS = 14, 12
COLUMN_WIDTH = 28  # in the chart's workbook


def add_bars(slide: Any, bars: Bars, box: Box, inks: Inks) -> None:
    """python-pptx makes the parts. Their content is ours, as it would write =A1 as a formula."""
    blank = CategoryChartData()
    blank.categories = [""]
    blank.add_series("", [0])
    frame = slide.shapes.add_chart(XL_CHART_TYPE.COLUMN_CLUSTERED, *box.emus, blank)
    frame.element.xpath(".//p:cNvPr")[0].set("descr", printable(bars.description))
    frame.chart_part.chart_workbook.update_from_xlsx_blob(_workbook(bars))

    cells = ChartCells(
        header_row=1,
        last_row=1 + len(bars.categories),
        category_column=1,
        value_columns=list(range(2, 2 + len(bars.series))),
    )
    is_crowded = len(bars.categories) > FEW_CATEGORIES  # their names then fit only beside bars
    look = Look(CROWDED_POINTS if is_crowded else POINTS, is_crowded, inks.text, inks.accents)
    xml = chart_xml(bars, cells.references("Sheet1"), look)
    chart = frame.chart.element
    chart[:] = [*parse_xml(xml), chart.externalData]


def _workbook(bars: Bars) -> bytes:
    stream = BytesIO()
    with Workbook(stream, {"in_memory": True}) as book:
        sheet, numbers = book.add_worksheet(), book.add_format({"num_format": bars.number_format})
        sheet.set_column(0, len(bars.series), COLUMN_WIDTH)
        for row, category in enumerate(bars.categories, 1):
            sheet.write_string(row, 0, category)
        for column, (name, values) in enumerate(bars.series, 1):
            sheet.write_string(0, column, name)
            figures = [value if isfinite(value) else None for value in values]
            sheet.write_column(1, column, figures, numbers)
    return stream.getvalue()
