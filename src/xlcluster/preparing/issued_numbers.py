"""Whether the values of whole numbers show that they were issued, and not measured."""

import numpy as np

from xlcluster.arrays import Floats
from xlcluster.reading.table import Table
from xlcluster.reading.vocabulary import is_plural, mentions, words

MOST_CODES = 60

_FEWEST_FOR_STATISTICS, _FEWEST_SPREAD = 12, 50  # distinct values
_MOST_ROUND = 0.4  # the share of codes that may end as prices do
_HARDLY_REPEAT = 0.98  # distinct values for each row
_SURELY_SOME = 7  # repeats expected, where seeing none has a chance of one in a thousand
_KOLMOGOROV_LIMIT = 1.8  # which 997 even spreads in a thousand stay under


def have_one_length(distinct: Floats) -> bool:
    return len(f"{distinct[0]:.0f}") == len(f"{distinct[-1]:.0f}")


def are_long_codes(distinct: Floats) -> bool:
    """Numbers of one length that are never round, and either very long or all alike but the end."""
    if len(distinct) < 5 or distinct[0] < 10_000 or not have_one_length(distinct):
        return False
    if np.mean(distinct % 10 == 0) > _MOST_ROUND:
        return False
    is_narrow = distinct[-1] - distinct[0] < 0.02 * distinct[0]
    return bool(is_narrow or (distinct[0] >= 10**8 and len(distinct) >= 2 * _FEWEST_FOR_STATISTICS))


def are_from_a_code_list(values: Floats, distinct: Floats) -> bool:
    """A few long numbers that keep recurring, such as 5411 and 7011, and do not end like prices."""
    if not 3 <= len(distinct) <= min(MOST_CODES, len(values) / 8) or distinct[0] < 1000:
        return False
    return have_one_length(distinct) and bool(
        np.isin(distinct % 10, (0, 5, 9)).mean() <= _MOST_ROUND
    )


def are_serial_numbers(table: Table, name: str, values: Floats, distinct: Floats) -> bool:
    """Whether whole numbers that hardly repeat were issued rather than measured."""
    count = len(distinct)
    if count < _HARDLY_REPEAT * len(values) or distinct[0] < 0 or distinct[-1] > 2**53:
        return False
    parts = words(name.replace("#", " no "))
    if parts and mentions(parts[-1], "numbering") and not any(map(is_plural, parts)):
        return True
    telling = [part for part in parts if not mentions(part, "label_number")] or parts
    names_a_holder = parts and all(mentions(part, "holders", "buyer") for part in telling)
    if names_a_holder and (name == table.names[0] or not is_plural(parts[-1])):
        return True  # but a shop's "Customers" are counted
    if count < _FEWEST_FOR_STATISTICS:  # only a leading row counter, beside real measures
        leads = name == table.names[0] and len(table.numbers) > 2
        return leads and np.array_equal(distinct, np.arange(1, len(values) + 1))
    return _would_repeat_if_measured(distinct, len(values) - count) or _are_spread_evenly(distinct)


def _would_repeat_if_measured(distinct: Floats, repeats_seen: int) -> bool:
    """Measured values packed this closely would repeat, where issued numbers never do."""
    gaps = np.diff(distinct).astype(np.int64)
    gaps //= np.gcd.reduce(gaps)
    # The gaps between random values are exponential, so their median gives the density.
    repeats_expected = len(distinct) / 2 * np.log(2) / np.median(gaps)
    return bool((gaps == 1).all() or repeats_expected > _SURELY_SOME + 5 * repeats_seen)


def _are_spread_evenly(distinct: Floats) -> bool:
    """Account numbers are long, of one length, and do not bunch as amounts would."""
    if len(distinct) < _FEWEST_SPREAD or distinct[0] < 100_000 or not have_one_length(distinct):
        return False
    positions = (distinct - distinct[0]) / (distinct[-1] - distinct[0])
    departure = np.abs(positions - np.linspace(0, 1, len(distinct))).max()
    return bool(departure * np.sqrt(len(distinct)) < _KOLMOGOROV_LIMIT)
