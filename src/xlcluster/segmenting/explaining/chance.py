"""How far a figure could be out by chance: intervals, and tests of differences."""

from statistics import NormalDist

import numpy as np

from xlcluster.arrays import Floats, Ints
from xlcluster.segmenting.explaining.profile import FeatureProfile, Profile

FALSE_ALARMS = 0.05
FEWEST_FOR_A_MEAN = 5  # rows in a segment; with fewer, the normal curve misleads


def intervals(trait: FeatureProfile) -> tuple[Floats, Floats]:
    """95% intervals of each segment's mean: Wilson's for a share, and Student's for a number."""
    rows, means = trait.evidence, trait.means
    with np.errstate(invalid="ignore", divide="ignore"):
        if not trait.is_level:
            from scipy.special import stdtrit

            margin = stdtrit(rows - 1, 1 - FALSE_ALARMS / 2) * trait.deviations / np.sqrt(rows - 1)
            return means - margin, means + margin
        prior = _critical_z(FALSE_ALARMS) ** 2
        centre = (means * rows + prior / 2) / (rows + prior)
        margin = np.sqrt(prior * (rows * means * (1 - means) + prior / 4)) / (rows + prior)
    return (centre - margin).clip(0, 1), (centre + margin).clip(0, 1)


def differences(trait: FeatureProfile, profile: Profile) -> Ints:
    """`beyond_chance`, allowing for all that the profile compares. The outcome is judged alone."""
    if trait.feature.column == profile.outcome:
        levels = sum(other.feature.column == profile.outcome for other in profile.traits)
        return beyond_chance(trait, levels if levels > 2 else 1)
    return beyond_chance(trait, max(len(profile.traits) - len(profile.clustered), 1))


def beyond_chance(trait: FeatureProfile, comparisons: int) -> Ints:
    """1 for a segment above the other rows, -1 for one below, and 0 where chance could explain it.

    By Bonferroni's rule, chance marks anything in 5% of tables that compare this many traits. A
    column that was clustered on differs by construction, so no test of it means anything.
    """
    segments = len(trait.scores)
    tests = comparisons * (segments if segments > 2 else 1)
    z_scores = _z_of_shares(trait) if trait.is_level else _z_of_means(trait)
    is_real = np.nan_to_num(z_scores) > _critical_z(FALSE_ALARMS / tests)
    return np.where(is_real & (not trait.clustered), np.sign(trait.scores), 0).astype(np.int64)


def _z_of_means(trait: FeatureProfile) -> Floats:
    """Against the means of rows drawn at random from everyone."""
    rows, everyone = trait.evidence, trait.evidence.sum()
    with np.errstate(invalid="ignore", divide="ignore"):
        z_scores = np.abs(trait.scores) * np.sqrt(rows * (everyone - 1) / (everyone - rows))
    return np.where(np.minimum(rows, everyone - rows) >= FEWEST_FOR_A_MEAN, z_scores, 0)


def _z_of_shares(trait: FeatureProfile) -> Floats:
    """The G-test of a segment against the rest, with Yates's correction for small counts."""
    rows = trait.evidence
    cases = np.nan_to_num(trait.means) * rows
    inside = np.array([cases, rows - cases])
    totals = inside.sum(axis=1, keepdims=True)
    observed = np.concatenate([inside, totals - inside])
    with np.errstate(invalid="ignore", divide="ignore"):
        expected = np.concatenate([totals * rows, totals * (rows.sum() - rows)]) / rows.sum()
        observed -= (observed - expected).clip(-0.5, 0.5)
        terms = np.nan_to_num(observed * np.log(observed / expected))
    return np.asarray(np.sqrt(2 * terms.sum(axis=0).clip(0)))


def _critical_z(two_sided_chance: float) -> float:
    return NormalDist().inv_cdf(1 - two_sided_chance / 2)
