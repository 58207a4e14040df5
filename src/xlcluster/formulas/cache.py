"""The one cache behind every formula: keyed on content, and bounded in bytes."""

import hashlib
import pickle
import sys
from collections import deque
from collections.abc import Callable, Hashable, Sequence
from functools import wraps
from threading import Lock
from types import SimpleNamespace
from typing import Any, ParamSpec, TypeVar

import cachetools
import numpy as np
import pandas as pd
from numpy.typing import NDArray

MIN_BYTES, MAX_BYTES = 32 * 2**20, 512 * 2**20
_ENTRY_BYTES = 1000  # a key and its place in the cache, so that tiny results count too
_SAMPLED = 20  # items of a long list
_SCALARS = frozenset({str, float, int, bool, type(None)})

P = ParamSpec("P")
T = TypeVar("T")


def digest(value: object) -> bytes:
    """A fingerprint of cells or arrays, which depends on their content alone."""
    hasher = hashlib.sha256()
    pickler = pickle.Pickler(SimpleNamespace(write=hasher.update), protocol=5)
    pickler.fast = True  # no memo, which would tell equal objects from identical ones
    pickler.dump(value)
    return hasher.digest()


def size_of(value: Any) -> int:
    """About how many bytes a value keeps alive."""
    if type(value) in _SCALARS:
        return sys.getsizeof(value)
    if isinstance(value, list | tuple):
        return sys.getsizeof(value) + _size_of_items(value)
    if isinstance(value, np.ndarray):
        return value.nbytes
    if isinstance(value, dict):
        return sum(map(size_of, value.values()))
    if hasattr(type(value), "__dataclass_fields__"):
        return size_of(vars(value))
    if isinstance(value, pd.DataFrame):
        return sum(size_of(column) for _, column in value.items())
    if isinstance(value, pd.Series):
        own = int(value.array.nbytes)
        return own + _size_of_items(value.to_numpy()) if value.dtype == object else own
    return sys.getsizeof(value)


def _size_of_items(items: Sequence[Any] | NDArray[np.object_]) -> int:
    sample = items[:: len(items) // _SAMPLED + 1]
    return sum(map(size_of, sample)) * len(items) // max(len(sample), 1)


class _Cache(cachetools.LRUCache[Hashable, Any]):
    """Has room for a few results as large as recent ones, and no more.

    Each edit leaves entries that nothing will ask for again, and those would fill any fixed room.
    """

    LARGE_RESULTS = 4
    RECENT_RESULTS = 100

    def __init__(self) -> None:
        super().__init__(MAX_BYTES, self._measure)
        self._recent_sizes: deque[int] = deque(maxlen=self.RECENT_RESULTS)

    def __setitem__(self, key: Hashable, value: Any) -> None:
        super().__setitem__(key, value)
        room = max(MIN_BYTES, self.LARGE_RESULTS * max(self._recent_sizes))
        while self.currsize > room:
            self.popitem()

    def _measure(self, value: Any) -> int:
        self._recent_sizes.append(size_of(value) + _ENTRY_BYTES)
        return self._recent_sizes[-1]


CACHE = _Cache()
LOCK = Lock()


def cached(function: Callable[P, T]) -> Callable[P, T]:
    """Cache a pure function. An argument with a `key` is known by that, and is not kept alive."""

    def key(*args: object, **named: object) -> Hashable:
        return function, *named, *(getattr(arg, "key", arg) for arg in (*args, *named.values()))

    return wraps(function)(cachetools.cached(CACHE, key, LOCK)(function))
