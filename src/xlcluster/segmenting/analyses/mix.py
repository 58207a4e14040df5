"""Segments by the mix of what customers buy, or of when they buy, whatever they spend."""

from contextlib import suppress
from dataclasses import replace

import numpy as np

from xlcluster.algorithms.baskets import Baskets, Patterns, count_kinds
from xlcluster.algorithms.geometry import count_distinct
from xlcluster.errors import ClusterError, Setting
from xlcluster.options import Options
from xlcluster.orders.customers import Mix
from xlcluster.orders.lines import Lines
from xlcluster.orders.purchases import Purchases, purchases_of
from xlcluster.preparing.features import Feature
from xlcluster.preparing.plan import prepare
from xlcluster.preparing.recipe import Decision, Prepared
from xlcluster.preparing.roles import QUANTITIES
from xlcluster.progress import announce
from xlcluster.reading.table import Reading, Table
from xlcluster.segmenting.analyses import mix_assumptions, mix_columns, order_history
from xlcluster.segmenting.analyses.base import Analysis, Subjects
from xlcluster.segmenting.analyses.mix_columns import ShareOf
from xlcluster.segmenting.analyses.mix_names import describe, item_noun, mix_of
from xlcluster.segmenting.analyses.mix_shares import FEWEST_PURCHASES, subjects_of
from xlcluster.segmenting.labelled import LabelledRows
from xlcluster.segmenting.members import ReadMembers
from xlcluster.segmenting.segments import SPEND

FEWEST_CUSTOMERS = 6
DAYS_IN_YEAR = 365
MOST_KINDS = 8  # of buyer, that are looked for
SEGMENTS_BY_CHANCE = 4  # where no pattern beats chance
# The log of a share in this unit bends as its square root does: from 0 to 10% counts for more
# than from 50% to 60%, which is as often chance.
SHARE_UNIT = 0.1


class MixAnalysis(Analysis):
    name = "mix"
    title = "the mix of what customers buy"
    takes_order_lines = True
    default_method = "kmeans"

    def subjects(self, table: Table, options: Options, saved: Reading | None) -> Subjects:
        announce("Adding up each customer's purchases")
        lines = order_history.lines_for(table, options, saved, needs_sales=False)
        purchases = purchases_of(lines)
        if saved is None:
            return _fresh_subjects(lines, purchases)
        columns = mix_columns.saved_columns(purchases, saved)
        if (columns.column_of_item[purchases.items] < 0).all():
            cause = f"The saved segments know nothing that is in '{purchases.by}' now"
            raise ClusterError(cause, "find the segments again")
        assumptions = mix_assumptions.about_unknown_items(
            purchases, columns, "the model has not met those"
        )
        return subjects_of(lines, purchases, columns, assumptions)

    def check_new_rows(self, subjects: Subjects, saved: Reading, members: ReadMembers) -> None:
        if subjects.customers and subjects.customers.mix and subjects.customers.mix.is_calendar:
            needed = min(order_history.saved_days(saved), DAYS_IN_YEAR)
            harm = "everyone would seem to buy in one season"
            order_history.check_history(subjects, needed, members, harm)

    def prepare(self, subjects: Subjects) -> Prepared:
        """The other columns are prepared as in any table, and only describe."""
        table, options = subjects.measures, subjects.options
        assert subjects.customers and subjects.customers.mix
        mix, value = subjects.customers.mix, (SPEND,) if SPEND in table.names else ()
        options = replace(options, columns=mix.clustered, log={}, scale={}, value=value)
        recipe = prepare(table, options).recipe
        decisions = tuple(_decision(each, mix, options) for each in recipe.decisions)
        return replace(recipe, decisions=decisions, assumptions=()).apply(table)

    def as_saved(self, table: Table, subjects: Subjects, options: Options, saved: Reading) -> Table:
        """Items may have been put into other groups since."""
        if not subjects.customers or options.by != subjects.options.by:
            return subjects.measures
        same_rows = replace(subjects.options, as_of=subjects.customers.as_of)
        with suppress(ClusterError):  # none of the saved items is left
            return self.subjects(table, same_rows, saved).measures
        return subjects.measures

    def names(self, rows: LabelledRows) -> list[str]:
        return [each.name for each in describe(rows)]

    def marks(self, rows: LabelledRows) -> list[str]:
        return [each.marks for each in describe(rows)]

    def actions(self, rows: LabelledRows) -> list[str]:
        if not mix_of(rows).beats_chance:
            return ["Try any offer on a few of them first."] * rows.k
        return [each.action for each in describe(rows)]

    def basis(self, rows: LabelledRows) -> str:
        mix = mix_of(rows)
        return f"the share of each {item_noun(mix)} in their {mix.whole}"

    def doubt(self, rows: LabelledRows) -> str:
        mix = mix_of(rows)
        if mix.beats_chance:
            return ""
        what = "when they buy" if mix.is_calendar else "what they buy"
        return (
            f"These customers differ in {what} no more than they would by chance. The segments "
            "show what happened, but say little about what each customer will do next."
        )


def _fresh_subjects(lines: Lines, purchases: Purchases) -> Subjects:
    options = lines.options
    repeats = np.bincount(purchases.customers) >= FEWEST_PURCHASES
    if repeats.sum() < FEWEST_CUSTOMERS:
        raise ClusterError(
            f"A mix needs {FEWEST_CUSTOMERS} customers with more than one purchase, and this has "
            f"{repeats.sum()}; give a longer history."
        )
    if options.share_of == "spend" and not lines.has_money:
        raise ClusterError(
            "Shares of spend need amounts", Setting("amount", purpose="to name them")
        )
    shaping = repeats[purchases.customers]
    if np.ptp(purchases.items[shaping]) == 0:
        raise _all_alike(purchases)
    announce("Looking for patterns in the purchases")
    choices: tuple[ShareOf, ...] = ("purchases", "spend") if lines.has_money else ("purchases",)
    choices = (options.share_of,) if options.share_of else choices
    share_of, patterns = mix_columns.strongest_patterns(purchases, shaping, choices)
    baskets = mix_columns.baskets_of(purchases, share_of).only(shaping)
    columns = mix_columns.fitted_columns(purchases, baskets, patterns)
    beats_chance = patterns.real > 0
    assumptions = [
        *mix_assumptions.about_groups(purchases, columns),
        *mix_assumptions.about_unknown_items(purchases, columns, "no repeat customer bought those"),
        *mix_assumptions.about_short_calendar(lines, purchases),
    ]
    if len(choices) > 1:
        assumptions.insert(0, mix_assumptions.about_shares(share_of, beats_chance))
    lines = replace(lines, options=replace(options, share_of=share_of))
    subjects = subjects_of(lines, purchases, columns, assumptions, beats_chance)
    assert subjects.customers and subjects.customers.mix
    mix = subjects.customers.mix
    shares = subjects.table.frame.loc[mix.are_repeat_customers, list(mix.columns)]
    if (different := count_distinct(shares.to_numpy())) < 2:
        raise _all_alike(purchases)
    k = _likely_k(columns.gather(baskets), len(columns.labels), patterns)
    return replace(subjects, likely_k=min(k, different))


def _all_alike(purchases: Purchases) -> ClusterError:
    remedy = Setting("by", purpose="to name something in which they differ")
    return ClusterError(f"Every repeat customer has the same mix of '{purchases.by}'", remedy)


def _likely_k(baskets: Baskets, column_count: int, patterns: Patterns) -> int:
    """With no clear kinds of buyer, each pattern that beats chance earns one more segment."""
    if patterns.real and (kinds := count_kinds(baskets, column_count, MOST_KINDS)):
        return kinds
    most = min(Analysis.business_range[1], column_count)
    return min(patterns.real + 1 if patterns.real else SEGMENTS_BY_CHANCE, most)


def _decision(usual: Decision, mix: Mix, options: Options) -> Decision:
    """What is done with a column, given what would be done with it in any table."""
    name, use = usual.name, options.for_column("use", usual.name)
    if use in ("describe only", "ignore") or (use and name not in mix.clustered):
        return usual
    if name not in mix.clustered:
        is_figure = usual.use == "describe only" and usual.kind in QUANTITIES
        return replace(usual, reason="It only describes the segments.") if is_figure else usual
    weight = options.for_column("weights", name) or 1.0
    if mix.is_calendar:
        feature, reason = Feature(name, 0.0, weight=weight), "A share of the customer's year."
    else:
        feature = Feature(name, 0.0, log_unit=SHARE_UNIT, weight=weight)
        reason = "A share of the customer's mix. Logs taken, so that the small shares count too."
    return Decision(name, "number", "use", reason, (feature,))
