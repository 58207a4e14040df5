"""The buttons whose sheets come from the ribbon's own template, and the lesson."""

from collections.abc import Sequence
from importlib.resources import files
from typing import Any
from xml.etree import ElementTree

from xlcluster.formulas.declaration import formulas
from xlcluster.live import scratch
from xlcluster.live.request import Request
from xlcluster.reports import demo
from xlcluster.reports.render import builtin
from xlcluster.templating.content import Block, Field, Value
from xlcluster.templating.fill import Filled, fill


def page(sheets: Sequence[str], **content: Value) -> Filled:
    lazy = {name: lambda value=value: value for name, value in content.items()}
    return fill(builtin("ribbon"), lazy, sheets=sheets)


def block(headers: Sequence[str], rows: Sequence[Sequence[Any]]) -> Block:
    return Block(list(map(Field, headers, zip(*rows, strict=True))))


def example_workbook(*more_sheets: str) -> Filled:
    frames = {"buyers": demo.buyers(), "orders": demo.orders()}
    blocks = {
        name: Block([Field(str(header), frame[header].to_numpy()) for header in frame])
        for name, frame in frames.items()
    }
    return page(["Buyers", "Order Lines", *more_sheets], **blocks)


def example(request: Request) -> str:
    scratch.open_as_new(request.app, example_workbook(), "Example.xlsx")
    return "These buyers are made up. Click Find Segments to group them."


def lesson(request: Request) -> str:
    scratch.open_as_new(request.app, builtin("lesson"), "Lesson.xlsx")
    return ""


def help_page(request: Request) -> str:
    ribbon = ElementTree.fromstring(files("xlcluster.addin").joinpath("ribbon.xml").read_bytes())
    controls = [
        (control.get("label"), tip) for control in ribbon.iter() if (tip := control.get("supertip"))
    ]
    functions = [(each.name, f"{each.summary}\n{each.example}") for each in formulas().values()]
    filled = page(
        ["Help"],
        controls=block(["Control", "What it does"], controls),
        formulas=block(["Formula", "What it gives, and an example"], functions),
    )
    scratch.open_as_new(request.app, filled, "Help.xlsx")
    return ""
