"""Makes the template's own charts follow a table that grew."""

from xlcluster.templating import editor, elements
from xlcluster.templating.editor import Element, RangeRef
from xlcluster.templating.references import Growth, areas

MOST_SERIES = 255  # Excel's limit
VALUES, NAME = ("val", "yVal"), ("tx",)  # the tags of those parts of a series


def stretch(chart: Element, growth: Growth) -> None:
    """A series that runs down a column gets longer; one that runs along the row is repeated."""
    for series in list(chart.descendants("ser")):
        values = _in_row(series, VALUES, growth)
        if values and (values.width > 1 or _in_row(series, NAME, growth)):
            _repeat(series, chart, growth, growth.row_count(values))
            continue
        for formula in series.descendants("f"):
            if not any(elements.tag(owner) == "tx" for owner in elements.ancestors(formula)):
                stretched = growth.stretch_formula(formula.text, "", lone_cells=True)
                elements.update_text(formula, stretched)


def _role(formula: Element, series: Element) -> str:
    """The tag of the part of the series that holds the formula."""
    owners = [formula, *elements.ancestors(formula)]
    return next(elements.tag(owner) for owner in owners if owner.parent is series)


def _in_row(series: Element, roles: tuple[str, ...], growth: Growth) -> RangeRef | None:
    """What the series reads in one of these roles, if that lies within the growing row."""
    for formula in series.descendants("f"):
        if _role(formula, series) in roles:
            for sheet, area in areas(formula.text, ""):
                if sheet == growth.sheet and area.top == area.bottom == growth.row:
                    return area
    return None


def _repeat(series: Element, chart: Element, growth: Growth, row_count: int) -> None:
    all_series = list(chart.descendants("ser"))
    numbers = [
        int(each.require(tag).get("val") or 0) for each in all_series for tag in ("idx", "order")
    ]
    previous = series
    for offset in range(1, min(row_count, MOST_SERIES - len(all_series) + 1)):
        copy = editor.parse(series.to_xml())
        for tag in ("idx", "order"):
            copy.require(tag).set("val", str(max(numbers) + offset))
        for formula in copy.descendants("f"):
            formula.set_text(growth.move_within(formula.text, offset))
        # Without the first series' colours and identity, Excel gives each its own.
        for part in (*copy.children_named("marker"), copy):
            for own in (*part.children_named("spPr"), *part.children_named("extLst")):
                part.remove(own)
        elements.parent(series).insert_after(previous, copy)
        previous = copy
