"""Draws a dendrogram."""

import numpy as np
from matplotlib.axes import Axes
from matplotlib.collections import PolyCollection
from matplotlib.figure import Figure

from xlcluster.charts import canvas
from xlcluster.charts.data import ACCENT, INK, Dendrogram

LABEL_POINTS = 7
LEAST_LABEL_SPACING = 0.1  # inches; closer labels would overlap, even upright
LONGEST_LABEL = 0.27  # of the picture's height
LEFT, TOP, CAPTION = 0.7, 0.15, 0.25  # inches
HALF_BAR = 0.42  # leaves are 1 apart
BAR_GAP, BAR_HEIGHT = 0.01, 0.12  # of the tree's height; the bars hang under it


def draw_dendrogram(chart: Dendrogram, figure: Figure) -> None:
    from scipy.cluster.hierarchy import dendrogram

    layout = dendrogram(chart.merges, no_plot=True)
    order, right = layout["leaves"] or [], canvas.legend_margin(figure)
    spacing = (figure.get_figwidth() - LEFT - right) / len(order)
    labels = _labels(chart, order, spacing, figure.get_figheight())
    is_upright = canvas.inches_for(labels) > spacing
    below_bars = CAPTION + (canvas.inches_for(labels) if is_upright else canvas.LINE_INCHES)
    bottom = below_bars + BAR_HEIGHT * (figure.get_figheight() - TOP - below_bars)
    plot = canvas.axes(figure, left=LEFT, bottom=bottom, right=right, top=TOP)

    across = (np.array(layout["icoord"]) - 5) / 10  # SciPy puts leaf i at 10 i + 5
    up = np.array(layout["dcoord"])
    gaps = np.full((len(across), 1), np.nan)  # one line with gaps draws faster than many lines
    plot.plot(*(np.hstack([ends, gaps]).ravel() for ends in (across, up)), color=f"#{INK}", lw=1)
    last_leaf = len(chart.merges)
    plot.axhline(chart.cut_height, color=f"#{ACCENT}", linestyle="--", linewidth=1.2)
    plot.text(last_leaf + 0.5, chart.cut_height, "cut", color=f"#{ACCENT}", ha="right", va="bottom")
    plot.set(xlim=(-0.6, last_leaf + 0.6), ylim=(0, None), xticks=[], ylabel="Height")
    plot.spines["bottom"].set_visible(False)
    canvas.mark_heights(plot)

    _draw_leaves(plot, chart, order)
    look = {"rotation": 90 if is_upright else 0, "size": LABEL_POINTS}
    canvas.label_across(plot, labels, below=BAR_HEIGHT + 2 * BAR_GAP, **look)
    canvas.title_across(plot, chart.caption if labels else "")
    canvas.legend(figure, chart.groups)


def _labels(chart: Dendrogram, order: list[int], spacing: float, height: float) -> list[str]:
    if spacing < LEAST_LABEL_SPACING:
        return []
    return [canvas.label(chart.leaf_labels[leaf], LONGEST_LABEL * height) for leaf in order]


def _draw_leaves(plot: Axes, chart: Dendrogram, order: list[int]) -> None:
    """A bar under each leaf, divided by its groups' shares."""
    counts = chart.leaf_counts[order]
    heights = BAR_HEIGHT * counts / counts.sum(axis=1, keepdims=True)
    tops = heights.cumsum(axis=1) - BAR_HEIGHT - BAR_GAP
    boxes, colours = [], []
    for leaf, group in np.argwhere(counts):
        left, right = leaf - HALF_BAR, leaf + HALF_BAR
        top, bottom = tops[leaf, group], tops[leaf, group] - heights[leaf, group]
        boxes.append([(left, top), (right, top), (right, bottom), (left, bottom)])
        colours.append(f"#{chart.groups[group].colour}")
    under_the_tree = plot.get_xaxis_transform()
    bars = PolyCollection(boxes, facecolors=colours, transform=under_the_tree, clip_on=False)
    plot.add_collection(bars, autolim=False)
