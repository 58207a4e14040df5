"""Inserts rows under a table, and makes all that refers to its body cover the new rows."""

from collections.abc import Iterator
from functools import partial

from xlcluster.errors import ClusterError, RangeError
from xlcluster.templating import chart_series, drawings, editor, elements, references
from xlcluster.templating.editor import Element, RangeRef, Sheet
from xlcluster.templating.references import Growth, filled_down

# The elements that hold a formula, outside cells.
_RULES = ("f", "formula", "formula1", "formula2", "calculatedColumnFormula", "totalsRowFormula")


def insert_rows(sheet: Sheet, at: int, count: int, table: str) -> None:
    """Insert empty rows before `at`, for the table that `table` describes to the user."""
    if max(sheet.rows()) + count > editor.MAX_ROW:
        raise RangeError(
            f"{table} needs {count:,} more rows, which would pass Excel's last row, "
            f"{editor.MAX_ROW:,}; put it at the top of a sheet of its own, or use fewer rows."
        )
    _refuse_splitting(sheet, at, table)
    _unshare_formulas(sheet)
    drawings.keep_sizes(sheet, at)
    shift = partial(editor.shift_formula, grown=sheet.name, at=at, count=count)
    missed = _missed_formulas(sheet)
    shifted = [(formula, shift(formula.text, home)) for formula, home in missed]
    sheet.insert_rows(at, count)
    for formula, text in shifted:
        elements.update_text(formula, text)
    for sort in filter(_is_table_sort, elements.table_settings(sheet)):
        sort.set("ref", shift(sort.get("ref") or "", sheet.name))


def _missed_formulas(grown: Sheet) -> Iterator[tuple[Element, str]]:
    """The formulas that the library would leave wrong, each with its sheet's name.

    It skips the rules of other sheets and of Excel tables, and misreads what is in brackets.
    """
    book = grown.book
    charted = [formula for chart in book.charts() for formula in chart.descendants("f")]
    for formula in elements.defined_names(book) + charted:
        if "[" in formula.text:
            yield formula, ""
    for sheet in book.sheets:
        skipped = list(filter(_is_rule, elements.table_settings(sheet)))
        visited = [formula for _, formula in sheet.formulas]
        if sheet is grown:
            visited += filter(_is_rule, elements.sheet_settings(sheet))
        else:
            skipped += filter(_is_rule, elements.sheet_settings(sheet))
        misread = [formula for formula in visited if "[" in formula.text]
        yield from ((formula, sheet.name) for formula in skipped + misread)


def stretch(sheet: Sheet, growth: Growth) -> None:
    """After the rows are inserted: make whatever ends on the body row reach the last new one."""
    book = sheet.book
    for other in book.sheets:
        for cell, formula in other.formulas:
            at = elements.position(cell)
            per_row = other is sheet and at.row == growth.row and at.column in growth.row_counts
            stretched = growth.stretch_formula(formula.text, other.name, per_row=per_row)
            elements.update_text(formula, stretched)
        for rule in filter(_is_rule, _outside_cells(other)):
            _stretch_rule(rule, other.name, growth)
    for name in elements.defined_names(book):
        elements.update_text(name, growth.stretch_formula(name.text, "", lone_cells=True))
    for element in _outside_cells(sheet):
        _stretch_address(element, growth)
    for cache in book.pivot_caches():
        for source in cache.descendants("worksheetSource"):
            if source.get("sheet") == sheet.name and source.has("ref"):
                source.set("ref", growth.stretch(source.get("ref") or ""))
    for chart in book.charts():
        chart_series.stretch(chart, growth)


def _outside_cells(sheet: Sheet) -> list[Element]:
    return elements.sheet_settings(sheet) + elements.table_settings(sheet)


def _is_rule(element: Element) -> bool:
    return elements.tag(element) in _RULES and bool(element.text)


def _is_table_sort(element: Element) -> bool:
    """A table's sort; the library moves the one inside its filter."""
    tags = list(map(elements.tag, (element, *elements.ancestors(element))))
    return "sortState" in tags and "autoFilter" not in tags and element.has("ref")


def _stretch_rule(rule: Element, home: str, growth: Growth) -> None:
    """One cell stands for its column in a drop-down's list, and in a sparkline outside the row."""
    owners = elements.ancestors(rule)
    if elements.tag(owners[0]) == "sparkline":
        reads_column = home != growth.sheet or _sparkline_cell(owners[0]).top != growth.row
    else:
        reads_column = any(owner.get("type") == "list" for owner in owners)
    per_row = not reads_column and home == growth.sheet
    text = growth.stretch_formula(rule.text, home, lone_cells=reads_column, per_row=per_row)
    elements.update_text(rule, text)


def _sparkline_cell(sparkline: Element) -> RangeRef:
    return RangeRef.parse(sparkline.require("sqref").text)


def _stretch_address(element: Element, growth: Growth) -> None:
    tag = elements.tag(element)
    if tag == "sparkline":
        _repeat_sparkline(element, growth)
    elif tag == "mergeCell":
        _repeat_merge(element, growth)
    elif tag == "sqref" and elements.tag(elements.parent(element)) != "sparkline":
        elements.update_text(element, growth.stretch(element.text))
    elif tag in ("table", "autoFilter", "sortState", "sortCondition") and element.has("ref"):
        element.set("ref", growth.stretch(element.get("ref") or ""))
    elif tag != "selection" and element.has("sqref"):
        element.set("sqref", growth.stretch(element.get("sqref") or ""))


def _repeat_sparkline(sparkline: Element, growth: Growth) -> None:
    cell, data = sparkline.require("sqref"), sparkline.child("f")
    if data is None or _sparkline_cell(sparkline).top != growth.row:
        return
    areas = references.areas(data.text, growth.sheet)
    counts = [growth.row_count(area) for sheet, area in areas if sheet == growth.sheet]
    copy = editor.parse(sparkline.to_xml())
    cell_at, data_at = filled_down(cell.text), filled_down(data.text)
    for offset in range(1, max(counts, default=1)):
        copy.require("sqref").set_text(cell_at(offset))
        copy.require("f").set_text(data_at(offset))
        editor.append_xml(elements.parent(sparkline), copy.to_xml())


def _repeat_merge(merge: Element, growth: Growth) -> None:
    area, merges = elements.area_of(merge), elements.parent(merge)
    if area.top == growth.row and growth.row_count(area) > 1:
        address = filled_down(area.a1)
        for offset in range(1, growth.row_count(area)):
            merges.append(Element.create(merge.name, {"ref": address(offset)}))
        merges.set("count", str(sum(1 for _ in merges.elements())))


def _refuse_splitting(sheet: Sheet, at: int, table: str) -> None:
    indivisible = [("pivot table", area) for area in sheet.pivot_table_areas()]
    for _, formula in sheet.formulas:
        if formula.get("t") in ("array", "dataTable"):
            indivisible.append(("array formula", elements.area_of(formula)))
    for kind, area in indivisible:
        if area.top < at <= area.bottom:
            raise ClusterError(
                f"{table} needs new rows, which would split the {kind} at {area.a1}; "
                "move one of them above or below the other."
            )


def _unshare_formulas(grown: Sheet) -> None:
    """Cells that shared a formula may differ after an insertion."""
    for sheet in grown.book.sheets:
        shared = elements.shared_formulas(sheet)
        if sheet is grown or any(references.may_name(text, grown.name) for _, text in shared):
            elements.unshare(shared)
