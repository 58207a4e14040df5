"""Output appears whole or not at all, and never in place of a file unasked."""

import errno
import os
import secrets
import shutil
import sys
from collections.abc import Callable, Iterable, Iterator
from contextlib import contextmanager, suppress
from dataclasses import dataclass
from pathlib import Path
from typing import BinaryIO, Self

from xlcluster.errors import ClusterError, Setting
from xlcluster.wording import numbered_if_taken

_PROGRAMS = {".pptx": "PowerPoint"}  # all else that we write is for Excel
_REMEDIES: dict[int | None, str] = {
    errno.ENOSPC: "free some space",
    errno.ENAMETOOLONG: "choose a shorter name",
}

Write = Callable[[BinaryIO], object]


class NameTaken(ClusterError):
    def __init__(self, path: Path) -> None:
        super().__init__(f"{path} already exists", "choose another name", Setting("force", (True,)))


def free_name(path: Path) -> Path:
    """`path`, or the first of "name (2)", "name (3)"... that is not taken."""
    return path.with_stem(numbered_if_taken(path.stem, lambda stem: path.with_stem(stem).exists()))


@dataclass(frozen=True)
class Destination:
    """The file that was asked for, checked before any work is done, or else a free name."""

    path: Path | None
    force: bool
    suffix: str
    inputs: Iterable[Path | None] = ()
    default_stem: str = "segments"

    def __post_init__(self) -> None:
        if self.path:
            with _plain_errors(self.path):
                protect(self.path, self.inputs)
                check_target(self.path, self.force)
            _check_suffix(self.path, self.suffix)

    @classmethod
    def for_report(
        cls,
        path: Path | None,
        force: bool,
        template: Path | None,
        inputs: Iterable[Path | None],
        default_stem: str = "segments",
    ) -> Self:
        has_macros = template and template.suffix.lower() in (".xlsm", ".xltm")
        suffix = ".xlsm" if has_macros else ".xlsx"
        return cls(path, force, suffix, (*inputs, template), default_stem)

    def save(self, write: Write) -> Path:
        path = self.path or Path(self.default_stem + self.suffix)
        with _plain_errors(path):
            if self.path is None:
                return _save_under_free_name(path, write)
            _save_whole(path, write, self.force)
        return path


def check_target(path: Path, force: bool) -> None:
    """Refuse a path that cannot be written, before the work is done and again after."""
    if path.is_dir():
        raise ClusterError(f"{path} is a folder; give a file name, such as segments.xlsx.")
    if not path.parent.is_dir():
        raise ClusterError(f"There is no folder {path.parent}; create it or choose another.")
    if not path.exists():
        return
    if not force:
        raise NameTaken(path)
    # Not every system locks an open workbook, so look for the owner file that Excel puts beside it.
    if path.with_name(f"~${path.name}").exists():
        program = _PROGRAMS.get(path.suffix.lower(), "Excel")
        raise ClusterError(f"{path.name} is open in {program}; close it or choose another name.")


@contextmanager
def _plain_errors(path: Path) -> Iterator[None]:
    try:
        yield
    except OSError as error:
        remedy = _REMEDIES.get(error.errno, "close it if it is open")
        raise ClusterError(
            f"{path} could not be written ({error.strerror}); {remedy}, or save elsewhere."
        ) from error


def _save_whole(path: Path, write: Write, force: bool = False) -> None:
    """The content takes the name `path` only once it is complete."""
    check_target(path, force)
    if path.is_symlink():
        path = path.resolve()  # the link stays, and leads to the new file
    partial = path.with_name(f".xlcluster-{secrets.token_hex(8)}.part")
    try:
        with partial.open("xb") as stream:
            if path.exists():
                _copy_permissions(path, partial)
            write(stream)
            stream.flush()
            os.fsync(stream.fileno())
        check_target(path, force)
        if not force:
            path.touch(exist_ok=False)  # of two runs that want one name, only one gets it
        partial.replace(path)
    except FileExistsError as error:
        raise NameTaken(path) from error
    finally:
        if partial.exists():  # a read-only folder would refuse the attempt
            partial.unlink()


def _copy_permissions(old: Path, new: Path) -> None:
    """Before anything is written, so that a private report is never readable by others."""
    shutil.copymode(old, new)
    if sys.platform == "win32":
        import win32security

        rights = win32security.DACL_SECURITY_INFORMATION
        win32security.SetFileSecurity(
            str(new), rights, win32security.GetFileSecurity(str(old), rights)
        )
        return
    unchanged, before = -1, old.stat()
    for owner, group in ((unchanged, before.st_gid), (before.st_uid, unchanged)):
        with suppress(PermissionError):  # only an administrator may give a file away
            os.chown(new, owner, group)


def _save_under_free_name(wanted: Path, write: Write) -> Path:
    while True:
        path = free_name(wanted)
        with suppress(NameTaken):  # by another run, while this one was writing
            _save_whole(path, write)
            return path


def protect(path: Path, inputs: Iterable[Path | None]) -> None:
    """What a run reads is never what it writes, forced or not."""
    existing = (source for source in inputs if source and source.exists())
    if path.exists() and any(map(path.samefile, existing)):
        raise ClusterError(f"{path} is an input, which is never changed; choose another name.")


def _check_suffix(path: Path, suffix: str) -> None:
    if path.suffix.lower() != suffix:
        program = _PROGRAMS.get(suffix, "Excel")
        raise ClusterError(
            f"{program} would not open this as {path.name}; end the name in {suffix}."
        )
