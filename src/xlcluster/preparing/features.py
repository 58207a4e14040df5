"""One column of the clustered matrix: how it is fitted, and how it is computed."""

from dataclasses import dataclass, replace
from datetime import date
from math import inf

import numpy as np
import pandas as pd

from xlcluster.arrays import Floats
from xlcluster.preparing.distribution import Distribution
from xlcluster.preparing.levels import Levels

LOG_ABOVE_SKEW = 1.0
LOG_UNIT = 0.25  # of the median size, leaving out zeros
TAIL = 0.02  # the share at each end that decides neither logs nor caps
FEW_NEGATIVES = 0.05
MOST_LEVELS = 20


@dataclass(frozen=True)
class Feature:
    """Fill a blank, cap, take the log, scale, weigh. These figures are the whole preparation."""

    column: str
    fill: float
    level: str | None = None  # of a category: the value is 1 for this level, else 0
    since: date | None = None  # of a date: the value is the days from it to this one
    low: float = -inf
    high: float = inf
    log_unit: float | None = None
    centre: float = 0.0
    spread: float = 1.0
    weight: float = 1.0
    usual_rating: float | None = None  # of a centred rating: what each row's are moved to average

    @property
    def name(self) -> str:
        if self.level is not None:
            return f"{self.column}: {self.level}"
        return f"Days since {self.column}" if self.since else self.column

    @property
    def is_centred(self) -> bool:
        return self.usual_rating is not None

    @property
    def is_scaled(self) -> bool:
        return (self.centre, self.spread) != (0, 1)

    def values(self, column: "pd.Series | Levels") -> Floats:
        """The column as numbers in its own units, with NaN for a blank."""
        if isinstance(column, Levels):
            matches = [label.casefold() == str(self.level).casefold() for label in column.labels]
            return np.array([*matches, np.nan])[column.codes]
        if self.since:
            days = (pd.Timestamp(self.since) - column.dt.normalize()).dt.days
            return np.asarray(days, np.float64)
        return column.to_numpy(np.float64)

    def filled(self, values: Floats) -> Floats:
        is_blank = np.isnan(values)
        return np.where(is_blank, self.fill, values) if is_blank.any() else values

    def transform(self, values: Floats) -> Floats:
        prepared = _log(self.filled(values).clip(self.low, self.high), self.log_unit)
        # In place, since a new array of a million rows costs more than the arithmetic.
        prepared -= self.centre
        prepared /= self.spread
        prepared *= self.weight
        return prepared

    def scaled_to(self, values: Distribution) -> "Feature":
        """With the centre and spread that turn these values into z-scores."""
        centre, spread = values.changed_to(self.transform(values.values)).moments()
        return replace(self, centre=centre, spread=spread or 1.0)

    def restore(self, prepared: Floats) -> Floats:
        return _unlog(prepared / self.weight * self.spread + self.centre, self.log_unit)


def fit_number(
    name: str,
    column: "pd.Series",
    log: bool | None,
    cap: bool,
    scale: bool,
    weights: Floats | None = None,
) -> Feature:
    """Fit a column of numbers or dates. A `log` of None decides by skew."""
    feature = Feature(name, np.nan)
    if column.dtype.kind == "M":
        feature = replace(feature, since=latest_day(column))
    values = feature.values(column)
    known = Distribution.of(values, weights)
    feature = replace(feature, fill=known.median())
    if log or (log is None and _is_skewed(known)):
        # Dividing by a typical size makes the log the same in rupees and in thousands.
        sizes = known
        if known.values[0] <= 0:
            sizes = Distribution.of(np.where(values == 0, np.nan, np.abs(values)), weights)
        unit = sizes.median() * LOG_UNIT if sizes.mass else 1.0
        floor = 0.0 if known.mean((known.values < 0).astype(float)) <= FEW_NEGATIVES else -inf
        feature = replace(feature, log_unit=unit, low=floor)
    if cap:
        fences = _fences(feature.transform(np.array(bulk(known))))
        low, high = _unlog(fences, feature.log_unit).tolist()
        feature = replace(feature, low=max(feature.low, low), high=high)
    if scale:
        has_blanks = len(known.values) < len(values)
        filled = Distribution.of(feature.filled(values), weights) if has_blanks else known
        feature = feature.scaled_to(filled)
    return feature


def fit_levels(
    name: str, levels: Levels, scale: bool, weights: Floats | None = None
) -> list[Feature]:
    """One feature for each common level. Scaled, they together vary as much as one number."""
    known = levels.codes >= 0
    counts = np.bincount(levels.codes[known], None if weights is None else weights[known])
    shares = counts[:MOST_LEVELS] / counts.sum()
    spread = float(np.sqrt(shares @ (1 - shares))) or 1.0
    return [
        Feature(name, share, label, centre=share if scale else 0.0, spread=spread if scale else 1.0)
        for label, share in zip(levels.labels, shares.tolist(), strict=False)
    ]


def bulk(known: Distribution) -> tuple[float, float]:
    """The 2nd and 98th percentiles, rounded inwards so that one odd value never sets them."""
    return known.trimmed_ends(TAIL)


def latest_day(column: "pd.Series") -> date:
    """The latest day, leaving aside a mistyped year."""
    days = np.sort(column.dropna().to_numpy("datetime64[D]"))
    numbers = days.astype(np.float64)
    latest: date = days[numbers <= _fences(np.array(bulk(Distribution(numbers))))[1]][-1].item()
    return latest


def _is_skewed(known: Distribution) -> bool:
    clipped = known.changed_to(known.values.clip(*bulk(known)))
    centre, spread = clipped.moments()
    if not spread:
        return False
    scores = (clipped.values - centre) / spread
    skew = clipped.mean(scores * scores * scores)
    # Amounts booked as debits are all negative, and have their long tail on the left.
    return (-skew if clipped.values[-1] <= 0 else skew) > LOG_ABOVE_SKEW


def _fences(ends_of_bulk: Floats) -> Floats:
    """The limits beyond which a value is extreme: the bulk's own span further out."""
    low, high = ends_of_bulk
    span = (high - low) or inf
    return np.array([low - span, high + span])


def _log(values: Floats, unit: float | None) -> Floats:
    return values if unit is None else np.copysign(np.log1p(np.abs(values) / unit), values)


def _unlog(values: Floats, unit: float | None) -> Floats:
    with np.errstate(over="ignore"):
        return values if unit is None else np.copysign(np.expm1(np.abs(values)) * unit, values)
