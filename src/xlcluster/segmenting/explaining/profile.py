"""Each segment in the data's own units. With row weights, every figure is that of repeated rows."""

from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from functools import cached_property

import numpy as np
import pandas as pd

from xlcluster.arrays import Floats, Ints
from xlcluster.preparing.features import Feature, fit_levels
from xlcluster.preparing.levels import levels_of
from xlcluster.preparing.recipe import Decision
from xlcluster.preparing.roles import CATEGORICAL, YES, Kind
from xlcluster.preparing.value import money_columns, value_columns
from xlcluster.reading.table import Table
from xlcluster.segmenting.explaining.headers import Label, plain_labels
from xlcluster.segmenting.explaining.nouns import Noun, noun_for
from xlcluster.segmenting.explaining.statistics import Members, Statistics

MOST_YEARS = 10  # beyond this, years are counted by decade


@dataclass(frozen=True, eq=False)
class FeatureProfile(Statistics):
    """One measure, or one level of a category, by segment. The mean of a level is its share."""

    feature: Feature
    label: Label  # of its column
    kind: Kind
    clustered: bool
    number_format: str

    @property
    def is_level(self) -> bool:
        return self.feature.level is not None

    @property
    def typical_values(self) -> Floats:
        """Medians, but means where a median would hide the differences."""
        return self.means if self.is_level or self.kind == "rating" else self.medians

    @property
    def typical_value(self) -> float:
        return self.mean if self.is_level or self.kind == "rating" else self.median


@dataclass(frozen=True, eq=False)
class Profile:
    sizes: Ints  # in rows
    masses: Floats  # in the rows' weights
    traits: list[FeatureProfile]
    money: list[FeatureProfile]
    value: list[FeatureProfile]  # those of `money` that add up to a row's value
    summed: list[FeatureProfile]  # those that the value column is the sum of, if it is a total
    noun: Noun
    outcome: str | None  # the column that the segments are judged on

    @property
    def shares(self) -> Floats:
        return self.masses / float(self.masses.sum())

    @property
    def is_weighted(self) -> bool:
        return not np.array_equal(self.masses, self.sizes)

    @property
    def value_shares(self) -> Floats:
        totals: Floats = np.sum([trait.totals for trait in self.value], axis=0)
        return totals / float(totals.sum())

    @property
    def parts_of_value(self) -> list[FeatureProfile]:
        """The columns that split the value, whether or not the table also has their total."""
        return self.value if len(self.value) > 1 else self.summed

    @cached_property
    def clustered(self) -> list[FeatureProfile]:
        return [trait for trait in self.traits if trait.clustered]

    def frame(self) -> pd.DataFrame:
        """A row for each segment: count, share, means, medians and shares of money."""
        measures = [trait for trait in self.traits if not trait.is_level]
        columns = [
            ("Rows", self.sizes),
            ("Share of rows", self.shares),
            *((trait.feature.name, trait.means) for trait in self.traits),
            *((f"Median {trait.feature.name}", trait.medians) for trait in measures),
            *((f"Share of {trait.feature.name}", trait.shares) for trait in self.money),
        ]
        return pd.concat([pd.Series(values, name=name) for name, values in columns], axis=1)


def profile_of(
    table: Table,
    decisions: tuple[Decision, ...],
    labels: Ints,
    k: int,
    weights: Floats | None = None,
    outcome: str | None = None,
) -> Profile:
    """Profile the rows by their labels, from 0. A row labelled -1 takes no part."""
    clustered = [table.find(decision.name) for decision in decisions if decision.use == "use"]
    members = Members.of(labels, k, weights, table, clustered)
    label_of = plain_labels([decision.name for decision in decisions])
    traits = [
        FeatureProfile(
            **vars(members.statistics(feature, values, decision.name == outcome)),
            feature=feature,
            label=label_of[decision.name],
            kind=decision.kind,
            clustered=decision.use == "use",
            number_format=_number_format(table, feature),
        )
        for decision in decisions
        if decision.features
        for feature, values in _shown(table, decision)
    ]
    measures = {t.feature.column: t for t in traits if not t.is_level and t.totals.sum() > 0}

    def traits_of(names: Iterable[str]) -> list[FeatureProfile]:
        return [measures[name] for name in names if name in measures]

    value_names = value_columns(table, decisions)
    value = traits_of(value_names)
    return Profile(
        sizes=members.sizes,
        masses=members.masses,
        traits=traits,
        money=traits_of(money_columns(table, decisions, value_names)),
        value=value,
        summed=traits_of(table.sums.get(value[0].feature.column, ())) if len(value) == 1 else [],
        noun=noun_for(decisions),
        outcome=outcome,
    )


def _number_format(table: Table, feature: Feature) -> str:
    if feature.level is not None:
        return "0%"
    return "" if feature.since else table.formats.get(feature.column, "")


def _shown(table: Table, decision: Decision) -> Iterator[tuple[Feature, Floats]]:
    """Numbers as they are; categories, codes and years by level; a flag by its yes alone."""
    column = table.columns[table.find(decision.name)]
    by_level = decision.kind in CATEGORICAL or decision.kind == "year"
    if decision.features[0].level is None and (not by_level or decision.use == "use"):
        yield decision.features[0], next(decision.values(table))
        return
    if decision.kind == "year" and column.nunique() > MOST_YEARS:
        decades = column // 10 * 10
        column = decades.map({start: f"{start:.0f}s" for start in decades.dropna().unique()})
    levels = levels_of(column)
    if decision.kind == "flag":
        yes = np.array([*(label.casefold() in YES for label in levels.labels), np.nan])
        yield Feature(decision.name, 0.0, level="yes"), yes[levels.codes]
        return
    features = fit_levels(decision.name, levels, scale=False) if levels.labels else []
    if decision.kind in ("year", "code"):
        features.sort(key=lambda feature: (len(str(feature.level)), str(feature.level)))
    yield from ((feature, feature.values(levels)) for feature in features)
