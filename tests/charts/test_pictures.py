"""Each kind of chart draws its own data, at the size asked for, whatever its text."""

import io

import numpy as np
import pytest
from matplotlib.figure import Figure
from PIL import Image
from scipy.cluster.hierarchy import linkage

from xlcluster.charts.data import Axis, Bars, Curve, Dendrogram, Group, HeatMap, ScatterMap, Series
from xlcluster.charts.pictures import DOTS_PER_INCH, DRAWERS, png

AWKWARD = r"$\frac{1$ <&> 日本語 " + "\x00\n" + "long " * 40
GROUPS = [Group("1", AWKWARD, "FF0000"), Group("2", "Second", "0000FF")]
BARS = Bars(
    "",
    [AWKWARD, "Second"],
    [Series("Rows", [0.255, 0.745]), Series(AWKWARD, [0.6, np.nan])],
    ["FF0000", "0000FF"],
    "0.0%",
)
CURVE = Curve("", "Inertia", "k", {1: 9.0, 2: 4.0, 3: 3.0, 50: 1.0}, 50, "Best", (2, 3), "Range")
MAP = ScatterMap(
    "",
    np.array([[0.0, 0], [1, 1], [5, 6]]),
    np.array([0, 0, 1]),
    np.array([[0.5, 0.5], [5, 6]]),
    GROUPS,
    Axis(AWKWARD, {1.0: "$10"}),
    Axis(),
)
TREE = Dendrogram(
    "",
    np.array([[0.0, 2, 1, 2], [1, 3, 4, 3]]),
    2.5,
    np.array([[3.0, 1], [0, 5], [2, 0]]),
    ["a", "b", "c"],
    GROUPS,
)
HEAT = HeatMap("", np.array([[0.1, 0.9], [np.nan, 0.5]]), [AWKWARD, "B"], ["Jan", AWKWARD])


def plots(chart):
    figure = Figure((8, 4))
    DRAWERS[type(chart)](chart, figure)
    return figure.axes


def texts(plot):
    return [text.get_text() for text in plot.texts]


@pytest.mark.parametrize("chart", [BARS, CURVE, MAP, TREE, HEAT], ids=lambda c: type(c).__name__)
@pytest.mark.parametrize("inches", [(6, 3), (1, 1)])
def test_it_fills_its_area(chart, inches):
    image = Image.open(io.BytesIO(png(chart, *inches)))
    assert image.size == pytest.approx([side * DOTS_PER_INCH for side in inches], abs=1)
    assert len(image.getcolors(2**24)) > 10


def test_bars_share_one_scale():
    rows, value = plots(BARS)
    assert [bar.get_width() for bar in rows.patches] == [0.255, 0.745]
    assert (texts(rows), texts(value)) == (["25.5%", "74.5%"], ["60.0%", ""])
    assert rows.get_xlim() == value.get_xlim()


def test_a_curve_rings_its_point():
    ((line, ring),) = (plot.lines for plot in plots(CURVE))
    assert line.get_ydata().tolist() == [9, 4, 3, 1]
    assert ring.get_xydata().tolist() == [[3, 1]]


def test_a_map_colours_each_dot_by_its_group():
    (plot,) = plots(MAP)
    dots = {line.get_color(): line.get_xydata().tolist() for line in plot.lines}
    assert dots == {"#FF0000": [[0, 0], [1, 1]], "#0000FF": [[5, 6]]}


def test_a_dendrogram_keeps_each_label_with_its_leaf():
    (leaves,) = plots(TREE)
    assert texts(leaves) == ["cut", "b", "a", "c"]
    heights = [np.ptp(box.vertices[:, 1]) for box in leaves.collections[0].get_paths()]
    assert heights / max(heights) == pytest.approx([1, 0.75, 0.25, 1])


def test_a_dendrogram_leaves_out_labels_that_would_overlap():
    merges = linkage(np.arange(60.0).reshape(-1, 1) ** 2)
    (plot,) = plots(Dendrogram("", merges, 9, np.ones((60, 2)), ["a"] * 60, GROUPS))
    assert texts(plot) == ["cut"]


def test_a_heat_map_writes_each_figure_in_its_square():
    (plot,) = plots(HEAT)
    squares = {text.get_position(): text.get_text() for text in plot.texts}
    assert squares == {(0.5, 0.5): "10%", (1.5, 0.5): "90%", (0.5, 1.5): "", (1.5, 1.5): "50%"}
