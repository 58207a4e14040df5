"""A column's cells as pandas text: each spelled one way, and with marks for a gap left blank."""

import unicodedata
from typing import Any

import numpy as np
import pandas as pd
import pyarrow as pa
import pyarrow.compute as pc
from numpy.typing import NDArray

from xlcluster.reading.cells import RawColumn, as_text, matches, starting_with
from xlcluster.reading.layout import GAP, GAP_INITIALS

_TEXT = pd.StringDtype("pyarrow", na_value=np.nan)


def text_values(cells: RawColumn) -> tuple[Any, "pd.Series | None"]:
    """The array of texts, and the cells as they were typed if that is any different."""
    verbatim = None
    if cells.numbers is not None or cells.moments is not None:
        verbatim = pd.Series(cells.objects(), dtype=object)
        cells = RawColumn.of_texts(pa.array(map(as_text, verbatim), pa.string()))
    texts = _without_gaps(_one_spelling(cells.texts))
    if verbatim is None and texts is not cells.texts and not texts.equals(cells.texts):
        verbatim = pd.Series(_strings(cells.texts, cells.codes))
    return _strings(texts, cells.codes), verbatim


def _one_spelling(texts: pa.Array) -> pa.Array:
    """Texts that look the same are the same: accents are composed, and all spaces ordinary."""
    not_ascii = pc.invert(pc.string_is_ascii(texts))
    if not_ascii.true_count == 0:
        return texts
    forms = [unicodedata.normalize("NFC", text) for text in texts.filter(not_ascii).to_pylist()]
    spaced = pc.replace_substring(pa.array(forms, texts.type), "\xa0", " ")
    return pc.replace_with_mask(texts, not_ascii, spaced)


def _without_gaps(texts: pa.Array) -> pa.Array:
    is_gap, rows = np.zeros(len(texts), bool), starting_with(texts, GAP_INITIALS)
    if len(rows):
        is_gap[rows] = matches(texts.take(rows), GAP)
    return pc.if_else(is_gap, None, texts) if is_gap.any() else texts


def _strings(texts: pa.Array, codes: NDArray[np.int32]) -> Any:
    texts = texts.cast(pa.large_string())  # as pandas holds them
    if not np.array_equal(codes, np.arange(len(texts))):
        texts = texts.take(pa.array(codes, mask=codes < 0))
    return pd.array(texts, dtype=_TEXT)
