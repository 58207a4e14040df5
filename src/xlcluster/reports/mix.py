"""Mix: what each segment buys, or when, against everyone."""

import numpy as np

from xlcluster.charts.data import HeatMap
from xlcluster.reports import style
from xlcluster.reports.by_segment import TableRow, by_segment
from xlcluster.reports.catalogue import Catalogue
from xlcluster.segmenting.analyses.mix_names import item_noun, mean_shares, mix_of
from xlcluster.segmenting.result import Result
from xlcluster.templating.content import Block, Picture, Value
from xlcluster.wording import capitalised

placeholder = Catalogue[Result]()

MOST_PICTURED = 17  # items; the table has them all
_MEDIANS = {
    "Recency": "Recency: median days since an order",
    "Frequency": "Frequency: median orders",
    "Purchases": "Median purchases",
    "Monetary": "Value: median spend",
}
LEAST_LEVEL_SHARE = 0.05  # in some segment, for a region or the like to be shown
FULL_SHADE = 0.15  # the difference from everyone's share that is shaded as a standard deviation is


@placeholder("mix.title")
def title(result: Result) -> Value:
    """What each segment buys, or when."""
    return "When each segment buys" if mix_of(result.rows).is_calendar else "What each segment buys"


@placeholder("mix.note")
def note(result: Result) -> Value:
    """How to read the shares."""
    mix = mix_of(result.rows)
    return (
        f"The share of each {item_noun(mix)} in the average repeat customer's {mix.whole}. "
        "Every such customer counts equally. Orange is more than everyone's share; blue, less."
    )


@placeholder("mix")
def shares_table(result: Result) -> Value:
    """A row for each category or month: everyone's share of it, then each segment's."""
    mix, (shares, overall) = mix_of(result.rows), mean_shares(result.rows)
    rows = [
        TableRow(label, everyones, own, style.SHARE, gaps=(own - everyones) / FULL_SHADE)
        for label, everyones, own in zip(mix.labels, overall, shares.T, strict=True)
    ]
    return Block(by_segment(result, capitalised(item_noun(mix)), "Everyone", rows))


@placeholder("mix.customers")
def customers_table(result: Result) -> Value:
    """A column for each segment: its size, recency, frequency and value, and who is in it."""
    profile, formats = result.rows.profile, result.rows.table.formats
    rows = [
        TableRow("Customers", sum(result.sizes), profile.sizes, style.COUNT),
        TableRow("Share of customers", 1, profile.shares, style.SHARE),
    ]
    if profile.value:
        rows.append(TableRow("Share of revenue", 1, profile.value_shares, style.SHARE))
    for trait in profile.traits:
        name = trait.feature.name
        if trait.is_level and np.nanmax(trait.means) >= LEAST_LEVEL_SHARE:
            rows.append(TableRow(name, trait.mean, trait.means, style.SHARE))
        elif name in _MEDIANS:
            rows.append(TableRow(_MEDIANS[name], trait.median, trait.medians, formats[name]))
    return Block(by_segment(result, "Figure", "Everyone", rows))


@placeholder("mix.picture")
def shares_picture(result: Result) -> Value:
    """A heat map of those shares, with a row for each segment: by month, a calendar."""
    mix, (shares, overall) = mix_of(result.rows), mean_shares(result.rows)
    telling = np.argsort(-np.nanmax(np.abs(shares - overall), axis=0), kind="stable")
    shown = np.sort(telling[:MOST_PICTURED])
    labels = [mix.labels[item][:3] if mix.is_calendar else mix.labels[item] for item in shown]
    values = np.vstack([shares, overall])[:, shown]
    return Picture(
        HeatMap(
            f"Each segment's share of each {item_noun(mix)}, beside everyone's",
            values,
            [*style.segment_titles(result), "Everyone"],
            labels,
            shading=(values - overall[shown]) / FULL_SHADE,
        )
    )
