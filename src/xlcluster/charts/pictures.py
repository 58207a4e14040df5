"""Draws a chart as a picture. Importing this module loads matplotlib, so import it late."""

import warnings
from collections.abc import Callable
from io import BytesIO
from typing import Any

import matplotlib
import numpy as np
from matplotlib.backends.backend_agg import FigureCanvasAgg
from matplotlib.colors import LinearSegmentedColormap
from matplotlib.figure import Figure
from PIL import Image

from xlcluster.charts import canvas
from xlcluster.charts.data import (
    ACCENT,
    GREY,
    INK,
    Bars,
    Chart,
    Curve,
    Dendrogram,
    HeatMap,
    ScatterMap,
)
from xlcluster.charts.tree import draw_dendrogram
from xlcluster.wording import format_number

DOTS_PER_INCH = 150
SMALLEST_INCHES = 3.5, 2.4  # a smaller area gets this drawing scaled down, so that margins fit
MOST_TICKS = 16
AXIS_TITLE_INCHES, NAME_GAP = 4, 0.14
SMALLEST_SQUARE_INCHES = 0.3, 0.12  # of a heat map; in a smaller one, figures would overlap
# Light enough throughout for dark figures to be read on.
_LIGHT_TO_DARK = LinearSegmentedColormap.from_list("amount", ["#F7FAFD", "#6FA8D8"])
_BLUE_TO_ORANGE = LinearSegmentedColormap.from_list("gap", ["#6FA8D8", "#F7F7F7", "#F2A158"])


def png(chart: Chart, width: float, height: float) -> bytes:
    """The chart for an area of so many inches."""
    zoom = max(1.0, SMALLEST_INCHES[0] / width, SMALLEST_INCHES[1] / height)
    with matplotlib.rc_context(canvas.settings()), warnings.catch_warnings():
        warnings.filterwarnings("ignore", "Glyph .* missing")
        figure = Figure((width * zoom, height * zoom), DOTS_PER_INCH / zoom)
        DRAWERS[type(chart)](chart, figure)
        pixels, size = FigureCanvasAgg(figure).print_to_buffer()  # type: ignore[no-untyped-call]
    stream = BytesIO()
    opaque = Image.frombytes("RGB", size, pixels, "raw", "RGBX")  # quicker to compress
    opaque.save(stream, "png", compress_level=1)
    return stream.getvalue()


def _draw_bars(bars: Bars, figure: Figure) -> None:
    """A panel for each series, beside one column of category names."""
    names_width = min(3.4, 0.4 * figure.get_figwidth())
    panel_width = (figure.get_figwidth() - names_width) / len(bars.series)
    longest = np.nanmax([series.values for series in bars.series])
    rows, colours = range(len(bars.categories)), [f"#{colour}" for colour in bars.colours]
    for index, series in enumerate(bars.series):
        left = names_width + index * panel_width
        right = figure.get_figwidth() - left - panel_width + 0.1
        plot = canvas.axes(figure, left=left, bottom=0.05, right=right, top=0.3)
        drawn = plot.barh(rows, series.values, 0.7, color=colours)
        plot.bar_label(drawn, fmt=lambda value: _formatted(value, bars.number_format), padding=3)
        plot.set(xlim=(0, 1.25 * longest), xticks=[], ylim=(len(rows) - 0.4, -0.6), yticks=[])
        plot.set_title(canvas.label(series.name, 0.8 * panel_width))
        plot.spines["bottom"].set_visible(False)
        if index == 0:
            plot.set_yticks(rows, [canvas.label(name, names_width) for name in bars.categories])
            plot.tick_params(length=0, labelcolor=f"#{INK}")


def _draw_curve(curve: Curve, figure: Figure) -> None:
    """Along the axis go positions, not values, so a 50 can sit right after a 10."""
    plot = canvas.axes(figure, left=0.8, bottom=0.4, right=0.15, top=0.3)
    xs, heights = list(curve.points), list(curve.points.values())
    first, last = curve.shaded
    if inside := [index for index, x in enumerate(xs) if first <= x <= last]:
        plot.axvspan(inside[0] - 0.4, inside[-1] + 0.4, color="#EEF2F6", label=curve.shaded_label)
    plot.plot(heights, "o-", color=f"#{INK}", markersize=3.5, linewidth=1.2)
    (ring,) = plot.plot(xs.index(curve.ringed), curve.points[curve.ringed], "o")
    ring.set(label=curve.ringed_label, markersize=11, markerfacecolor="none", color=f"#{ACCENT}")
    step = 1 + len(xs) // MOST_TICKS
    labels = [str(x) if index % step == 0 else "" for index, x in enumerate(xs)]
    canvas.label_across(plot, labels, below=0.03, color=f"#{GREY}")
    top = max(heights[0] * 1.08, max(heights[1:], default=0) * 1.35)  # room for the legend
    plot.set(title=curve.title, xticks=[], ylim=(min(0, *heights), top or 1))
    canvas.mark_heights(plot)
    canvas.title_across(plot, curve.x_title)
    plot.legend(loc="upper right")


def _draw_map(chart: ScatterMap, figure: Figure) -> None:
    plot = canvas.axes(figure, left=0.85, bottom=0.5, right=canvas.legend_margin(figure), top=0.15)
    for drawn, axis in ((plot.xaxis, chart.across), (plot.yaxis, chart.up)):
        drawn.set_ticks(list(axis.ticks), list(axis.ticks.values()))
        lines = (canvas.label(line, AXIS_TITLE_INCHES) for line in axis.title.splitlines())
        drawn.set_label_text("\n".join(lines))
    dot_size = float(np.clip(80 / np.sqrt(len(chart.points)), 2, 7))
    for index, (group, (x, y)) in enumerate(zip(chart.groups, chart.centres, strict=True)):
        colour, own = f"#{group.colour}", chart.points[chart.group_of_point == index]
        plot.plot(*own.T, "o", color=colour, markersize=dot_size, markeredgewidth=0, alpha=0.8)
        ring = {"boxstyle": "circle", "facecolor": "white", "edgecolor": colour, "linewidth": 1.5}
        plot.text(x, y, group.badge, ha="center", va="center", weight="bold", bbox=ring)
    plot.update_datalim(chart.centres)
    canvas.legend(figure, chart.groups)


def _draw_heat_map(chart: HeatMap, figure: Figure) -> None:
    rows, columns = chart.values.shape
    names_width = min(canvas.inches_for(chart.row_labels) + NAME_GAP, 0.3 * figure.get_figwidth())
    column_width = (figure.get_figwidth() - names_width) / columns
    longest_header = canvas.inches_for(chart.column_labels) + NAME_GAP
    headers_width = min(longest_header, 0.35 * figure.get_figheight())
    are_level = longest_header <= column_width
    top, right = (0.3, 0.1) if are_level else (0.75 * headers_width + 0.15, 0.6 * headers_width)
    plot = canvas.axes(figure, left=names_width + 0.1, bottom=0.05, right=right, top=top)
    squares: dict[str, Any] = {"edgecolors": "white", "linewidth": 1.5}
    if chart.shading is None:
        plot.pcolormesh(chart.values, cmap=_LIGHT_TO_DARK, vmin=0, **squares)
    else:
        reach = np.nan_to_num(np.abs(chart.shading)).max() or 1
        plot.pcolormesh(chart.shading, cmap=_BLUE_TO_ORANGE, vmin=-reach, vmax=reach, **squares)
    plot.set(ylim=(rows, 0), frame_on=False)
    plot.tick_params(length=0, labeltop=True, labelbottom=False, labelcolor=f"#{INK}")
    names = [canvas.label(name, names_width) for name in chart.row_labels]
    plot.set_yticks(np.arange(rows) + 0.5, names)
    room = column_width if are_level else headers_width
    headers = [canvas.label(name, room) for name in chart.column_labels]
    slant: dict[str, Any] = {"rotation": 45, "ha": "left", "rotation_mode": "anchor"}
    plot.set_xticks(np.arange(columns) + 0.5, headers, **({} if are_level else slant))
    row_height = (figure.get_figheight() - top) / rows
    if column_width >= SMALLEST_SQUARE_INCHES[0] and row_height >= SMALLEST_SQUARE_INCHES[1]:
        for (row, column), value in np.ndenumerate(chart.values):
            text = _formatted(value, chart.number_format)
            plot.text(column + 0.5, row + 0.5, text, ha="center", va="center", size=7.5)


def _formatted(value: float, number_format: str) -> str:
    if np.isnan(value):
        return ""
    if number_format.endswith("%"):
        decimals = number_format.partition(".")[2].count("0")
        return f"{value:.{decimals}%}"
    return format_number(value, number_format)


DRAWERS: dict[type[Chart], Callable[[Any, Figure], None]] = {
    Bars: _draw_bars,
    Curve: _draw_curve,
    ScatterMap: _draw_map,
    Dendrogram: draw_dendrogram,
    HeatMap: _draw_heat_map,
}
