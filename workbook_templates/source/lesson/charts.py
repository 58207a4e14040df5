"""The lesson's charts, which are Excel's own and so follow its cells."""

from workbook_templates.source.look import GREY, NAVY, PANEL, RULE

from .page import COLUMN_PIXELS, ROW_POINTS, down
from .shops import SHOPS

PIXELS_PER_POINT = 4 / 3
NO_MARKER = {"marker": {"type": "none"}}
_FONT = {"color": GREY, "size": 9, "bold": False}
_AXIS = {"line": {"color": RULE}, "num_font": _FONT, "name_font": _FONT}
_GRID = {"major_gridlines": {"visible": True, "line": {"color": PANEL}}}


def add(page, kind, series, *, corner, columns, rows, description, x, y, legend=None, plot=None):
    """`x` and `y` are XlsxWriter's options for the axes, and `plot` its layout of the plot area."""
    chart = page.book.add_chart({"type": kind})
    for each in series:
        chart.add_series(each)
    chart.set_x_axis(_AXIS | x)
    chart.set_y_axis(_AXIS | _GRID | {"num_format": "General"} | y)
    chart.set_plotarea({"layout": plot})
    chart.set_title({"none": True})
    chart.set_legend(legend or {"none": True})
    chart.set_chartarea({"border": {"none": True}})
    width = columns * COLUMN_PIXELS - 2  # so that it ends inside the print area
    chart.set_size({"width": width, "height": round(rows * ROW_POINTS * PIXELS_PER_POINT)})
    page.sheet.insert_chart(corner, chart, {"description": description})
    page.include_rows(corner, rows)


def points(page, x_column, y_column, rows):
    """A series' data."""
    return {"categories": page.ref(down(x_column, rows)), "values": page.ref(down(y_column, rows))}


def marker(colour, kind="circle", size=8):
    look = {"type": kind, "size": size, "fill": {"color": colour}, "border": {"color": colour}}
    return {"marker": look}


def shop_labels(position):
    """What makes a series of six points show the shops' names and nothing else."""
    names = [{"value": shop} for shop in SHOPS]
    labels = {"value": True, "custom": names, "position": position, "font": {"color": NAVY}}
    return NO_MARKER | {"data_labels": labels}
