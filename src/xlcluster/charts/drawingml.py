"""Draws bars as one of Office's own charts. Excel and PowerPoint read the same XML."""

from collections.abc import Iterable, Sequence
from html import escape
from itertools import cycle
from math import isfinite
from typing import NamedTuple

from xlcluster.charts.data import Bars
from xlcluster.wording import printable

NAMESPACES = (
    'xmlns:c="http://schemas.openxmlformats.org/drawingml/2006/chart" '
    'xmlns:a="http://schemas.openxmlformats.org/drawingml/2006/main"'
)
# With several series, colour tells the series apart, and the first is the grey that the others are
# read against.
FIRST_SERIES = "B8C0CC"
MOST_LABELLED_BARS = 24  # with more, the figures would overlap, and an axis shows the scale
FEW_CATEGORIES = 8  # with more, their names are set smaller
MOST_LEVEL_NAMES = 16  # under columns; with more, Office slants them or skips some
AXIS_LINE, GRID_LINE = "9CA3AF", "E5E7EB"


class References(NamedTuple):
    """The cells that a chart reads, as in Summary!$B$5:$B$8."""

    categories: str
    names: Sequence[str]  # for each series
    values: Sequence[str]


class Look(NamedTuple):
    """A colour is "RRGGBB", or the name of one of the theme's."""

    points: int = 10  # the font's size
    horizontal: bool = False
    text_colour: str = "tx1"
    accents: Sequence[str] = ("1F3A5F", "B45309", "4B5563")  # none of them is a category's colour


def chart_xml(bars: Bars, cells: References | None, look: Look) -> str:
    """The chart's part. Its figures are stored in it too, for previews or for want of `cells`."""
    is_labelled = len(bars.categories) * len(bars.series) <= MOST_LABELLED_BARS
    colours = cycle([FIRST_SERIES, *look.accents])
    series = "".join(
        _series(bars, index, next(colours), cells, is_labelled) for index in range(len(bars.series))
    )
    category_side, value_side = ("l", "t") if look.horizontal else ("b", "l")
    gridlines = f"<c:majorGridlines>{_line(GRID_LINE)}</c:majorGridlines>"
    return f"""<c:chartSpace {NAMESPACES}><c:roundedCorners val="0"/><c:chart>
{_title(bars, look)}
<c:plotArea><c:layout/>
<c:barChart><c:barDir val="{"bar" if look.horizontal else "col"}"/><c:grouping val="clustered"/>
<c:varyColors val="0"/>{series}<c:gapWidth val="70"/><c:axId val="1"/><c:axId val="2"/></c:barChart>
<c:catAx><c:axId val="1"/>
<c:scaling><c:orientation val="{"maxMin" if look.horizontal else "minMax"}"/></c:scaling>
<c:delete val="0"/><c:axPos val="{category_side}"/>
<c:majorTickMark val="none"/><c:minorTickMark val="none"/><c:tickLblPos val="low"/>
{_line(AXIS_LINE)}{_names_font(bars, look)}
<c:crossAx val="2"/><c:crosses val="autoZero"/><c:auto val="0"/></c:catAx>
<c:valAx><c:axId val="2"/><c:scaling><c:orientation val="minMax"/>{_minimum(bars)}</c:scaling>
<c:delete val="{is_labelled:d}"/><c:axPos val="{value_side}"/>
{"" if is_labelled else gridlines}{_number_format(bars)}
<c:majorTickMark val="out"/><c:minorTickMark val="none"/><c:tickLblPos val="nextTo"/>
<c:crossAx val="1"/><c:crosses val="autoZero"/><c:crossBetween val="between"/></c:valAx>
<c:spPr><a:noFill/></c:spPr></c:plotArea>
{_legend(bars)}<c:plotVisOnly val="1"/><c:dispBlanksAs val="gap"/></c:chart>
<c:spPr><a:noFill/><a:ln><a:noFill/></a:ln></c:spPr>
{_font(look)}</c:chartSpace>"""


def _names_font(bars: Bars, look: Look) -> str:
    """Held level, long names wrap; slanted, they would take the bars' room."""
    count = len(bars.categories)
    angle = ' rot="0" vert="horz"' if look.horizontal or count <= MOST_LEVEL_NAMES else ""
    smaller = look._replace(points=look.points - 2)
    return _font(look if count <= FEW_CATEGORIES else smaller, angle)


def _font(look: Look, angle: str = "") -> str:
    font = f'<a:defRPr sz="{100 * look.points}">{solid_fill(look.text_colour)}</a:defRPr>'
    paragraph = f"<a:p><a:pPr>{font}</a:pPr></a:p>"
    return f"<c:txPr><a:bodyPr{angle}/><a:lstStyle/>{paragraph}</c:txPr>"


def _title(bars: Bars, look: Look) -> str:
    """A lone series is named by a title, and several by a legend."""
    if len(bars.series) > 1:
        return '<c:autoTitleDeleted val="1"/>'
    font = f'<a:rPr sz="{100 * look.points}" b="1">{solid_fill(look.text_colour)}</a:rPr>'
    text = f"<a:p><a:r>{font}<a:t>{xml_text(bars.series[0].name)}</a:t></a:r></a:p>"
    return (
        f'<c:title><c:tx><c:rich><a:bodyPr/>{text}</c:rich></c:tx><c:overlay val="0"/></c:title>'
        '<c:autoTitleDeleted val="0"/>'
    )


def _legend(bars: Bars) -> str:
    legend = '<c:legend><c:legendPos val="t"/><c:overlay val="0"/></c:legend>'
    return legend if len(bars.series) > 1 else ""


def _minimum(bars: Bars) -> str:
    """Left alone, Office may start the axis above 0, which exaggerates small differences."""
    has_negatives = any(value < 0 for series in bars.series for value in series.values)
    return "" if has_negatives else '<c:min val="0"/>'


def _series(
    bars: Bars, index: int, colour: str, cells: References | None, is_labelled: bool
) -> str:
    name, values = bars.series[index]
    numbers = _points(repr(float(value)) if isfinite(value) else None for value in values)
    numbers = f"<c:formatCode>General</c:formatCode>{numbers}"
    categories = _points(map(xml_text, bars.categories))
    if cells:
        name_xml = _reference("str", cells.names[index], _points([xml_text(name)]))
        categories = _reference("str", cells.categories, categories)
        numbers = _reference("num", cells.values[index], numbers)
    else:
        name_xml = f"<c:v>{xml_text(name)}</c:v>"
        categories = f"<c:strLit>{categories}</c:strLit>"
        numbers = f"<c:numLit>{numbers}</c:numLit>"
    return (
        f'<c:ser><c:idx val="{index}"/><c:order val="{index}"/><c:tx>{name_xml}</c:tx>'
        f'<c:spPr>{solid_fill(colour)}</c:spPr><c:invertIfNegative val="0"/>'
        f"{_category_colours(bars) if len(bars.series) == 1 else ''}"
        f"{_labels(bars) if is_labelled else ''}"
        f"<c:cat>{categories}</c:cat><c:val>{numbers}</c:val></c:ser>"
    )


def _category_colours(bars: Bars) -> str:
    return "".join(
        f'<c:dPt><c:idx val="{index}"/><c:invertIfNegative val="0"/>'
        f"<c:spPr>{solid_fill(colour)}</c:spPr></c:dPt>"
        for index, colour in enumerate(bars.colours)
    )


def _labels(bars: Bars) -> str:
    return (
        f'<c:dLbls>{_number_format(bars)}<c:dLblPos val="outEnd"/><c:showLegendKey val="0"/>'
        '<c:showVal val="1"/><c:showCatName val="0"/><c:showSerName val="0"/>'
        '<c:showPercent val="0"/><c:showBubbleSize val="0"/></c:dLbls>'
    )


def _reference(kind: str, cells: str, stored: str) -> str:
    cache = f"<c:{kind}Cache>{stored}</c:{kind}Cache>"
    return f"<c:{kind}Ref><c:f>{escape(cells, quote=False)}</c:f>{cache}</c:{kind}Ref>"


def _points(texts: Iterable[str | None]) -> str:
    numbered = list(enumerate(texts))
    points = (
        f'<c:pt idx="{i}"><c:v>{text}</c:v></c:pt>' for i, text in numbered if text is not None
    )
    return f'<c:ptCount val="{len(numbered)}"/>{"".join(points)}'


def _number_format(bars: Bars) -> str:
    return f'<c:numFmt formatCode="{escape(bars.number_format)}" sourceLinked="0"/>'


def _line(colour: str) -> str:
    return f"<c:spPr><a:ln>{solid_fill(colour)}</a:ln></c:spPr>"


def solid_fill(colour: str) -> str:
    """Of "RRGGBB", or of one of the theme's colours."""
    kind = "schemeClr" if colour.startswith(("accent", "tx", "bg")) else "srgbClr"
    return f'<a:solidFill><a:{kind} val="{colour}"/></a:solidFill>'


def xml_text(text: str) -> str:
    return escape(printable(text), quote=False)
