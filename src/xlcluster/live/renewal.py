"""Moves a fresh sheet's contents onto the earlier tab, so that references to that tab survive."""

from collections import Counter
from contextlib import suppress
from dataclasses import dataclass, replace

from xlcluster.live import native
from xlcluster.live.authorship import would_lose_text
from xlcluster.live.cells import Texts, quoted
from xlcluster.live.changes import retry_once, settings
from xlcluster.live.extras import Extras
from xlcluster.live.ledger import Entry
from xlcluster.live.tabs import Tabs


@dataclass(frozen=True)
class FreshSheet:
    """A rendered sheet that has been added to the workbook, under a temporary name."""

    role: str
    entry: Entry
    texts: Texts
    extras: Extras

    @property
    def name(self) -> str:
        return self.entry.sheet


def renew(tabs: Tabs, earlier: Entry, fresh: FreshSheet) -> Entry | None:
    """The tab's new entry. None, with nothing done, if it holds any work of the user's."""
    tab = earlier.sheet
    present = retry_once(tabs.contents_if_plain, tab)
    if not present or would_lose_text(earlier.facts, present.texts, fresh.texts):
        return None
    if Counter(present.shapes) - Counter(earlier.facts["pictures"]):
        return None
    if _can_keep_charts(earlier, fresh, present.shapes):
        retry_once(_copy_cells_alone, tabs, tab, fresh)
        shapes = present.shapes
    else:
        try:
            shapes = _copy_with_shapes(tabs, tab, fresh, present.shapes)
        except (Exception, KeyboardInterrupt):  # once more, from whatever the first try left
            shapes = _copy_with_shapes(tabs, tab, fresh, tabs.shapes(tab))
    retry_once(_copy_arrows_and_page_setup, tabs, earlier, fresh)
    return replace(fresh.entry, sheet=tab, facts=fresh.entry.facts | {"pictures": shapes})


def _can_keep_charts(earlier: Entry, fresh: FreshSheet, shapes: list[str]) -> bool:
    """A chart follows its cells, and the user may have restyled it, so it stays while it fits."""
    is_alike = bool(fresh.extras.charts) and fresh.extras.charts == earlier.facts.get("charts")
    return is_alike and not fresh.extras.has_pictures and shapes == earlier.facts["pictures"]


def _copy_cells_alone(tabs: Tabs, tab: str, fresh: FreshSheet) -> None:
    with settings(native.EditingOptions(tabs.app), copy_objects_with_cells=False):
        tabs.overwrite(tab, fresh.name, old_shapes=[])


def _copy_with_shapes(tabs: Tabs, tab: str, fresh: FreshSheet, old_shapes: list[str]) -> list[str]:
    """Returns the names that the pictures and charts have on the tab."""
    shapes, expected = tabs.overwrite(tab, fresh.name, old_shapes), fresh.entry.facts["pictures"]
    if not expected:
        return []
    if len(shapes) != len(expected):
        raise RuntimeError(f"{len(shapes)} of {len(expected)} pictures were copied")
    if fresh.extras.charts:  # which go on reading the sheet that they came from
        for series in native.chart_series(tabs.sheets[tab]):
            formula = native.series_formula(series).replace(quoted(fresh.name), quoted(tab))
            native.set_series_formula(series, formula)
    return shapes


def _copy_arrows_and_page_setup(tabs: Tabs, earlier: Entry, fresh: FreshSheet) -> None:
    if fresh.extras.arrows:
        native.put_filter_arrows(tabs.sheets[earlier.sheet], fresh.extras.arrows)
    printing, before = fresh.entry.facts["print"], earlier.facts.get("print", {})
    if changed := [name for name in native.PAGE_SETUP if printing.get(name) != before.get(name)]:
        with suppress(Exception):  # Excel has no page set-up without a printer
            native.copy_page_setup(tabs.sheets[fresh.name], tabs.sheets[earlier.sheet], changed)
