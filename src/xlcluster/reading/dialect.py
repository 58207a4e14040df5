"""How a text file separates its fields."""

import csv
import re
from collections import Counter
from collections.abc import Iterable, Sequence
from typing import Any

Records = Sequence[Sequence[str]]

_DELIMITERS = "\t;|,"  # Commas also turn up in numbers, so they come last and lose ties.
_TIED = 0.9  # of the best delimiter's share of lines
_FEWEST_EVEN, _FEWEST_EVEN_BY_SPACES = 0.25, 0.6  # shares of the lines
_COMMA_DECIMAL = re.compile(r"-?[\d.]+(,\d+)?\s*")
_NUMBER = re.compile(r"[-+]?[\d.]+([eE][-+]?\d+)?")


def split(lines: Iterable[str], delimiter: str) -> Any:
    """A csv reader. With a space for delimiter, any run of spaces and tabs is one."""
    if delimiter == " ":
        lines = (line.strip().replace("\t", " ") for line in lines)
    return csv.reader(lines, delimiter=delimiter, skipinitialspace=True)


def usual_width(records: Records) -> tuple[int, float]:
    """The commonest number of fields above one, and the share of the records that have it."""
    widths = Counter(len(record) for record in records if record)
    width = max(widths, key=lambda width: (width > 1, widths[width], width), default=1)
    return width, widths[width] / max(widths.total(), 1)


def find_delimiter(lines: Sequence[str]) -> str:
    """The mark that splits most lines into the same number of fields."""
    text, shares = "".join(lines), {}
    for delimiter in _DELIMITERS:
        width, share = usual_width(list(split(lines, delimiter)) if delimiter in text else [])
        shares[delimiter] = share if width > 1 else 0
    best = next(mark for mark, share in shares.items() if share >= _TIED * max(shares.values()))
    if best == "," and _is_one_column_of_decimals(lines):
        return ";"
    if shares[best] > _FEWEST_EVEN:
        return best
    return " " if _is_spaced(lines) else "\t"


def is_padded(lines: Sequence[str], delimiter: str) -> bool:
    """Whether spaces stand where they would hide a quote, or separate the fields."""
    if delimiter == " ":
        return True
    if ' "' not in "".join(lines):
        return False
    fields = (field for record in csv.reader(lines, delimiter=delimiter) for field in record)
    return any(field.startswith(' "') for field in fields)


def names_rows(records: Records) -> bool:
    """Whether the header is a field short, as R leaves it over its row names."""
    body = [record for record in records[1:] if record]
    return (
        bool(body)
        and len(records[0]) > 1
        and {len(record) for record in body} == {len(records[0]) + 1}
        and len({record[0] for record in body}) == len(body)
        and any(record[-1] for record in body)
    )


def _is_one_column_of_decimals(lines: Sequence[str]) -> bool:
    header, *rest = filter(str.strip, lines)
    is_header = "," not in header and not _COMMA_DECIMAL.fullmatch(header)
    return is_header and all(map(_COMMA_DECIMAL.fullmatch, rest))


def _is_spaced(lines: Sequence[str]) -> bool:
    """Only where the lines end in numbers: otherwise they are one column of names."""
    records = [record for record in split(lines, " ") if record]
    width, share = usual_width(records)
    numbers = sum(bool(_NUMBER.fullmatch(record[-1])) for record in records)
    return width > 1 and share > _FEWEST_EVEN_BY_SPACES and numbers > len(records) / 2
