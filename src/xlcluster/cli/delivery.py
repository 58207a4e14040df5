"""Runs a command's work with progress shown, writes its file and prints its result."""

import json
import sys
from collections.abc import Callable, Iterator
from contextlib import contextmanager, nullcontext
from dataclasses import dataclass
from pathlib import Path
from time import monotonic
from typing import TYPE_CHECKING, Annotated

import typer
from typer import Option

from xlcluster import second_process
from xlcluster.cli.flags import Force, Output, as_flag
from xlcluster.errors import ClusterError, Setting
from xlcluster.output import Destination
from xlcluster.progress import listening
from xlcluster.wording import listed, printable

if TYPE_CHECKING:
    from xlcluster.export.lists_folder import ListsFolder
    from xlcluster.segmenting.result import Result

QUIET_SECONDS = 3


@dataclass(frozen=True, kw_only=True)
class Delivery:
    """The flags that say what to write and print."""

    output: Output = None
    template: Annotated[Path | None, Option(help="Your own workbook with placeholders.")] = None
    deck: Annotated[Path | None, Option(help="Also write slides, to this .pptx file.")] = None
    deck_template: Annotated[Path | None, Option(help="A .pptx whose look the slides take.")] = None
    lists: Annotated[Path | None, Option(help="A folder, for a CSV of each segment.")] = None
    force: Force = False
    json: Annotated[bool, Option("--json", help="Print the figures as one JSON object.")] = False

    def run(
        self,
        work: Callable[[], "Result"],
        default_stem: str,
        inputs: tuple[Path | None, ...] = (),
        has_pictures: bool = True,
    ) -> None:
        destination = Destination.for_report(
            self.output, self.force, self.template, inputs, default_stem
        )
        inputs = (*inputs, self.deck_template)
        deck = self._deck_destination(inputs)
        with second_process.running() if has_pictures else nullcontext(), progress():
            lists = self._lists_folder(inputs)
            result = work()
            from xlcluster import export

            # A deck may be refused, so it is made before anything is written.
            write_deck = export.deck_writer(result, self.deck_template) if deck else None
            written = {"output": export.write_report(result, destination, self.template)}
            if deck and write_deck:
                written["deck"] = deck.save(write_deck)
            if lists:
                export.write_lists(result, lists)
                written["lists"] = lists.path
            figures = result.to_dict(as_flag) if self.json else {}
        if self.json:
            typer.echo(json.dumps(figures | {kind: str(path) for kind, path in written.items()}))
        else:
            _print(result, listed(map(str, written.values())))

    def _deck_destination(self, inputs: tuple[Path | None, ...]) -> Destination | None:
        if self.deck_template and not self.deck:
            raise ClusterError(
                "A look was given for slides that were not asked for", Setting("deck")
            )
        return Destination(self.deck, self.force, ".pptx", inputs) if self.deck else None

    def _lists_folder(self, inputs: tuple[Path | None, ...]) -> "ListsFolder | None":
        if self.lists is None:
            return None
        from xlcluster.export.lists_folder import ListsFolder

        return ListsFolder(self.lists, self.force, inputs)


@contextmanager
def progress() -> Iterator[None]:
    """A spinner in a terminal. A log gets a line for each step, once the work is slow."""
    if sys.stderr.isatty():
        from rich.console import Console
        from rich.text import Text

        spinner = Console(stderr=True).status("Starting")
        with spinner, listening(lambda step: spinner.update(Text(step))):
            yield
        return
    start = monotonic()

    def log(step: str) -> None:
        if monotonic() - start > QUIET_SECONDS:
            typer.echo(f"{step}...", err=True)

    with listening(log):
        yield


def _print(result: "Result", written: str) -> None:
    from rich.console import Console
    from rich.table import Column, Table

    from xlcluster.reports.render import content_of
    from xlcluster.templating.content import Formula

    content, shares = content_of(result), result.rows.profile.shares
    numbers = (Column(header, justify="right") for header in ("Rows", "Share"))
    table = Table("Cluster", "Segment", *numbers, box=None, pad_edge=False)
    for segment, size, share in zip(result.model.segments, result.sizes, shares, strict=True):
        table.add_row(str(segment.number), printable(segment.name), f"{size:,}", f"{share:.1%}")
    # No markup: a name such as [b] stays as it is.
    console = Console(markup=False, emoji=False, highlight=False)
    console.print(f"{content['title']()}\n", style="bold")
    console.print(table, "")
    for assumption in result.assumptions:
        if assumption.is_notable:
            console.print(printable(f"Assumed: {assumption.worded(as_flag)}"))
    verdict, news = ("fit", "moves.note") if result.drift else ("verdict", "headline")
    console.print(printable(f"{content[verdict]()}. {content[verdict + '.reason']()}"))
    sentence = content[news]()
    console.print(printable(str(sentence.value if isinstance(sentence, Formula) else sentence)))
    console.print(f"Wrote {written}", soft_wrap=True)
