"""Lines worth quantity times price, less a discount that may be a rate or a sum of money."""

import numpy as np

from xlcluster.arrays import Floats
from xlcluster.orders.export import Export, blank_as_zero
from xlcluster.reading.vocabulary import mentions

MOST_RATES = 12  # a seller offers a few rates, such as 5, 10 and 25; sums off are of every size


def list_amounts(export: Export, quantity: str, price: str) -> Floats:
    units, prices = export.numbers(quantity, "quantity"), export.numbers(price, "price")
    amounts = units * prices
    amounts[(units < 0) & (prices < 0)] *= -1  # some tills put the minus of a return on both
    return amounts


def share_off(export: Export, discount: str, amounts: Floats) -> Floats:
    """The part of each line's amount that its discount takes."""
    sizes = np.abs(blank_as_zero(export.numbers(discount, "discount")))
    if sizes.max() <= 1:
        return sizes
    is_named_rate = "%" in discount or mentions(discount, "percent")
    is_named_sum = mentions(discount, "spending")
    looks_like_rates = sizes.max() <= 100 and len(np.unique(sizes)) <= MOST_RATES
    if is_named_rate or (looks_like_rates and not is_named_sum):
        return sizes / 100
    return np.divide(sizes, np.abs(amounts), out=np.zeros(len(sizes)), where=np.abs(amounts) > 0)
