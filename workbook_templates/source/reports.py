"""The report, RFM and assignment templates. The ribbon copies their sheets one by one, so no sheet
refers to another, and none has an Excel table or a name of its own making."""

from pathlib import Path

from xlsxwriter import Workbook

from workbook_templates.source.look import (
    BADGE,
    BOX,
    BOX_TITLE,
    CENTRED,
    ENTRY,
    HEADER,
    INSTRUCTION,
    LEAD,
    NAME,
    NOTE,
    NUMBER,
    TEXT,
    Page,
    Style,
    workbook,
)

RENAMING = "To rename a segment, type over its name. Two with one name merge on the next run."


def report(path: Path) -> None:
    with workbook(path) as book:
        summary(book, with_actions=False)
        for sheet in (*SEARCH_SHEETS, *LAST_SHEETS):
            sheet(book)


def rfm(path: Path) -> None:
    with workbook(path) as book:
        summary(book, with_actions=True)
        for sheet in (*SEARCH_SHEETS, orders, *LAST_SHEETS):
            sheet(book)


def assign(path: Path) -> None:
    with workbook(path) as book:
        for sheet in (assigned, moves, model, data):
            sheet(book)


def summary(book: Workbook, with_actions: bool) -> None:
    """The print area and the sentences widen with the table, which may have more columns."""
    texts = [22, 36, 32] if with_actions else [28, 48]
    page = Page(book, "Summary", [8, *texts, *[13] * 9], span=len(texts) + 4)
    page.sheet.fit_to_pages(1, 1)
    page.sheet.center_horizontally()
    page.title("{{ title }}")
    page.text("{{ subtitle }}", NOTE)
    page.text("{{ headline }}", LEAD, 36)
    body = _segments(page, [*[TEXT] * (len(texts) - 1), CENTRED])
    page.sheet.data_validation(body, 1, body, 1, {"validate": "any", "input_message": RENAMING})
    page.text("{{ if segments.note }}{{ segments.note }}", NOTE)
    page.gap()
    _judgement(page, "Can you trust it? {{ verdict }}.", "{{ verdict.reason }}")
    page.text("{{ method.reason }}", NOTE)
    page.chart(190, "shares")
    page.end_print()
    page.text(RENAMING, INSTRUCTION)


def _segments(page: Page, styles: list[Style]) -> int:
    body = page.table("segments", [BADGE, NAME, *styles])
    page.repeat_in_print(body - 1)
    page.gap(4)
    return body


def _judgement(page: Page, verdict: str, reason: str) -> None:
    page.text("{{ if assumptions }}What was assumed", BOX_TITLE, 24)
    page.text("{{ if assumptions }}{{ assumptions }}", BOX | {"valign": "top"}, 20)
    page.text("{{ if assumptions }}", height=6)
    page.text(verdict, BOX_TITLE, 24)
    page.text(reason, BOX | {"valign": "top"}, 22)
    page.gap(4)


def profile(book: Workbook) -> None:
    page = Page(book, "Profile", [40, 12, *[15] * 31], landscape=False, span=6)
    figures = [TEXT, CENTRED | {"text_wrap": True}]
    page.title("How the segments differ")
    page.text("Each dot is a row, and rows that are alike lie close together.", NOTE)
    page.pictures(270, map=(0, page.last_column))
    page.heading("Averages")
    page.text("{{ profile.note }}", NOTE)
    body = page.table("profile.means", figures)
    page.repeat_in_print(body - 1, first_column=True)
    # In print this header also stands over the next two tables, so its "Average" is not shown.
    page.sheet.write(
        body - 1, 0, "{{ profile.means }}", book.add_format(HEADER | {"num_format": ";;;"})
    )
    page.heading("Against everyone", over="profile.index")
    page.text("{{ if profile.index }}{{ profile.index.note }}", NOTE)
    page.table("profile.index", figures, optional=True)
    page.heading("Medians", over="profile.medians")
    page.table("profile.medians", figures, optional=True)
    page.end_print()


def explained(book: Workbook) -> None:
    page = Page(book, "Explained", [8, 28, 64, 14, 12], landscape=False)
    page.sheet.fit_to_pages(1, 1)
    page.title("What each segment is")
    page.table("descriptions", [BADGE, NAME, TEXT, TEXT])
    page.heading("Rules of thumb")
    page.text(
        "Right: of the rows that meet the rule, the share in this segment. "
        "Finds: the share of the segment that meets it.",
        NOTE,
    )
    page.table("rules", [BADGE, NAME, TEXT, NUMBER, NUMBER])
    page.heading("Would other samples give the same segments?")
    page.text(
        "The rows are resampled and clustered again. An overlap of 1 means the same members every "
        "time; 0.75 or more is stable, and below 0.6 is unreliable.",
        NOTE,
    )
    page.table("stability", [BADGE, NAME, TEXT, NUMBER])
    page.heading("What sets the segments apart")
    body = page.table("drivers", [CENTRED, NAME, TEXT, NUMBER, CENTRED])
    page.repeat_in_print(body - 1)  # it is last, as it is the one that may run on


def unusual(book: Workbook) -> None:
    page = Page(book, "Unusual", [18, 9, 38, 38, 13, 13, 13])
    page.title("Unusual rows")
    page.text("{{ unusual.note }}")
    page.gap()
    body = page.table("unusual", [NAME, BADGE, TEXT, TEXT, NUMBER, NUMBER, NUMBER], optional=True)
    page.repeat_in_print(body - 1)
    page.sheet.freeze_panes(body, 0)


def choosing_k(book: Workbook) -> None:
    page = Page(book, "Choosing k", [12, 46, 36, 12, 12], landscape=False)
    page.sheet.fit_to_pages(1, 1)
    page.title("Why {{ k }} segments")
    page.text("{{ k.reason }}")
    page.text("{{ method.reason }}", NOTE)
    page.gap()
    page.table("k.readings", [NAME, TEXT, TEXT])
    page.gap()
    page.pictures(210, elbow=(0, 1), silhouette=(2, 4))
    page.heading("One segment fewer, or one more", over="k.neighbours")
    page.table("k.neighbours", [BADGE, TEXT, TEXT], optional=True)
    page.heading("The figures, by {{ method }}")
    page.table("k.figures", [BADGE, TEXT, TEXT, NUMBER, NUMBER])


def dendrogram(book: Workbook) -> None:
    page = Page(book, "Dendrogram", [27] * 5)
    page.sheet.fit_to_pages(1, 1)
    page.title("The family tree of the rows")
    page.text("{{ dendrogram.note }}")
    page.pictures(300, dendrogram=(0, 4))
    page.heading("The last merges")
    page.table("merges", [CENTRED])


def orders(book: Workbook) -> None:
    page = Page(book, "Orders", [58, 16, 22], landscape=False)
    page.title("Where every order line went")
    page.text("{{ orders.note }}")
    page.gap()
    page.table("reconciliation", [TEXT, NUMBER, NUMBER])


def setup(book: Workbook) -> None:
    page = Page(book, "Setup", [26, 22, 16, 68, 15, 9, 9, 9, 10])
    page.title("What was done to each column")
    page.instruction(
        "To overrule a decision, change a yellow cell here or under Settings. Then click Find "
        "Segments, RFM or Mix again, or give this file to the command line with --setup."
    )
    body = page.table("setup", [NAME, TEXT, TEXT, TEXT, ENTRY])
    page.repeat_in_print(body - 1)
    page.heading("Notes")
    page.text("{{ setup.notes }}")
    page.end_print()
    page.heading("To overrule an assumption", over="setup.remedies")
    page.text("{{ if setup.remedies }}{{ setup.remedies }}")
    page.heading("Settings")
    page.table("setup.settings", [NAME, ENTRY, TEXT | {"text_wrap": False}, TEXT])


def model(book: Workbook) -> None:
    page = Page(book, "Model", [32, 44, *[14] * 22], span=6)
    page.title("Try a customer")
    page.instruction(
        "Type into the yellow cells. These are Excel's own formulas, and need no add-in. "
        "Further down you may rename a segment; leave the rest as it is."
    )
    page.table("scorecard.answer", [BOX, BOX_TITLE], header=False)
    page.gap()
    page.table("scorecard", [NAME, ENTRY, TEXT | {"text_wrap": False}])
    page.end_print()
    page.heading("The saved segments")
    page.text("{{ model.note }}", NOTE)
    page.table("model.segments", [BADGE, NAME, NUMBER, CENTRED, NUMBER])
    page.gap(14)
    page.table("model.columns", [TEXT, TEXT, NUMBER])
    page.gap(14)
    page.table("model.settings", [TEXT, TEXT, TEXT])
    page.heading("The scorecard's working")
    page.table("scorecard.prepared", [TEXT, NUMBER])
    page.gap(14)
    page.table("scorecard.distances", [CENTRED, NUMBER])


def assigned(book: Workbook) -> None:
    page = Page(book, "Assigned", [9, 50, *[14] * 6], span=6)
    page.sheet.fit_to_pages(1, 1)
    page.title("{{ title }}")
    page.text("{{ model.note }}", NOTE)
    page.gap()
    _judgement(page, "{{ fit }}.", "{{ fit.reason }}")
    _segments(page, [NUMBER])
    page.chart(190, "shares")
    page.text("{{ moves.note }}", LEAD, 36)
    page.text("{{ notes }}", NOTE)
    page.end_print()


def moves(book: Workbook) -> None:
    page = Page(book, "Moves", [40, *[24] * 13], span=4)
    page.title("Who moved")
    page.text("{{ moves.note }}")
    page.gap()
    page.table("moves", [NAME, CENTRED], optional=True)
    page.heading("What those customers have spent", over="moves.money")
    page.table("moves.money", [NAME, CENTRED], optional=True)
    page.heading("Who moved, is new or is absent", over="movers")
    body = page.table("movers", [NAME, TEXT], optional=True)
    page.repeat_in_print(body - 1, first_column=True)


def data(book: Workbook) -> None:
    page = Page(book, "Data", [])
    page.sheet.hide_gridlines(1)  # shown on screen, but not printed
    page.sheet.write(0, 0, "{{ data }}", book.add_format(HEADER | {"align": "center"}))
    page.sheet.freeze_panes(1, 0)
    page.sheet.autofilter(0, 0, 1, 0)
    page.repeat_in_print(0, first_column=True)


SEARCH_SHEETS = (profile, explained, unusual, choosing_k, dendrogram)
LAST_SHEETS = (setup, model, data)
