"""The commands that write a report."""

from inspect import signature
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Any

import typer

import xlcluster
from xlcluster.cli.delivery import Delivery
from xlcluster.cli.flags import File, Flag, adding, as_keywords, option_flags

if TYPE_CHECKING:
    from xlcluster.segmenting.result import Result

_DELIVERY = list(signature(Delivery).parameters.values())
_EARLIER_REPORTS = [
    Flag("setup", Path, "A report whose Setup sheet has your choices.").parameter,
    Flag("model", Path, "A report whose segments keep their numbers and names.").parameter,
]


@adding(*_DELIVERY)
def demo(**typed: Any) -> None:
    """Segment 400 synthetic buyers of an exporter, and write the report."""

    def work() -> "Result":
        from xlcluster.reports.demo import buyers_table
        from xlcluster.segmenting.fitting import fit

        return fit(buyers_table())

    Delivery(**typed).run(work, "demo segments")


@adding(*_DELIVERY, *option_flags("report"), *_EARLIER_REPORTS)
def report(file: File, **typed: Any) -> None:
    """Find named segments among a file's rows, and write the report."""
    _run("segment", file, f"{file.stem} segments", typed)


@adding(*_DELIVERY, *option_flags("rfm"), *_EARLIER_REPORTS)
def rfm(file: File, **typed: Any) -> None:
    """Segment the customers of an order export by recency, frequency and monetary value."""
    _run("rfm", file, f"{file.stem} RFM", typed)


@adding(*_DELIVERY, *option_flags("mix"), *_EARLIER_REPORTS)
def mix(file: File, **typed: Any) -> None:
    """Segment the customers of an order export by what they buy, or by when."""
    _run("mix", file, f"{file.stem} mix", typed)


@adding(*_DELIVERY, *option_flags("assign"))
def assign(
    file: File,
    model: Annotated[Path, typer.Option(help="The report that holds the saved segments.")],
    **typed: Any,
) -> None:
    """Put new rows, or a new order export, into a report's saved segments."""
    _run("assign", file, f"{file.stem} assigned", {"model": model, **typed})


def _run(function: str, file: Path, default_stem: str, typed: dict[str, Any]) -> None:
    """Call the Python interface, which is imported only once the output has been checked."""
    delivery = Delivery(**{each.name: typed.pop(each.name) for each in _DELIVERY})
    keywords = as_keywords(typed)
    inputs = file, keywords.get("model"), keywords.get("setup")
    delivery.run(
        lambda: getattr(xlcluster, function)(file, **keywords),
        default_stem,
        inputs,
        has_pictures=function != "assign",
    )
