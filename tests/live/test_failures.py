"""Whatever fails, and whatever the user does meanwhile, the old report or the new one is whole."""

from contextlib import suppress
from itertools import count

import pytest

from tests.live.conftest import short_report
from tests.live.test_find_segments import as_table
from tests.support.calc_desk import on_mac
from tests.support.calc_mac import CommandError
from tests.support.calc_objects import ExcelError
from tests.support.calc_windows import ComError
from xlcluster.live import reporting
from xlcluster.live.changes import PartWayError
from xlcluster.live.job import Job
from xlcluster.live.tabs import MacroError
from xlcluster.options import Options
from xlcluster.progress import listening

SHEETS = ["Summary", "Data"]
SETTINGS = ("ScreenUpdating", "DisplayAlerts", "EnableEvents", "Calculation", "StatusBar")
SETTERS = {f"Application.{name}=" for name in SETTINGS} | {
    *("set screen_updating", "set display_alerts", "set enable_events"),
    *("set calculation", "set status_bar"),
}


class Rehearsal:
    """One click, again and again from the same start. Two sheets stand for the report."""

    def __init__(self, desk, buyers, monkeypatch, refresh):
        self.desk = desk
        desk.open({"Buyers": buyers, "Mine": [["=Buyers!G2"]]}, as_table(buyers))
        desk["Buyers!G2"].value = "Neighbour"
        monkeypatch.setattr(
            reporting, "render", lambda *a, **k: short_report(*a, sheets=SHEETS, **k)
        )
        if refresh:
            desk.click("find", "Buyers!A1", k=2)
            desk["Mine!A2"].value = "=Summary!A1"
        result = desk.job().segment(Options(k=5))
        filled = reporting.render(result, members_only=True)
        monkeypatch.setattr(Job, "segment", lambda job: result)
        monkeypatch.setattr(reporting, "render", lambda *_, **__: filled)
        self.start_file = desk.save("start.xlsx")
        self.start()
        self.before, self.old = self.state(), self.report()
        assert desk.click("find") == ""
        self.calls, self.after, self.new = desk.calls, self.state(), self.report()
        self.start()

    def start(self):
        self.desk.calc.reset()
        self.desk.open_file(self.start_file)
        self.desk.select("Buyers!A1")

    def state(self):
        desk = self.desk
        sheets = {name: desk.entered(name) for name in desk.sheet_names if name != "xlcluster"}
        return desk.sheet_names, sheets, desk.ask("tables", "Buyers"), len(desk.excel.books)

    def report(self):
        """What the record takes the report to be."""
        desk = self.desk
        entries = desk.ledger.entries.items()
        sheets = {role: entry.sheet for (_, role), entry in entries if entry.is_sheet}
        return {r: (desk.entered(s), len(desk.ask("shape_names", s))) for r, s in sheets.items()}

    def click(self, hook):
        self.desk.before_call = hook
        with suppress(ComError, CommandError, KeyError, MacroError, PartWayError):
            self.desk.click("find")
        self.desk.excel.books[0].Activate()

    def check_nothing_is_lost(self, why):
        desk = self.desk
        assert self.report() in (self.old, self.new), why
        data = {at: text for at, text in desk.entered("Buyers").items() if at[1] < 5}
        assert data.items() <= self.before[1]["Buyers"].items() and len(data) == 305, why
        assert desk["Mine!A1"].value == "Neighbour", why
        assert "#REF" not in str(desk.entered("Mine")), why


def refusing(calls, number, how):
    """Excel refuses that call once, or every call like it from then on, or every call at all."""

    numbers = count()

    def hook(name):
        now = next(numbers)
        is_refused = {"once": now == number, "alike": name == calls[number], "all": True}[how]
        if now >= number and is_refused:
            raise ExcelError("Excel is busy")

    return hook


def fail_in_turn(rehearsal, how, step=1):
    desk, calls = rehearsal.desk, rehearsal.calls
    settings, seen = dict(desk.excel.settings), []
    for number in range(0, len(calls), step):
        if how == "alike" and calls[number - 1 : number + 1] in seen:
            continue
        seen.append(calls[number - 1 : number + 1])
        why = f"{calls[number]}, call {number}"
        rehearsal.click(refusing(calls, number, how))
        state = rehearsal.state()
        if how == "once" or (how == "alike" and calls[number] not in SETTERS):
            assert desk.excel.settings == settings, why
        if how == "once":
            assert state in (rehearsal.before, rehearsal.after), why
        rehearsal.check_nothing_is_lost(why)
        if state != rehearsal.before or desk.excel.settings != settings:
            rehearsal.start()
        desk.select("Buyers!A1")


@pytest.mark.slow
@pytest.mark.parametrize(
    ("desk", "refresh", "how"),
    [
        ("windows", True, "once"),
        ("windows", True, "alike"),
        ("mac", True, "once"),
        ("mac", True, "all"),
        ("mac", False, "once"),
        ("windows", False, "all"),
    ],
    indirect=["desk"],
)
def test_every_call_fails_in_turn(desk, buyers, monkeypatch, refresh, how):
    fail_in_turn(Rehearsal(desk, buyers.head(60), monkeypatch, refresh), how)


@pytest.mark.parametrize("how", ["once", "alike"])
def test_some_calls_fail_in_turn(desk, buyers, monkeypatch, how):
    fail_in_turn(Rehearsal(desk, buyers.head(60), monkeypatch, True), how, step=29)


@pytest.mark.parametrize("refresh", [False, True])
def test_esc_at_any_step_leaves_the_workbook_as_it_was(desk, buyers, monkeypatch, refresh):
    Rehearsal(desk, buyers.head(60), monkeypatch, refresh)
    before = desk.state()
    for last_step in count():
        steps = count()

        def press_esc(step, steps=steps, last_step=last_step):
            if next(steps) == last_step:
                raise KeyboardInterrupt

        with suppress(KeyboardInterrupt), listening(press_esc):
            desk.click("find")
            break
        assert desk.state() == before
    assert last_step >= 3


def test_a_sheet_that_excel_will_not_renew_is_replaced_and_the_user_told(done):
    def refuse_to_copy(name):
        if name == "VBA: Range.Copy":
            raise ExcelError("Excel is busy")

    done.before_call = refuse_to_copy
    with pytest.raises(PartWayError, match="Excel would not renew Summary"):
        done.click("find", k=4)
    assert "4 segments" in done.text("Summary (2)")
    assert done.click("assign", "Buyers!A1") == done.click("find", k=3) == ""


def rename_the_data(desk):
    desk.excel.books[0].Worksheets.Item("Buyers").Name = "Customers"
    return "Customers", "Neighbour"


def add_a_sheet(desk):
    sheets = desk.excel.books[0].Worksheets
    active = desk.excel.active
    sheet = sheets.Add(sheets.Item(1))
    sheet.Name, sheet.Range("A1").Value = "Notes", "Typed meanwhile"
    active.Activate()
    return "Notes", "Typed meanwhile"


def edit(name, address):
    def act(desk):
        desk.excel.books[0].Worksheets.Item(name).Range(address).Value = "Typed meanwhile"
        return name, "Typed meanwhile"

    return act


MEDDLING = {
    "rename the data": rename_the_data,
    "add a sheet": add_a_sheet,
    "edit the data": edit("Buyers", "B9"),
    "edit a label": edit("Buyers", "G9"),
    "edit the report": edit("Summary", "M2"),
}


@on_mac
@pytest.mark.parametrize("meddling", MEDDLING)
@pytest.mark.parametrize("step", [41, pytest.param(5, marks=pytest.mark.slow)])
def test_on_a_mac_the_user_goes_on_working(desk, buyers, monkeypatch, meddling, step):
    rehearsal = Rehearsal(desk, buyers.head(60), monkeypatch, True)
    calls = rehearsal.calls
    # No program can see an edit in the few calls between its last look and its write.
    blind = set()
    if meddling in ("edit a label", "edit the report"):
        write = calls.index("set value" if "label" in meddling else "copy_range range")
        blind = set(range(write - 12, write + 12))
    for number in sorted(set(range(5, len(calls), step)) - blind):
        numbers, typed = count(), []

        def meddle(name, numbers=numbers, number=number, typed=typed):
            if next(numbers) == number:
                typed += MEDDLING[meddling](desk)

        rehearsal.click(meddle)
        name, text = typed
        assert text in desk.text(name), f"{calls[number]}, call {number}"
        assert rehearsal.report().keys() == rehearsal.old.keys()
        assert not [name for name in desk.sheet_names if "~" in name]
        rehearsal.start()
