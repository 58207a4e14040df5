"""What all pictures share: one look, margins in inches, and users' text drawn as plain text."""

from collections.abc import Sequence
from functools import cache
from textwrap import fill
from typing import Any

from matplotlib import font_manager, rcParamsDefault
from matplotlib.axes import Axes
from matplotlib.figure import Figure
from matplotlib.patches import Patch

from xlcluster.charts.data import GREY, INK, Group
from xlcluster.wording import format_number, printable, shortened

LETTERS_PER_INCH = 15
LINE_INCHES = 0.19
# Where DejaVu has no glyph, as for Urdu or Chinese names, these may.
_FALLBACK_FONTS = (
    "Segoe UI",
    "Nirmala UI",
    "Microsoft YaHei",
    "Arial Unicode MS",
    "Noto Sans Arabic",
)


def axes(figure: Figure, *, left: float, bottom: float, right: float, top: float) -> Axes:
    """Axes inside margins given in inches; automatic layout would draw everything twice."""
    width, height = figure.get_size_inches()
    size = 1 - (left + right) / width, 1 - (bottom + top) / height
    return figure.add_axes((left / width, bottom / height, *size))


def mark_heights(plot: Axes) -> None:
    """A few ticks up the side, written out in full."""
    plot.locator_params(axis="y", nbins=5)
    plot.yaxis.set_major_formatter(lambda height, _: format_number(height))


def label_across(plot: Axes, labels: Sequence[str], below: float, **look: Any) -> None:
    """Label 0, 1, 2... at a share of the axes' height below them. Ticks take much longer."""
    for x, text in enumerate(labels):
        plot.text(
            x, -below, text, transform=plot.get_xaxis_transform(), ha="center", va="top", **look
        )


def title_across(plot: Axes, title: str) -> None:
    """Centred under the axes, at the picture's foot."""
    middle = plot.get_position().intervalx.mean()
    plot.figure.text(middle, 0.015, title, ha="center", va="bottom")


def label(text: str, inches: float) -> str:
    """The text on one line, cut to about this width."""
    return shortened(printable(text), int(inches * LETTERS_PER_INCH))


def inches_for(labels: Sequence[str]) -> float:
    """About how wide the longest is."""
    return max(map(len, labels), default=0) / LETTERS_PER_INCH


def legend_margin(figure: Figure) -> float:
    """The inches to keep clear on the right for `legend`."""
    return min(2.7, 0.35 * figure.get_figwidth())


def legend(figure: Figure, groups: Sequence[Group]) -> None:
    """As many groups as fit in the right margin, each on two lines if there is room."""
    width, height = figure.get_size_inches()
    text_inches = legend_margin(figure) - 0.55  # less the swatch and the gaps
    lines = int((height - 0.3) / LINE_INCHES)
    shown = groups[:lines]
    inches = 1.8 * text_inches if len(groups) <= 0.6 * lines else text_inches
    line_length = int(text_inches * LETTERS_PER_INCH)
    texts = [fill(label(group.title, inches), line_length) for group in shown]
    patches = [Patch(color=f"#{group.colour}") for group in shown]
    corner = 1 - (legend_margin(figure) - 0.1) / width, 1 - 0.1 / height
    figure.legend(patches, texts, loc="upper left", bbox_to_anchor=corner, handlelength=1)


@cache
def settings() -> Any:
    """matplotlib's settings, whatever the user's own are."""
    installed = set(font_manager.get_font_names())
    defaults = {key: value for key, value in dict.items(rcParamsDefault) if key != "backend"}
    return defaults | {
        "text.parse_math": False,
        "text.hinting": "no_hinting",  # it is slow, and Excel rescales the picture anyway
        "font.family": ["DejaVu Sans", *(font for font in _FALLBACK_FONTS if font in installed)],
        "font.size": 8,
        "text.color": f"#{INK}",
        "axes.labelcolor": f"#{INK}",
        "axes.edgecolor": f"#{GREY}",
        "axes.spines.top": False,
        "axes.spines.right": False,
        "axes.titlelocation": "left",
        "axes.titleweight": "bold",
        "axes.titlesize": 9,
        "axes.titley": 1,  # or else every tick is measured to place it
        "xtick.color": f"#{GREY}",
        "ytick.color": f"#{GREY}",
        "legend.frameon": False,
    }
