"""Columns that are near-duplicates of each other, so that a report can give each fact once."""

from collections.abc import Iterable, Sequence

import numpy as np

from xlcluster.segmenting.explaining.profile import FeatureProfile

# Correlations.
NEAR_DUPLICATES = 0.95
SAME_ROWS = 0.999
FEWEST_ROWS = 5  # a level with fewer may match another, or tower in a segment, by accident


def correlation(some: Sequence[FeatureProfile], others: Sequence[FeatureProfile]) -> float:
    """The size of the correlation between the sum of these and the sum of those."""
    first, second = (
        np.sum([trait.unit_vector for trait in each], axis=0) for each in (some, others)
    )
    lengths = np.linalg.norm(first) * np.linalg.norm(second)
    return round(float(abs(first @ second) / (lengths or 1)), 9)


def with_duplicates(
    traits: Iterable[FeatureProfile], threshold: float = NEAR_DUPLICATES
) -> dict[FeatureProfile, list[FeatureProfile]]:
    """In their order, the traits that repeat no earlier column, each with those that repeat it."""
    traits = list(traits)
    vectors = np.array([trait.unit_vector for trait in traits], ndmin=2)
    alike = np.abs(vectors @ vectors.T) >= threshold
    kept: dict[int, list[FeatureProfile]] = {}
    for index, trait in enumerate(traits):
        originals = (
            earlier
            for earlier in np.flatnonzero(alike[index, :index]).tolist()
            if earlier in kept and traits[earlier].feature.column != trait.feature.column
        )
        if (original := next(originals, None)) is not None and not is_rare(trait):
            kept[original].append(trait)
        else:
            kept[index] = []
    return {traits[index]: duplicates for index, duplicates in kept.items()}


def without_repeats(
    traits: Iterable[FeatureProfile], threshold: float = NEAR_DUPLICATES
) -> dict[FeatureProfile, list[FeatureProfile]]:
    """The same, but a mere pair of numbers stays, as it takes little room."""
    traits = list(traits)
    kept = with_duplicates(traits, threshold)
    for trait, duplicates in list(kept.items()):
        if len(duplicates) == 1 and not trait.is_level:
            kept[trait], kept[duplicates[0]] = [], []
    return {trait: kept[trait] for trait in traits if trait in kept}


def is_rare(trait: FeatureProfile) -> bool:
    return trait.is_level and min(trait.mean, 1 - trait.mean) * trait.evidence.sum() < FEWEST_ROWS
