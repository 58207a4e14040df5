"""The template of the report on what customers buy, or when."""

from pathlib import Path

from xlsxwriter import Workbook

from workbook_templates.source import reports
from workbook_templates.source.look import CENTRED, NOTE, TEXT, Page, workbook


def build(path: Path) -> None:
    with workbook(path) as book:
        reports.summary(book, with_actions=True)
        for sheet in (_mix, reports.orders, *reports.LAST_SHEETS):
            sheet(book)


def _mix(book: Workbook) -> None:
    page = Page(book, "Mix", [36, 12, *[17] * 31], landscape=False, span=6)
    figures = [TEXT, CENTRED | {"text_wrap": True}]
    page.title("{{ mix.title }}")
    page.text("{{ mix.note }}", NOTE, 30)
    page.pictures(250, mix=(0, page.last_column))
    page.heading("Who they are")
    page.table("mix.customers", figures)
    page.heading("Every share")
    body = page.table("mix", figures)
    page.repeat_in_print(body - 1, first_column=True)
    page.end_print()
