"""Recency, frequency and monetary segments, under names that a marketer knows."""

from dataclasses import replace

from xlcluster.options import Options, Use
from xlcluster.orders.customers import scored_customers
from xlcluster.preparing.plan import prepare
from xlcluster.preparing.recipe import Prepared
from xlcluster.progress import announce
from xlcluster.reading.table import Reading, Table
from xlcluster.segmenting.analyses import order_history
from xlcluster.segmenting.analyses.base import Analysis, Subjects
from xlcluster.segmenting.analyses.rfm_names import names_and_actions
from xlcluster.segmenting.explaining.units import typical
from xlcluster.segmenting.labelled import LabelledRows
from xlcluster.segmenting.members import ReadMembers

MEASURES = ("Recency", "Frequency", "Monetary")
_UNITS = {"Recency": '0 "days"', "Frequency": '0 "orders"'}  # for the report's sentences


class RfmAnalysis(Analysis):
    name = "rfm"
    title = "the recency, frequency and value of orders"
    takes_order_lines = True
    default_method = "kmeans"
    business_range = (4, 6)

    def subjects(self, table: Table, options: Options, saved: Reading | None) -> Subjects:
        announce("Adding up each customer's orders")
        lines = order_history.lines_for(table, options, saved, needs_sales=True)
        customers = scored_customers(lines)
        shown = order_history.with_days(customers)
        measures = shown.frame[[*MEASURES, *order_history.describing_columns(customers)]]
        measures = measures.where(measures["Recency"].notna(), axis=0)  # not for returns alone
        in_words = replace(shown, frame=measures, formats={**shown.formats, **_UNITS})
        worth = shown.frame["Monetary"].to_numpy()
        return Subjects(shown, in_words, customers.options, customers, worth=worth)

    def prepare(self, subjects: Subjects) -> Prepared:
        """The customers' own columns only describe, unless an option says otherwise."""
        options = subjects.options
        own = [] if options.columns else subjects.measures.names[len(MEASURES) :]
        use: dict[str, Use] = dict.fromkeys(own, "describe only")
        return prepare(
            subjects.measures, replace(options, use={**use, **options.use}, value=("Monetary",))
        )

    def check_new_rows(self, subjects: Subjects, saved: Reading, members: ReadMembers) -> None:
        harm = "regular customers would seem to have bought little"
        order_history.check_history(subjects, order_history.saved_days(saved), members, harm)

    def names(self, rows: LabelledRows) -> list[str]:
        return names_and_actions(rows)[0]

    def basis(self, rows: LabelledRows) -> str:
        columns = tuple(decision.name for decision in rows.prepared.recipe.clustered)
        return "recency, frequency and monetary value" if columns == MEASURES else ""

    def marks(self, rows: LabelledRows) -> list[str]:
        """All three figures, since a name may rest on one that is close to everyone's."""
        traits = [trait for trait in rows.profile.traits if trait.feature.name in MEASURES]
        return [
            "\n".join(
                f"{trait.feature.name}: {typical(trait, trait.medians[segment])} "
                f"(overall {typical(trait, trait.median)})"
                for trait in traits
            )
            for segment in range(rows.k)
        ]

    def actions(self, rows: LabelledRows) -> list[str]:
        return names_and_actions(rows)[1]
