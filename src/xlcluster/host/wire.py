"""Arrays as bytes, between Excel for Mac and Python. addin/MacWire.bas is the other end.

An array is, little-endian:

1. three doubles: its rows, its columns (0 for a flat list) and the length of its text;
2. a byte for each value, down each column in turn: its kind, as VBA's VarType numbers them;
3. a double for each value: the number, a text's length, or an error's number;
4. all its texts joined, in UTF-16, whose units the lengths count;
5. each array that it holds, in this same form.

Values are read as pywin32 gives them on Windows, so that the formulas cannot tell the difference.
"""

import struct
from array import array
from collections.abc import Sequence
from itertools import chain
from typing import Any, BinaryIO

from xlcluster.errors import COM_ERROR

EMPTY, NUMBER, TEXT, ERROR, BOOLEAN, ARRAY = 0, 5, 8, 10, 11, 12
_HEADER = struct.Struct("<3d")


def read_array(stream: BinaryIO) -> tuple[Any, ...]:
    """A flat tuple, or a tuple of rows. Raises ValueError unless the stream holds a whole array."""
    height, width, text_length = map(int, _HEADER.unpack(_read(stream, _HEADER.size)))
    count = height * max(width, 1)
    kinds = _read(stream, count)
    values: list[Any] = array("d", _read(stream, 8 * count)).tolist()
    text = _read(stream, 2 * text_length)
    text_start = 0
    for index, kind in enumerate(kinds):
        if kind == NUMBER:
            continue
        if kind == TEXT:
            text_end = text_start + 2 * int(values[index])
            values[index] = text[text_start:text_end].decode("utf-16-le", "surrogatepass")
            text_start = text_end
        elif kind == ERROR:
            values[index] = COM_ERROR + int(values[index])
        elif kind == BOOLEAN:
            values[index] = bool(values[index])
        else:
            values[index] = read_array(stream) if kind == ARRAY else None
    if not width:
        return tuple(values)
    columns = (values[start : start + height] for start in range(0, count, height))
    return tuple(zip(*columns, strict=True))


def array_bytes(values: Sequence[Any]) -> bytes:
    """A list of lists is written as rows, and any other sequence as flat."""
    height = len(values)
    width = len(values[0]) if isinstance(values, list) and isinstance(values[0], list) else 0
    kinds, numbers, text, inner = bytearray(), array("d"), bytearray(), bytearray()
    for value in chain.from_iterable(zip(*values, strict=True)) if width else values:
        if isinstance(value, float | int):
            kinds.append(BOOLEAN if isinstance(value, bool) else NUMBER)
            numbers.append(value)
        elif isinstance(value, str):
            encoded = value.encode("utf-16-le", "surrogatepass")
            kinds.append(TEXT)
            numbers.append(len(encoded) // 2)
            text += encoded
        elif value is None:
            kinds.append(EMPTY)
            numbers.append(0)
        else:
            kinds.append(ARRAY)
            numbers.append(0)
            inner += array_bytes(value)
    return b"".join([_HEADER.pack(height, width, len(text) // 2), kinds, numbers, text, inner])


def _read(stream: BinaryIO, size: int) -> bytes:
    content = stream.read(size)
    if len(content) != size:
        raise ValueError("The array is cut short.")
    return content
