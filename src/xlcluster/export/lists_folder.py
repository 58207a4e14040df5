"""The folder of lists, in which all of them appear together or not at all."""

import csv
import re
import unicodedata
from collections.abc import Iterator, Mapping
from contextlib import ExitStack, contextmanager, suppress
from dataclasses import dataclass
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import TYPE_CHECKING

from xlcluster import output
from xlcluster.errors import ClusterError, Setting

if TYPE_CHECKING:
    import pyarrow as pa

LONGEST_NAME = 55  # at 4 bytes a letter, a file name stays within 255
LABEL_HEADERS = ["Cluster", "Segment"]
_IN_WORDS = "'-"
_LIST_NAME = re.compile(r"Segment \d+( - .+)?\.csv")


def file_name(number: int, name: str) -> str:
    """Such as "Segment 2 - Big spenders.csv". Only a name's words reach the path."""
    kept = (
        char if unicodedata.category(char)[0] in "LMN" or char in _IN_WORDS else " "
        for char in name
    )
    words = " ".join("".join(kept).split()).strip(f"{_IN_WORDS} ")[:LONGEST_NAME].rstrip()
    return f"Segment {number} - {words}.csv" if words else f"Segment {number}.csv"


@dataclass(frozen=True)
class ListsFolder:
    """The folder that was asked for, checked before any work is done. Its other files stay."""

    path: Path
    force: bool
    inputs: tuple[Path | None, ...] = ()

    def __post_init__(self) -> None:
        if self.path.exists() and not self.path.is_dir():
            raise ClusterError(f"{self.path} is a file; give a folder for the lists.")
        if not self.path.parent.is_dir():
            raise ClusterError(
                f"There is no folder {self.path.parent}; create it or choose another."
            )
        self._to_replace([])

    def save(self, lists: Mapping[str, "pa.Table"]) -> list[Path]:
        """Write the tables under their file names."""
        from xlcluster.export.csv_text import write_csv

        targets = [self.path / name for name in lists]
        try:
            with self._work_folder() as work, ExitStack() as undo:
                for name, table in lists.items():
                    with (work / name).open("wb") as stream:
                        write_csv(table, stream)
                for earlier in self._to_replace(targets):
                    aside = earlier.replace(work / f"old {earlier.name}")
                    undo.callback(aside.replace, earlier)
                for target in targets:
                    target.touch(exist_ok=False)  # of two runs that want one name, one gets it
                    undo.callback(target.unlink)
                    (work / target.name).replace(target)
                undo.pop_all()
        except OSError as error:
            raise ClusterError(
                f"The lists could not be written in {self.path} ({error.strerror}); "
                "close any that is open, or choose another folder."
            ) from error
        return targets

    def _to_replace(self, targets: list[Path]) -> list[Path]:
        """The files that must go. An earlier list left among new ones could be mailed in error."""
        earlier = sorted(filter(_is_list, self.path.glob("Segment *.csv")))
        replaced = list(dict.fromkeys([*earlier, *filter(Path.exists, targets)]))
        if earlier and not self.force:
            cause = f"{self.path} already holds lists, such as {earlier[0].name}"
            raise ClusterError(cause, "choose another folder", Setting("force", (True,)))
        for path in replaced:
            output.protect(path, self.inputs)
            output.check_target(path, self.force)
        return replaced

    @contextmanager
    def _work_folder(self) -> Iterator[Path]:
        is_new = not self.path.exists()
        self.path.mkdir(exist_ok=True)
        try:
            with TemporaryDirectory(prefix=".xlcluster-", dir=self.path) as work:
                yield Path(work)
        finally:
            if is_new and not any(self.path.iterdir()):
                self.path.rmdir()


def _is_list(path: Path) -> bool:
    """Whether we wrote this file: it has our last two columns, and the name that they give."""
    if not _LIST_NAME.fullmatch(path.name):
        return False
    unreadable = suppress(OSError, ValueError, csv.Error)
    with unreadable, path.open(encoding="utf-8", newline="") as stream:
        rows = csv.reader(stream)
        if next(rows, [])[-2:] == LABEL_HEADERS:
            if (first := next(rows, None)) is None:
                return True  # a saved segment may have no rows this month
            *_, number, name = first
            return path.name == file_name(int(number), name)
    return False
