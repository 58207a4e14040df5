"""Which columns can say anything about segments, and which only repeat each other.

Segments tie columns together: if a column differs between them, it moves with the others that do.
A column that is tied to no other, and has one hump, is noise to any clustering.
"""

import numpy as np

from xlcluster.algorithms.mixture.blas import one_blas_thread
from xlcluster.algorithms.mixture.em import commonest_share
from xlcluster.algorithms.mixture.rows import UNKNOWN, MixedRows
from xlcluster.arrays import Floats, Ints, Mask

TWIN_CORRELATION = 0.9
TWIN_ENTROPY = 0.8  # the share of the simpler category's information that the other also holds
TWIN_P_VALUE = 1e-6
SIGNIFICANCE = 0.01  # shared among a column's tests
STRUCTURE_SIGNIFICANCE = 0.001  # shared among all the tests
FEW_NUMBERS, FEW_ROWS = 5, 100  # with so few, every number takes part
LEADING_NUMBERS = 3  # so many can find segments without the categories
SPARSE, SPARSE_CORRELATION = 0.85, 0.3
VALLEY_BINS, VALLEY_DEPTH, VALLEY_ERRORS, VALLEY_LUMP = 24, 0.6, 3.5, 0.15


def screen(rows: MixedRows) -> tuple[Mask, Mask]:
    """The telling columns, and which pairs of columns are twins. Each is its own twin."""
    numbers = rows.numbers.shape[1]
    p_values, twins = _associations(rows)
    same_family = np.linalg.matrix_power(twins, rows.columns)  # twins of twins, and so on
    ties = (p_values < SIGNIFICANCE / rows.columns) & ~same_family
    used = ties.any(axis=1)
    for column in np.flatnonzero(~used[:numbers]):
        few = numbers <= FEW_NUMBERS or rows.evidence < FEW_ROWS
        used[column] = few or _has_valley(rows.numbers[:, column], _counts(rows))
    if numbers_lead(rows):  # categories tied only to each other, as city and region are, stay out
        used[numbers:] = ties[numbers:, :numbers].any(axis=1)
    return used, twins


@one_blas_thread()
def is_structureless(rows: MixedRows) -> bool:
    """Whether the columns are unrelated, and each has one hump: as random numbers are."""
    pairs = np.triu_indices(rows.columns, 1)
    if (_associations(rows)[0][pairs] < STRUCTURE_SIGNIFICANCE / max(len(pairs[0]), 1)).any():
        return False
    return not any(_has_valley(column, _counts(rows)) for column in rows.numbers.T)


def mostly_one_value(rows: MixedRows) -> Mask:
    """Numbers whose rare other values would become segments that no other column bears out."""
    sparse = np.array([commonest_share(c, rows.weights) > SPARSE for c in rows.numbers.T], bool)
    if sparse.sum() > len(sparse) / 2 or len(sparse) - sparse.sum() < 2:
        sparse[:] = False  # as in a table of what each customer buys: the rare values are the data
    elif sparse.any():
        ties = abs(_correlations(rows)) >= SPARSE_CORRELATION
        # Two of them may be one fact, as the count and the value of refunds are; three are a kind.
        sparse &= ~ties[:, ~sparse].any(axis=1) & (ties.sum(axis=1) < 3)
    return np.append(sparse, np.zeros(rows.codes.shape[1], bool))


def numbers_lead(rows: MixedRows) -> bool:
    return bool(rows.numbers.shape[1] >= max(LEADING_NUMBERS, rows.codes.shape[1]))


def differing(rows: MixedRows, labels: Ints) -> Mask:
    """The columns that differ between segments beyond chance: fair to those that took no part."""
    from scipy.special import chdtrc

    in_segment = (np.unique(labels)[:, None] == labels) * _counts(rows)
    known = in_segment @ np.isfinite(rows.numbers) + 1e-9
    sums, count = in_segment @ rows.filled.T, known.sum(axis=0)
    mean = sums.sum(axis=0) / count
    variance = rows.filled**2 @ _counts(rows) / count - mean**2
    between = ((sums - known * mean) ** 2 / known).sum(axis=0) / (variance + 1e-12)
    observed = in_segment @ rows.indicators.T + 1e-9
    level_shares = observed.sum(axis=0) / rows.category_totals(observed.sum(axis=0))
    expected = rows.category_totals(observed) * level_shares
    surprise = ((observed - expected) ** 2 / expected).sum(axis=0)
    statistics = np.append(between, np.bincount(rows.category_of_level, surprise))
    freedom = (len(in_segment) - 1) * np.append(np.ones(len(between)), rows.levels - 1)
    return np.asarray(chdtrc(freedom, statistics) < SIGNIFICANCE / rows.columns)


def _associations(rows: MixedRows) -> tuple[Floats, Mask]:
    """For every two columns, the p-value of their being unrelated, and whether they are twins."""
    from scipy.special import chdtrc

    numbers, binned = rows.numbers.shape[1], _binned(rows)
    pearson, information, pairs = _cross_tables(binned)
    freedom = np.outer(binned.levels - 1, binned.levels - 1)
    # Each statistic is too bold on some sparse tables, so the smaller counts.
    p_values = chdtrc(np.maximum(freedom, 1), np.minimum(pearson, 2 * pairs * information))
    entropy = information.diagonal()
    beyond_chance = information - freedom / (2 * pairs)
    twins = beyond_chance > TWIN_ENTROPY * np.minimum.outer(entropy, entropy)
    twins &= p_values < TWIN_P_VALUE
    twins[:numbers], twins[:, :numbers] = False, False
    correlations, both = _correlations(rows), np.s_[:numbers, :numbers]
    twins[both] = abs(correlations) >= TWIN_CORRELATION
    p_values[both] = np.minimum(p_values[both], chdtrc(1, pairs[both] * correlations**2))
    np.fill_diagonal(twins, True)
    return p_values, twins


def _cross_tables(rows: MixedRows) -> tuple[Floats, Floats, Floats]:
    """For every two categories at once: Pearson's statistic, their mutual information, and the
    number of rows that have both."""
    firsts = np.cumsum(rows.levels) - rows.levels

    def by_category(cells: Floats) -> Floats:
        return np.add.reduceat(np.add.reduceat(cells, firsts, axis=0), firsts, axis=1)

    scaled = rows.indicators * np.sqrt(_counts(rows))
    observed = scaled @ scaled.T
    margins, pairs = rows.category_totals(observed), np.maximum(by_category(observed), 1)
    expected = margins * margins.T / pairs[np.ix_(rows.category_of_level, rows.category_of_level)]
    expected = np.maximum(expected, 1e-12)
    log_ratios = np.log(np.maximum(observed, 1e-12) / expected)
    pearson = by_category((observed - expected) ** 2 / expected)
    return pearson, by_category(observed * log_ratios) / pairs, pairs


def _correlations(rows: MixedRows) -> Floats:
    """Of every two numbers, over the rows that have both."""
    known, weighted = np.isfinite(rows.numbers) * 1.0, rows.filled * rows.weights
    pairs = np.maximum((known.T * rows.weights) @ known, 1e-12)
    means = weighted @ known / pairs
    variances = (weighted * rows.filled) @ known / pairs - means**2
    covariances = weighted @ rows.filled.T / pairs - means * means.T
    return np.asarray(covariances / np.sqrt(np.maximum(variances * variances.T, 1e-24)))


def _binned(rows: MixedRows) -> MixedRows:
    """Every column as a category: a number's levels are its quartiles."""
    quartiles = [_quartiles(column, rows.weights) for column in rows.numbers.T]
    codes = np.column_stack([*quartiles, rows.codes])
    levels = np.maximum(codes.max(axis=0) + 1, 1)
    return MixedRows(rows.numbers[:, :0], codes, levels, rows.weights, rows.evidence)


def _quartiles(column: Floats, weights: Floats) -> Ints:
    known, codes = np.isfinite(column), np.full(len(column), UNKNOWN)
    if known.any():
        values = column[known]
        edges = _quantiles(values, weights[known], [0.25, 0.5, 0.75])
        edges = np.minimum(edges, np.nextafter(values.max(), -np.inf))  # a common top stands alone
        codes[known] = np.unique(edges.searchsorted(values), return_inverse=True)[1]
    return codes


def _has_valley(column: Floats, counts: Floats) -> bool:
    """Whether the histogram dips between two humps, by more than chance or rounding would."""
    if commonest_share(column, counts) > VALLEY_LUMP:
        return False
    values, counts = column[np.isfinite(column)], counts[np.isfinite(column)]
    low, high = _quantiles(values, counts, [0.01, 0.99])
    histogram = np.histogram(values, VALLEY_BINS, (low, high), weights=counts)[0]
    heights = np.convolve(histogram, np.ones(3), "valid")
    from_left, from_right = np.maximum.accumulate(heights), np.maximum.accumulate(heights[::-1])
    rim = np.minimum(from_left, from_right[::-1])
    significant = rim - heights > VALLEY_ERRORS * np.sqrt(rim + heights)
    return bool((significant & (heights < VALLEY_DEPTH * rim)).any())


def _quantiles(values: Floats, weights: Floats, shares: list[float]) -> Floats:
    return np.asarray(np.quantile(values, shares, weights=weights, method="inverted_cdf"))


def _counts(rows: MixedRows) -> Floats:
    """The weights, scaled to add up to the evidence, as a test of significance needs them."""
    return rows.weights * float(rows.evidence / rows.weights.sum())
