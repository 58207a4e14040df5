"""The plainest analysis, in which each row of the table is segmented. Others change its steps."""

from dataclasses import dataclass

from xlcluster.arrays import Floats, Mask
from xlcluster.errors import ClusterError, Setting
from xlcluster.options import Options
from xlcluster.orders.columns import looks_like_orders
from xlcluster.orders.customers import Customers
from xlcluster.preparing.centring import centred
from xlcluster.preparing.plan import prepare
from xlcluster.preparing.recipe import Prepared
from xlcluster.reading.table import Reading, Table
from xlcluster.segmenting.explaining.naming import name_segments
from xlcluster.segmenting.labelled import LabelledRows
from xlcluster.segmenting.members import ReadMembers


@dataclass(frozen=True)
class Subjects:
    """Those who are segmented, a row each."""

    table: Table  # as the Data sheet shows it; its `reading` is saved with the model
    measures: Table  # the same rows, with the columns that are prepared and profiled
    options: Options  # with what was decided filled in, to be saved
    customers: Customers | None = None  # where the rows were made from order lines
    fit_on: Mask | None = None  # the rows that shape the segments, if not all; the rest are placed
    likely_k: int | None = None  # where the analysis has better evidence than the silhouette
    worth: Floats | None = None  # of each row, where a few that are worth much may be a segment

    @property
    def customer_column(self) -> str | None:
        """The ID column, where the rows were made from order lines."""
        return self.table.names[0] if self.customers else None


class Analysis:
    name = "report"  # of its command and its template, and in a saved model
    title = "a table of customers"
    takes_order_lines = False
    default_method = "auto"
    business_range = (3, 6)

    def subjects(self, table: Table, options: Options, saved: Reading | None) -> Subjects:
        """`saved` is the reading of the model that these rows are being assigned to."""
        is_unguided = saved is None and not (options.columns or options.named_columns)
        if is_unguided and looks_like_orders(table):
            raise ClusterError(
                "These rows look like order lines, several to a customer",
                "use RFM or mix to segment the customers",
                Setting("columns", purpose="to segment the lines themselves"),
            )
        return Subjects(table, table, options)

    def prepare(self, subjects: Subjects) -> Prepared:
        prepared = prepare(subjects.measures, subjects.options)
        return centred(prepared) if subjects.options.centre_ratings else prepared

    def check_new_rows(self, subjects: Subjects, saved: Reading, members: ReadMembers) -> None:
        """Refuse rows that a saved model, with these members, would misjudge."""

    def as_saved(self, table: Table, subjects: Subjects, options: Options, saved: Reading) -> Table:
        """The measures of `subjects` as a model with these options and reading would have them."""
        return subjects.measures

    def names(self, rows: LabelledRows) -> list[str]:
        return name_segments(rows.profile)

    def actions(self, rows: LabelledRows) -> list[str]:
        """What to do about each segment, where that can be said."""
        return []

    def marks(self, rows: LabelledRows) -> list[str]:
        """What marks each segment, where the profile's own sentences would not do."""
        return []

    def basis(self, rows: LabelledRows) -> str:
        """What the segments rest on, where a list of the columns would not do."""
        return ""

    def doubt(self, rows: LabelledRows) -> str:
        """Why not to act on the segments, however stable they are."""
        return ""
