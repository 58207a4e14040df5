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

from xlwings import Sheet

from xlcluster.formulas.cells import Grid
from xlcluster.live import native, scratch
from xlcluster.live.authorship import fingerprint
from xlcluster.live.cells import A1, Box, formulas, values
from xlcluster.live.changes import Changes, PartWayError, all_or_nothing, retry_once, settings
from xlcluster.live.ledger import MEMBERS, Entry, Key, Ledger
from xlcluster.live.renewal import FreshSheet, renew
from xlcluster.progress import announce
from xlcluster.templating.fill import Filled
from xlcluster.wording import listed, unused_name

ANCHOR = Box(1, 1, 1000, 100)  # what the ledger refers to: enough to outlast deleted rows
LAST_STEP = "Finishing"  # the last chance for Esc


class Delivery:
    """The sheets and columns for one data set, and what the user should be told about them."""

    def __init__(self, ledger: Ledger, dataset: int, changes: Changes) -> None:
        self.ledger, self.tabs, self.dataset, self.changes = ledger, ledger.tabs, dataset, changes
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
        from_1904 = native.counts_from_1904(self.tabs.book)
        self.changes.on_failure(self.tabs.delete_ending, self._suffix)
        with scratch.opened(self.tabs.app, filled) as (rendered, extras_by_sheet):
            for name, extras in extras_by_sheet.items():
                role = roles.get(name, name)
                temporary, box = role + self._suffix, Box.parse(extras.address) | A1
                texts, shapes = self.tabs.add_copy(rendered, name, temporary, box)
                if from_1904:
                    _enter_dates(
                        values(rendered.sheets[temporary], box), self.tabs.sheets[temporary]
                    )
                    texts = formulas(self.tabs.sheets[temporary], box)
                facts = {"pictures": shapes, "charts": extras.charts, "print": extras.page_setup}
                entry = Entry(temporary, ANCHOR, fingerprint(role, texts) | facts)
                self.record(role, entry)
                self._fresh.append(FreshSheet(role, entry, texts, extras))

    def tidy(self) -> None:
        """Whatever fails in here, the ledger points at a whole report."""
        renewed = self._renew_earlier_tabs()
        if renewed:
            entries = {(self.dataset, role): entry for role, entry in renewed.items()}
            retry_once(self.ledger.save, entries)
        names = {role: entry.sheet for role, entry in renewed.items()}
        added = [fresh for fresh in self._fresh if fresh.role not in renewed]
        taken = retry_once(native.sheet_names, self.ledger.book) if added else []
        for fresh in added:
            names[fresh.role] = unused_name(fresh.role, taken)
            retry_once(self._rename, fresh.name, names[fresh.role])
        if renewed:
            retry_once(self.tabs.delete_ending, self._suffix)
        self._say_what_was_left({fresh.role: names[fresh.role] for fresh in added})
        if self.ledger.version == 1:
            retry_once(self._show_members)
        if self._fresh:
            first = names[self._fresh[0].role]
            retry_once(self._go_to, first)

    def _rename(self, name: str, new_name: str) -> None:
        self.tabs.sheets[name].name = new_name

    def _renew_earlier_tabs(self) -> dict[str, Entry]:
        renewed = {}
        for fresh in self._fresh:
            if earlier := self.ledger.entries.get((self.dataset, fresh.role)):
                try:
                    entry = renew(self.tabs, earlier, fresh)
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


@contextmanager
def delivering(ledger: Ledger, dataset: int, active: Sheet) -> Iterator[Delivery]:
    """Whatever is written inside this is taken back if any of it fails."""
    app = ledger.tabs.app
    with (
        settings(app, calculation="manual"),
        settings(native.EditingOptions(app), copy_objects_with_cells=True),
    ):
        with all_or_nothing() as changes:
            native.go_to(ledger.book, active)  # grouped tabs would each take what one is given
            changes.on_failure(_go_back, ledger, active)
            ledger.start(active, changes)
            delivery = Delivery(ledger, dataset, changes)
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


def _enter_dates(original: Grid, copy: Sheet) -> None:
    """Dates are copied as day numbers, which are four years out in a workbook from 1904."""
    for column, cells in enumerate(zip(*original, strict=True), 1):
        filled = [(row, cell) for row, cell in enumerate(cells, 1) if cell is not None]
        for is_date, run in groupby(filled, lambda pair: isinstance(pair[1], datetime)):
            if is_date:  # one write for each run of dates, with any blanks among them
                rows = [row for row, _ in run]
                dates = [[cell] for cell in cells[rows[0] - 1 : rows[-1]]]
                Box(rows[0], column, rows[-1], column).on(copy).value = dates
