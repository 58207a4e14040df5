"""Reads CSV and other delimited text: the top with Python's csv module, the bulk with Arrow."""

import codecs
import locale
import re
from dataclasses import replace
from itertools import chain, islice
from pathlib import Path

import chardet

from xlcluster.assumptions import Assumption
from xlcluster.errors import ClusterError, RangeError, Setting
from xlcluster.options import Options
from xlcluster.reading.bulk import Top, read_with_arrow
from xlcluster.reading.cells import RawColumn, columns_of, matches
from xlcluster.reading.dialect import find_delimiter, is_padded, names_rows, split, usual_width
from xlcluster.reading.draft import Context
from xlcluster.reading.grid import SHEET
from xlcluster.reading.table import Reading, Table

MAX_ROWS = 10_000_000
MAX_BYTES = 2 * 10**9
MAX_COLUMNS = 16_384

_UNICODE = ["ascii", "utf-8", "utf-8-sig", "utf-16", "utf-16-le", "utf-16-be"]
_CODE_PAGES = [f"cp{page}" for page in (874, 932, 936, 949, 950, *range(1250, 1259))]
_OWN_CODE_PAGE = locale.getencoding() if locale.getencoding() in _CODE_PAGES else "cp1252"
# A £ or a few accents among numbers fit every code page alike, so they are taken as Excel takes
# them: in this computer's. Other alphabets make whole words of high bytes, which do tell.
_OTHER_ALPHABETS = ["cp874", "cp932", "cp949", "gb18030", "cp1251", "cp1253", "cp1255", "cp1256"]
_WHOLE_WORD = re.compile(rb"[\x80-\xff]{4}")
_TOP = 200  # records
_SHORTEST_LINE = 10  # bytes; a file with shorter ones is quick to read, and is refused after that
_MARKUP = re.compile(r'\s*(<[?!a-zA-Z]|\[\s*[{\[]|\{\s*")')  # HTML, XML or JSON
_MOST_FIELDS_CHECKED = 20  # in a swallowed line


def read_delimited(path: Path, options: Options, saved: Reading) -> Table:
    top = _read_top(path, options.encoding)
    if top.is_all:
        columns = columns_of(top.records)
    else:
        columns = read_with_arrow(path, top, _has_decimal_points(top, options, saved))
    _check_quotes(columns, top, path)
    table = SHEET.read(columns, Context(options, saved, delimiter=top.delimiter, source=path.name))
    _check_widths(table, top)
    if len(table) > MAX_ROWS:
        raise _too_long(path)
    if top.encoding in _UNICODE or options.encoding:
        return table
    code_page = Assumption(
        f"Read the text as {top.encoding}", "", "read it otherwise", Setting("encoding")
    )
    return replace(table, assumptions=(code_page, *table.assumptions))


def _has_decimal_points(top: Top, options: Options, saved: Reading) -> bool:
    """Whether 1.234 is known to be one and a bit, before any column is looked at."""
    if options.decimal:
        return options.decimal == "."
    has_quoted_comma = any("," in "".join(record) for record in top.records)
    return top.delimiter == "," and not has_quoted_comma and "," not in saved.values()


def _too_long(path: Path) -> RangeError:
    return RangeError(f"{path.name} is past {MAX_ROWS:,} rows or 2 GB; export a shorter period.")


def _checked_content(path: Path) -> bytes:
    if path.stat().st_size > MAX_BYTES:
        raise _too_long(path)
    content = path.read_bytes()
    if len(content) > _SHORTEST_LINE * MAX_ROWS and content.count(b"\n") > MAX_ROWS + _TOP:
        raise _too_long(path)
    return content


def _encoding(content: bytes, path: Path) -> str:
    is_ascii = content.isascii()
    others = _OTHER_ALPHABETS if not is_ascii and _WHOLE_WORD.search(content) else []
    encoding = chardet.detect(
        content,
        # The only accent may be on the last line.
        max_bytes=chardet.DEFAULT_MAX_BYTES if is_ascii else len(content),
        include_encodings=[*_UNICODE, _OWN_CODE_PAGE, *others],
        no_match_encoding=_OWN_CODE_PAGE,
        compat_names=False,
    )["encoding"]
    if encoding is None:
        raise ClusterError(f"{path.name} is not a workbook or text; save it as .xlsx or CSV UTF-8.")
    return encoding


def _codec_name(stated: str) -> str:
    try:
        "".encode(stated)  # which refuses codecs that are not for text, such as zip
        return codecs.lookup(stated).name
    except LookupError as error:
        raise ClusterError(f"There is no encoding '{stated}'; name one such as cp1252.") from error


def _read_top(path: Path, stated_encoding: str | None) -> Top:
    content = _checked_content(path)
    encoding = _codec_name(stated_encoding) if stated_encoding else _encoding(content, path)
    with path.open(encoding=encoding, newline="") as stream:
        lines = [next(stream, "").removeprefix("\ufeff"), *islice(stream, _TOP - 1)]
        if _MARKUP.match("".join(lines[:3])):
            raise ClusterError(f"{path.name} is not a table of text; save it from Excel as .xlsx.")
        sep_line = re.fullmatch(r'"?sep=(.)"?\s*', lines[0], re.IGNORECASE)
        delimiter, skipped = (sep_line[1], 1) if sep_line else (find_delimiter(lines), 0)
        # Arrow cannot skip the spaces between fields, so such a file is all top.
        padded = is_padded(lines, delimiter)
        reader = split(chain(lines[skipped:], stream), delimiter)
        records = list(islice(reader, MAX_ROWS + _TOP if padded else _TOP))
        is_all = padded or next(stream, None) is None
    if names_rows(records[:_TOP]):
        records[0] = ["", *records[0]]
    if max(map(len, records), default=0) > MAX_COLUMNS:
        raise RangeError(f"{path.name} has over {MAX_COLUMNS:,} columns; keep those that matter.")
    return Top(
        encoding,
        delimiter,
        records,
        width=usual_width(records)[0],
        lines=skipped + reader.line_num,
        is_all=is_all,
        file_has_quotes=b'"' in content,
    )


def _check_quotes(columns: list[RawColumn], top: Top, path: Path) -> None:
    """A quote that is never closed swallows the following lines into one cell."""
    if top.width <= 2 or not top.file_has_quotes:  # an address's lines may have two fields too
        return
    mark, delimiters = re.escape(top.delimiter), min(top.width - 1, _MOST_FIELDS_CHECKED)
    line = rf"\n[^{mark}\n]*(?:{mark}[^{mark}\n]*){{{delimiters},}}"
    for cells in columns:
        if len(cells.texts) and b"\n" in cells.texts.buffers()[2].to_pybytes():
            swallowed = cells.spread(matches(cells.texts, f"(?s:.*)(?:{line}){{2}}(?s:.*)"), False)
            if swallowed.any():
                row = swallowed.argmax() + 1
                raise ClusterError(f"Row {row} of {path.name} has an unclosed quote; remove it.")


def _check_widths(table: Table, top: Top) -> None:
    """A field too many means an unquoted delimiter, which has shifted the rest of its row."""
    for name, position in zip(table.names, table.grid_columns, strict=True):
        if position >= top.width and name in table.unnamed:
            row = table.grid_rows[table.cells(name).notna().argmax()] + 1
            raise ClusterError(
                f"Row {row} of {table.source} has more fields than the others; "
                f"put quotes around any value that holds {top.delimiter!r}."
            )
