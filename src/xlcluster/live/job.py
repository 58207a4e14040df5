"""What the buttons that work on data share: the data, its saved choices, and safe writing."""

from collections.abc import Iterator, Mapping
from contextlib import contextmanager, suppress
from functools import cached_property

from xlcluster.errors import ClusterError
from xlcluster.formulas.cells import Grid
from xlcluster.live import native
from xlcluster.live.cells import LAST_ROW, used, values
from xlcluster.live.delivery import Delivery, delivering
from xlcluster.live.ledger import CELLS, MEMBERS, Entry, Ledger
from xlcluster.live.request import Request
from xlcluster.live.source import find_source
from xlcluster.live.tabs import Tabs
from xlcluster.options import Options
from xlcluster.preparing.choices import read_choices
from xlcluster.reading.table import NO_READING, Table
from xlcluster.segmenting.analyses import ANALYSES, REPORT, RFM
from xlcluster.segmenting.analyses.base import Analysis
from xlcluster.segmenting.fitting import fit
from xlcluster.segmenting.model import Model
from xlcluster.segmenting.result import Result
from xlcluster.segmenting.saved.load import read_model
from xlcluster.templating.fill import Filled

RFM_SETUP = "RFM Setup"  # format 1 kept the choices about order lines on a sheet of their own


class Job:
    """`analysis` is the one that the button stands for, if any; or else the data's last."""

    def __init__(
        self, request: Request, analysis: Analysis | None = None, *, for_profile: bool = False
    ) -> None:
        self.request, self.book, self.for_profile = request, request.book, for_profile
        self.ledger = Ledger(Tabs(request.app, self.book))
        self.source = find_source(self.ledger, whole=for_profile)
        self.dataset = self._dataset_for(analysis)
        self.analysis = analysis or self._analysis_of(self.dataset)

    def check_takes_sheets(self) -> None:
        if native.structure_is_protected(self.book):
            raise ClusterError(
                "The workbook's structure is protected, so no sheet can be added",
                "choose Review > Protect Workbook to lift that, and try again",
            )
        if native.row_count(self.source.sheet) < LAST_ROW:
            raise ClusterError(
                "This workbook is in the old .xls format, which cannot take the report's sheets",
                "save it as .xlsx, and open that",
            )

    @cached_property
    def choices(self) -> Options:
        """What the Setup sheet says. Another analysis of the same lines lends its own at first."""
        chosen = self._choices_on(RFM_SETUP, self.dataset).over(
            self._choices_on("Setup", self.dataset)
        )
        others = [dataset for dataset in self.source.datasets if dataset != self.dataset]
        if others and (self.dataset, "Setup") not in self.ledger.entries:
            return chosen.over(self._choices_on("Setup", others[-1]).only_for(()))
        return chosen

    @cached_property
    def table(self) -> Table:
        keep = self.source.picked.left if self.for_profile else None
        return self.source.read(self.choices, NO_READING, keep)

    @property
    def options(self) -> Options:
        """The ribbon's boxes, and the choices on Setup for columns that still exist."""
        if self.analysis.takes_order_lines:  # whose columns are made from the lines
            return self.request.options.over(self.choices)
        return self.request.options.over(self.choices.only_for(self.table.names))

    def follow(self, model: Model) -> None:
        """Read the data as the model's own was read."""
        self.analysis, self.dataset = model.analysis, self._dataset_for(model.analysis)
        self.table = self.source.read(self.choices.over(model.options), model.reading)

    def grid(self, role: str, dataset: int) -> Grid:
        sheet = self.ledger.sheet(dataset, role)
        return values(sheet, used(sheet)) if sheet else []

    def model(self, dataset: int, with_members: bool = False) -> Model | None:
        roles = ["Model", "Summary"]
        if with_members:
            lists = (MEMBERS, "Data", "Assigned Data")
            roles += [role for role in lists if (dataset, role) in self.ledger.entries][:1]
        return read_model({role: grid for role in roles if (grid := self.grid(role, dataset))})

    @cached_property
    def previous(self) -> Model | None:
        """This data's saved segments, whose typed names carry over."""
        with suppress(ClusterError):  # a spoiled Model sheet is about to be replaced
            return self.model(self.dataset)
        return None

    def segment(self, options: Options | None = None, *, any_k: bool = False) -> Result:
        """`any_k` skips the search for k, where the segments themselves are not wanted."""
        options, previous = options or self.options, None if any_k else self.previous
        return fit(self.table, options, self.analysis, previous=previous, any_k=any_k)

    @contextmanager
    def writing(self) -> Iterator[Delivery]:
        """Whatever is written inside this is taken back if any of it fails."""
        source, entries = self.source, self.ledger.entries
        with delivering(self.ledger, self.dataset, source.active) as delivery:
            # A profile reads the whole table, which must not undo an earlier choice of cells.
            if not (self.for_profile and (self.dataset, CELLS) in entries):
                facts = {**source.facts, "analysis": self.analysis.name}
                delivery.record(CELLS, Entry(source.name, source.box, facts))
            yield delivery
            old = entries.get((self.dataset, RFM_SETUP))
            if old and (self.dataset, "Setup") in delivery.entries:
                delivery.record(RFM_SETUP, None)
                delivery.notes.append(f"The choices on {old.sheet} are now kept on Setup.")

    def show(self, filled: Filled, roles: Mapping[str, str] | None = None) -> str:
        """Bring sheets that come with no labels, and go to the first."""
        with self.writing() as delivery:
            delivery.bring(filled, roles or {})
        return " ".join(delivery.notes)

    def _dataset_for(self, analysis: Analysis | None) -> int:
        """Each analysis of the same cells has sheets of its own."""
        for dataset in reversed(self.source.datasets):
            if analysis in (None, self._analysis_of(dataset)):
                return dataset
        unsegmented = (d for d in self.source.datasets if (d, "Model") not in self.ledger.entries)
        return next(unsegmented, self.ledger.next_dataset)

    def _analysis_of(self, dataset: int) -> Analysis:
        facts = entry.facts if (entry := self.ledger.entries.get((dataset, CELLS))) else {}
        # Format 1 says only whether the rows are order lines.
        return RFM if facts.get("orders") else ANALYSES[facts.get("analysis", REPORT.name)]

    def _choices_on(self, role: str, dataset: int) -> Options:
        return read_choices(self.grid(role, dataset)) or Options()
