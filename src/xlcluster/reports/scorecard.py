"""The scorecard on the Model sheet: one customer's segment, in Excel's own formulas."""

from dataclasses import dataclass
from functools import partial
from math import isfinite

import numpy as np

from xlcluster.arrays import Floats
from xlcluster.preparing.features import Feature
from xlcluster.reading.places import WEST_EDGE
from xlcluster.reports.catalogue import Catalogue
from xlcluster.segmenting.analyses import MIX
from xlcluster.segmenting.methods.contract import ALL, Columns
from xlcluster.segmenting.model import Model
from xlcluster.segmenting.saved.tables import features_table, segments_table
from xlcluster.templating.content import Block, Choices, Field, Formula, Locate, Scalar, Value
from xlcluster.wording import shortened

placeholder = Catalogue[Model]()

_TOO_FEW = "Fill in more values"


@dataclass(frozen=True)
class _Cells:
    """The addresses that a fit's formulas may use."""

    features: list[str]  # the headers of that table
    segments: Columns
    locate: Locate

    def typed_values(self, rows: slice = ALL) -> str:
        return self._range("scorecard", rows, 1, 1)

    def typed_point(self, rows: slice = ALL) -> str:
        return self._range("scorecard.prepared", rows, 1, 1)

    def by_feature(self, header: str, rows: slice = ALL, until: str | None = None) -> str:
        first, last = self.features.index(header), self.features.index(until or header)
        return self._range("model.columns", rows, first, last)

    def by_cluster(self, header: str, number: int) -> str:
        row = self.segments["Cluster"].index(number)
        return self.locate("model.segments", row, list(self.segments).index(header))

    def _range(self, table: str, rows: slice, first: int, last: int) -> str:
        bottom = (rows.stop or 0) - 1
        return f"{self.locate(table, rows.start or 0, first)}:{self.locate(table, bottom, last)}"


@placeholder("scorecard")
def scorecard(model: Model) -> Value:
    """Cells to type a customer into. The scorecard's and the model's tables share one sheet."""
    decisions = model.recipe.decisions
    examples = [_example(decision.features[0]) for decision in decisions]
    levels = [[each.level for each in d.features if each.level is not None] for d in decisions]
    choices = [Choices(own, strict=False) if own else None for own in levels]
    return Block(
        [
            Field("Column to fill in", [decision.name for decision in decisions]),
            Field("Your value", examples, choices=choices),
            Field("Takes", [_hint(model, decision.features) for decision in decisions]),
        ]
    )


@placeholder("scorecard.prepared")
def prepared(model: Model) -> Value:
    """The typed values as they are clustered."""
    inputs = [row for row, d in enumerate(model.recipe.decisions) for _ in d.features]
    headers, point = list(features_table(model)), _example_point(model).tolist()
    ratings = [row for row, d in enumerate(model.recipe.decisions) if d.features[0].is_centred]
    formulas = []
    for index, feature in enumerate(model.recipe.features):
        west_edge = model.reading.get((feature.column, WEST_EDGE))
        formula = partial(_prepared, feature, headers, index, inputs[index], ratings, west_edge)
        formulas.append(Formula(formula, point[index]))
    return Block([Field("Prepared", model.recipe.feature_names), Field("Typed value", formulas)])


@placeholder("scorecard.distances")
def distances(model: Model) -> Value:
    """The typed customer's distance from each cluster; for a mixture, how surprising it is."""
    tables = list(features_table(model)), segments_table(model)
    numbers = [each.number for each in model.clusters]

    def distance(number: int, locate: Locate) -> str:
        return model.fitted.scorecard_formula(number, _Cells(*tables, locate))

    pairs = zip(numbers, _example_distances(model).tolist(), strict=True)
    formulas = [Formula(partial(distance, number), value) for number, value in pairs]
    first, second = ("In", "Surprise") if model.fitted.has_chances else ("Centroid", "Distance")
    return Block([Field(first, numbers), Field(second, formulas, "0.000")])


@placeholder("scorecard.answer")
def answer(model: Model) -> Value:
    """The typed customer's cluster and segment, and from a mixture how sure they are."""
    inputs, saved = len(model.recipe.decisions), segments_table(model)

    def of_nearest(header: str, locate: Locate) -> str:
        gaps = _column(locate, "scorecard.distances", 1)
        answers = _column(locate, "model.segments", list(saved).index(header))
        pick = f"INDEX({answers},MATCH(MIN({gaps}),{gaps},0))"
        enough = f"2*COUNTA({_column(locate, 'scorecard', 1)})>={inputs}"
        return f'IF({enough},IFERROR({pick},"Check the values"),"{_TOO_FEW}")'

    nearest = int(_example_distances(model).argmin())
    given = sum(_example(decision.features[0]) is not None for decision in model.recipe.decisions)
    is_enough = 2 * given >= inputs
    number = "Counts as" if "Counts as" in saved else "Cluster"
    answers = {
        title: Formula(
            partial(of_nearest, header), saved[header][nearest] if is_enough else _TOO_FEW
        )
        for title, header in (("Its cluster", number), ("Its segment", "Segment"))
    }
    if model.fitted.has_chances:
        answers["How sure"] = _certainty(model, is_enough)
    return Block([Field("", list(answers)), Field("", list(answers.values()))], header=False)


def _column(locate: Locate, table: str, column: int) -> str:
    return f"{locate(table, 0, column)}:{locate(table, -1, column)}"


def _hint(model: Model, features: tuple[Feature, ...]) -> str:
    if model.analysis is MIX and features[0].column.endswith(" share"):
        return "A share, such as 40%"
    if features[0].level is None:
        return "A date" if features[0].since else "A number"
    return shortened(" / ".join(str(feature.level) for feature in features), 60)


def _example(feature: Feature) -> Scalar:
    """A number starts at its median; a category or a date starts blank."""
    return None if feature.level is not None or feature.since else feature.fill


def _example_point(model: Model) -> Floats:
    return np.concatenate([each.transform(np.array([np.nan])) for each in model.recipe.features])


def _example_distances(model: Model) -> Floats:
    blank = np.array([_example(feature) is None for feature in model.recipe.features])
    return model.fitted.scorecard_distances(_example_point(model), blank)


def _certainty(model: Model, is_enough: bool) -> Formula:
    """The winner's probability, as text, since the answers above it are no percentages."""

    def formula(locate: Locate) -> str:
        surprises = _column(locate, "scorecard.distances", 1)
        chance = f"1/SUMPRODUCT(EXP(MIN({surprises})-{surprises}))"
        return f'IF(ISNUMBER({locate("scorecard.answer", 0, 1)}),ROUND(100*{chance},0)&"%","")'

    surprises = _example_distances(model)
    chance = 1 / np.exp(surprises.min() - surprises).sum()
    return Formula(formula, f"{chance:.0%}" if is_enough else "")


def _prepared(
    feature: Feature,
    headers: list[str],
    index: int,
    row: int,
    ratings: list[int],
    west_edge: str | None,
    locate: Locate,
) -> str:
    """Feature.transform as a formula over the saved figures. `ratings` are the centred rows."""

    def figure(header: str) -> str:
        return locate("model.columns", index, headers.index(header))

    typed = locate("scorecard", row, 1)
    value = f"{typed}*1"
    if feature.level is not None:
        value = f"IF(LOWER(TRIM({typed}))=LOWER(TRIM({figure('Level')})),1,0)"
    elif day := feature.since:
        value = f"DATE({day.year},{day.month},{day.day})-INT({typed})"
    elif west_edge:  # a longitude
        value = f"MOD({typed}-({float(west_edge)}),360)+({float(west_edge)})"
    elif feature.is_centred:
        rated = ",".join(locate("scorecard", rating, 1) for rating in ratings)
        value += f"-AVERAGE({rated})+{figure('Usual rating')}"
    value = f'IF({typed}="",{figure("Blank becomes")},{value})'
    if isfinite(feature.low):
        value = f"MAX({value},{figure('Lowest')})"
    if isfinite(feature.high):
        value = f"MIN({value},{figure('Highest')})"
    if feature.log_unit is not None:
        value = f"SIGN({value})*LN(1+ABS({value})/{figure('Log unit')})"
    return f"({value}-{figure('Centre')})/{figure('Spread')}*{figure('Weight')}"
