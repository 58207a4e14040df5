"""Brings a report into the open workbook, so that the old one or the new one is always whole.

The new sheets are first added beside the old ones, and the labels written. Until the ledger is
saved, a failure takes all that back. From then on the new report stands, and the rest only tidies:
each new sheet takes its proper name, or moves onto the earlier tab if the user has left that alone.
"""

from collections.abc import Iterator, Mapping
from contextlib import contextmanager, suppress
from datetime import datetime
from itertools import groupby
from secrets import token_hex

from xlwings import App, Sheet

from xlcluster.live import native, scratch
from xlcluster.live.authorship import fingerprint
from xlcluster.live.cells import A1, Box, formulas, used, values
from xlcluster.live.changes import Changes, PartWayError, all_or_nothing, retry_once, settings
from xlcluster.live.extras import Extras
from xlcluster.live.ledger import MEMBERS, Entry, Key, Ledger
from xlcluster.live.renewal import FreshSheet, renew
from xlcluster.progress import announce
from xlcluster.templating.fill import Filled
from xlcluster.wording import listed, unused_name

ANCHOR = Box(1, 1, 1000, 100)  # what the ledger refers to: enough to outlast deleted rows
LAST_STEP = "Finishing"  # the last chance for Esc


class Delivery:
    """The sheets and columns for one data set, and what the user should be told about them."""

    def __init__(self, app: App, ledger: Ledger, dataset: int, changes: Changes) -> None:
        self.app, self.ledger, self.dataset, self.changes = app, ledger, dataset, changes
        self.notes: list[str] = []
        self.entries: dict[Key, Entry | None] = {}
        self.failure: BaseException | None = None  # in tidying, when the new report stands
        self._fresh: list[FreshSheet] = []
        self._left_alone: list[str] = []  # the earlier tabs that hold work of the user's
        # A name with this ending can only be of a sheet that this run added.
        self._suffix = f" ~{token_hex(3)}"

    def record(self, role: str, entry: Entry | None) -> None:
        """None gives up what has had that role."""
        self.entries[self.dataset, role] = entry

    def bring(self, filled: Filled, roles: Mapping[str, str]) -> None:
        """Add the rendered sheets, of which `roles` renames some."""
        announce("Writing the report")
        book, sheets = self.ledger.book, self.ledger.sheets
        from_1904, last = native.counts_from_1904(book), sheets(len(sheets))
        self.changes.on_failure(self._delete_added_sheets)
        with scratch.opened(self.app, filled) as (rendered, extras):
            originals = rendered.sheets
            for name in filled.drawing_counts:
                role, original = roles.get(name, name), originals[name]
                original.name = temporary = role + self._suffix
                native.copy_sheet(original, after=last)
                last = sheets[temporary]
                if from_1904:
                    _enter_dates(original, last)
                self._take_in(role, last, temporary, extras[name])

    def _take_in(self, role: str, sheet: Sheet, name: str, extras: Extras) -> None:
        texts = formulas(sheet, Box.parse(extras.address) | A1)
        shapes = native.shape_names(sheet) if extras.has_pictures or extras.charts else []
        facts = {"pictures": shapes, "charts": extras.charts, "print": extras.page_setup}
        self.record(role, entry := Entry(name, ANCHOR, fingerprint(role, texts) | facts))
        self._fresh.append(FreshSheet(role, sheet, entry, texts, extras))

    def tidy(self) -> None:
        """Whatever fails in here, the ledger points at a whole report."""
        renewed = self._renew_earlier_tabs()
        if renewed:
            retry_once(self.ledger.save, {(self.dataset, r): e for r, e in renewed.items()})
        names = {role: entry.sheet for role, entry in renewed.items()}
        added = [fresh for fresh in self._fresh if fresh.role not in renewed]
        taken = retry_once(native.sheet_names, self.ledger.book) if added else []
        for fresh in self._fresh:
            if fresh.role in renewed:
                retry_once(native.delete_sheet, fresh.sheet.api)
            else:
                names[fresh.role] = unused_name(fresh.role, taken)
                retry_once(setattr, fresh.sheet, "name", names[fresh.role])
        self._say_what_was_left({fresh.role: names[fresh.role] for fresh in added})
        if self.ledger.version == 1:
            retry_once(self._show_members)
        if self._fresh:
            first = names[self._fresh[0].role]
            retry_once(self._go_to, first)

    def _renew_earlier_tabs(self) -> dict[str, Entry]:
        renewed = {}
        for fresh in self._fresh:
            if earlier := self.ledger.entries.get((self.dataset, fresh.role)):
                try:
                    tab = retry_once(self.ledger.sheets, earlier.sheet)
                    entry = renew(self.app, tab, earlier, fresh)
                except (Exception, KeyboardInterrupt) as failure:
                    self.failure = failure
                    self.notes.append(f"Excel would not renew {earlier.sheet}, so do not use it.")
                    continue
                if entry:
                    renewed[fresh.role] = entry
                else:
                    self._left_alone.append(earlier.sheet)
        return renewed

    def _say_what_was_left(self, added: dict[str, str]) -> None:
        if theirs := self._left_alone:
            whose = "it was left as it was" if len(theirs) == 1 else "they were left as they were"
            self.notes.append(f"You have worked on {listed(theirs)}, so {whose}.")
        earlier = {role for dataset, role in self.ledger.entries if dataset == self.dataset}
        if replacements := [name for role, name in added.items() if role in earlier]:
            self.notes.append(f"The new figures are on {listed(replacements)}.")

    def _show_members(self) -> None:
        """In format 1 this list of IDs was hidden, so a user could pass it on unawares."""
        for (_, role), entry in self.ledger.entries.items():
            if role == MEMBERS:
                self.ledger.sheets[entry.sheet].visible = True

    def _go_to(self, name: str) -> None:
        sheet = self.ledger.sheets[name]
        if sheet.visible not in (True, -1):  # Windows says -1 for visible, and 2 for very hidden
            sheet.visible = True
        native.go_to(self.ledger.book, sheet)

    def _delete_added_sheets(self) -> None:
        for name in native.sheet_names(self.ledger.book):
            if name.endswith(self._suffix):
                native.delete_sheet(self.ledger.sheets[name].api)


@contextmanager
def delivering(app: App, ledger: Ledger, dataset: int, active: Sheet) -> Iterator[Delivery]:
    """Whatever is written inside this is taken back if any of it fails."""
    with (
        settings(app, calculation="manual"),
        settings(native.EditingOptions(app), copy_objects_with_cells=True),
    ):
        with all_or_nothing() as changes:
            native.go_to(ledger.book, active)  # grouped tabs would each take what one is given
            changes.on_failure(_go_back, ledger, active)
            ledger.start(active, changes)
            delivery = Delivery(app, ledger, dataset, changes)
            yield delivery
            announce(LAST_STEP)
            ledger.save(delivery.entries, changes)
        try:
            delivery.tidy()
        except (Exception, KeyboardInterrupt) as failure:
            delivery.failure = failure
            delivery.notes.append(
                "The new report is whole, but Excel stopped before it was tidied; where a sheet "
                "has a twin with a ~ in its name, the twin is the new one."
            )
    if delivery.failure:
        raise PartWayError(" ".join(delivery.notes)) from delivery.failure


def _go_back(ledger: Ledger, active: Sheet) -> None:
    with suppress(Exception):  # on a Mac, the user may have renamed it meanwhile
        retry_once(native.go_to, ledger.book, active)


def _enter_dates(original: Sheet, copy: Sheet) -> None:
    """Dates are copied as day numbers, which are four years out in a workbook from 1904."""
    for column, cells in enumerate(zip(*values(original, used(original)), strict=True), 1):
        top = 1
        for _, group in groupby(cells, lambda cell: isinstance(cell, datetime | None)):
            run = list(group)
            if dates := [index for index, cell in enumerate(run) if cell is not None]:
                first, last = dates[0], dates[-1]
                if isinstance(run[first], datetime):
                    box = Box(top + first, column, top + last, column)
                    box.on(copy).value = [[cell] for cell in run[first : last + 1]]
            top += len(run)
