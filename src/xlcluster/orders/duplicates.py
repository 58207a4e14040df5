"""Finds orders that an export holds twice, as when two exports that overlap are pasted together."""

from typing import NamedTuple

import numpy as np
import pandas as pd

from xlcluster.arrays import Floats, Ints, Mask, Moments
from xlcluster.assumptions import Assumption
from xlcluster.errors import Setting
from xlcluster.options import Options
from xlcluster.orders.amounts import refund_column
from xlcluster.orders.export import Export, blank_as_zero, share_touched
from xlcluster.orders.roles import role_columns
from xlcluster.orders.statuses import changes_after_order, progress
from xlcluster.wording import counted

FEWEST_IN_OVERLAP = 5  # orders, on days that follow each other and have no other orders
SHARE_IN_OVERLAPS = 0.6  # of the repeated orders, that such stretches of days must hold
MOST_STRAY_COPIES = 0.1  # of orders; with more, an export is taken to have a line for each unit
_HASH_MULTIPLIER = np.int64(0x5851F42D4C957F2D)


class Copies(NamedTuple):
    lines: Mask
    assumptions: list[Assumption]


def find_copies(
    export: Export, orders: Ints, days: Moments, amounts: Floats, options: Options
) -> Copies:
    """A line that merely equals another stays: a till may ring up two teas on two lines."""
    none = np.zeros(len(export), bool)
    if options.duplicates == "keep" or not len(suspects := _with_equal_amounts(orders, amounts)):
        return Copies(none, [])
    lines, appearances, earlier = _equal_lines(export, suspects, options)
    repeats = none.copy()
    repeats[lines] = earlier > 0
    if options.duplicates == "drop" or not repeats.any():
        return Copies(repeats, [])

    # An order is there as many times as the rarest of its lines.
    by_order = pd.Series(appearances).groupby(orders[lines])
    is_whole = by_order.transform("size") == np.bincount(orders)[orders[lines]]
    times = np.where(is_whole, by_order.transform("min"), 1)
    is_doubled = np.zeros(orders.max() + 1, bool)
    is_doubled[orders[lines]] = times > 1
    evidence = _overlap(orders, days, is_doubled) if options.date else ""
    if options.order and not evidence and is_whole.all():
        evidence = _whole_orders(np.bincount(orders[~repeats]), is_doubled)
    if not evidence:
        return Copies(none, [_about_lines_kept(repeats, amounts)])
    copies = none.copy()
    copies[lines] = earlier >= np.ceil(appearances / times)
    return Copies(copies, [_about_copies(copies, amounts, evidence)])


def _with_equal_amounts(orders: Ints, amounts: Floats) -> Ints:
    """The lines whose amount recurs in their order: a quick test, that leaves few to compare."""
    keys = orders * _HASH_MULTIPLIER
    keys += blank_as_zero(amounts).view(np.int64)
    ordered = np.sort(keys)
    recurring = ordered[1:][ordered[1:] == ordered[:-1]]
    return np.flatnonzero(pd.Series(keys, copy=False).isin(recurring))


def _equal_lines(export: Export, suspects: Ints, options: Options) -> tuple[Ints, Ints, Ints]:
    """The lines that equal another, how often each appears, and how many appearances precede it.

    Lines are equal whatever their status, and the one whose order has got furthest comes first.
    """
    changing = [n for n in export.others(role_columns(options)) if changes_after_order(export, n)]
    if options.duplicates == "drop" and not options.order:
        changing = []  # a failed sale and its second try would pass for one order
    cells = export.table.frame.iloc[suspects]
    contents = _hashes(cells.drop(columns=changing))
    if changing:
        refund = refund_column(export, options)
        refunded = (
            np.abs(blank_as_zero(export.numbers(refund, "amount")[suspects])) if refund else 0
        )
        stages = sum(progress(export, name)[suspects] for name in changing)
        # The hash settles ties, so that the order of the lines does not.
        versions = pd.DataFrame({"stage": stages, "refunded": refunded, "hash": _hashes(cells)})
        contents = contents[versions.sort_values(list(versions.columns), ascending=False).index]
    contents = contents[contents.duplicated(keep=False)]
    equal = contents.groupby(contents, sort=False)
    appearances, earlier = equal.transform("size"), equal.cumcount()
    return suspects[contents.index], np.asarray(appearances), np.asarray(earlier)


def _hashes(cells: pd.DataFrame) -> "pd.Series":
    return pd.util.hash_pandas_object(cells, index=False).reset_index(drop=True)


def _overlap(orders: Ints, days: Moments, is_doubled: Mask) -> str:
    """The evidence, if the doubled orders are those of a stretch of days."""
    if is_doubled.sum() < FEWEST_IN_OVERLAP:
        return ""
    dated = ~np.isnat(days)
    day_of_order = np.full(len(is_doubled), np.datetime64("NaT", "D"))
    day_of_order[orders[dated]] = days[dated]
    by_day = pd.Series(is_doubled).groupby(day_of_order).agg(["all", "size"])
    # A day with any other order ends a stretch.
    stretch_of_day = (~by_day["all"]).cumsum()[by_day["all"]]
    sizes = by_day["size"][stretch_of_day.index].groupby(stretch_of_day).sum()
    if sizes[sizes >= FEWEST_IN_OVERLAP].sum() < SHARE_IN_OVERLAPS * is_doubled.sum():
        return ""
    longest = stretch_of_day.index[stretch_of_day == sizes.idxmax()]
    return f"every order from {longest[0]:%Y-%m-%d} to {longest[-1]:%Y-%m-%d} is repeated"


def _whole_orders(distinct_lines: Ints, is_doubled: Mask) -> str:
    """The evidence, if any, where lines repeat only when their whole order does."""
    has_several_lines = distinct_lines > 1
    if (has_several_lines & is_doubled).any():
        return "each of their lines is repeated"
    if not has_several_lines.any() and is_doubled.mean() <= MOST_STRAY_COPIES:
        return "every other order has one line"
    return ""


def _about_copies(copies: Mask, amounts: Floats, evidence: str) -> Assumption:
    return Assumption(
        f"Orders that are in the export twice count once ({counted(copies.sum(), 'line')})",
        evidence,
        "count every line",
        Setting("duplicates", ("keep",)),
        share_touched(copies, amounts),
    )


def _about_lines_kept(repeats: Mask, amounts: Floats) -> Assumption:
    return Assumption(
        f"Lines that equal another all count ({counted(repeats.sum(), 'line')})",
        "nothing shows them to be copies",
        "count each once",
        Setting("duplicates", ("drop",)),
        share_touched(repeats, amounts),
    )
