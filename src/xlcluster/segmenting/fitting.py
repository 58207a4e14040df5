"""From a table to a model and its result: prepare, choose k, cluster, name."""

from dataclasses import replace

import numpy as np

from xlcluster.algorithms import limits
from xlcluster.errors import RangeError
from xlcluster.options import Options
from xlcluster.preparing.identifier import identifier_of
from xlcluster.preparing.levels import levels_of
from xlcluster.preparing.recipe import Prepared, usable_rows
from xlcluster.progress import announce
from xlcluster.reading.table import Table
from xlcluster.segmenting.analyses import REPORT
from xlcluster.segmenting.analyses.base import Analysis, Subjects
from xlcluster.segmenting.choosing import Search
from xlcluster.segmenting.drift import Baseline
from xlcluster.segmenting.labelled import LabelledRows
from xlcluster.segmenting.methods import find_method, start_fitter
from xlcluster.segmenting.methods.centroids import NearestCentroid
from xlcluster.segmenting.methods.contract import Fitted, Fitter, Method
from xlcluster.segmenting.model import Model
from xlcluster.segmenting.result import Result
from xlcluster.segmenting.saved.continuity import inherit
from xlcluster.segmenting.segments import Segment
from xlcluster.wording import counted

FEWEST_ROWS = 3


def fit(
    table: Table,
    options: Options = Options(),
    analysis: Analysis = REPORT,
    *,
    previous: Model | None = None,
    keep_numbers: bool = False,
    any_k: bool = False,
) -> Result:
    """Find the segments.

    Those that persist from `previous` keep the names that the user typed, and with `keep_numbers`
    also their numbers and automatic names. `any_k` spares the search for k, where only the choice
    of method and columns is wanted.
    """
    method = find_method(analysis.default_method if options.method is None else options.method)
    subjects = analysis.subjects(table, options, None)
    everyone, fitter = _start(method, subjects, analysis, options)
    if any_k:
        options = replace(options, k=options.k or 2)
    saved_k = previous.fitted.k if previous and keep_numbers else None
    k_range = options.k_range or analysis.business_range
    worth = None if subjects.worth is None else subjects.worth[fitter.prepared.used]
    search = Search(fitter, options, k_range, saved_k, subjects.likely_k, worth)
    rows = _label(subjects, everyone, fitter.prepared, search.choice.fitted)
    announce("Describing the segments")
    clusters = [Segment(number, name) for number, name in enumerate(analysis.names(rows), 1)]
    if previous:
        comparable = analysis.as_saved(table, subjects, previous.options, previous.reading)
        clusters = inherit(clusters, rows, comparable, previous, keep_numbers)
    model = _model(analysis, subjects, fitter.method, rows, clusters)
    return Result(model, rows.regrouped(model.segment_of_cluster), search)


def refit(table: Table, model: Model, options: Options = Options()) -> Result:
    """Find segments afresh as the model's were found. Those that persist keep number and name."""
    options = model.refit_options(options, table)
    return fit(table, options, model.analysis, previous=model, keep_numbers=True)


def describe_labels(table: Table, label_column: str, options: Options = Options()) -> Result:
    """Treat labels that the user already has as the segments."""
    name = table.find(label_column)
    subjects = Subjects(table, table, replace(options, use={**options.use, name: "ignore"}))
    prepared = _prepare(subjects, REPORT)
    levels = levels_of(table.frame[name][prepared.used])
    if not 2 <= len(levels.labels) <= limits.MAX_K:
        raise RangeError(
            f"Column '{name}' has {counted(len(levels.labels), 'different label')}, and a profile "
            f"takes 2 to {limits.MAX_K}; choose the column that holds the groups."
        )
    are_numbers = all(label.isdecimal() and label == str(int(label)) for label in levels.labels)
    ordered = sorted(levels.labels, key=int if are_numbers else str.casefold)
    ranks = np.array([ordered.index(label) for label in levels.labels])
    has_label = levels.codes >= 0
    prepared = prepared.only(has_label)
    fitted = NearestCentroid.of(prepared, ranks[levels.codes[has_label]])
    rows = _label(subjects, prepared, prepared, fitted)
    if are_numbers:
        clusters = list(map(Segment, map(int, ordered), REPORT.names(rows)))
    else:
        clusters = [Segment(number, label, typed=True) for number, label in enumerate(ordered, 1)]
    model = _model(REPORT, subjects, find_method("kmeans"), rows, clusters)
    return Result(model, rows.regrouped(model.segment_of_cluster))


def _start(
    method: Method, subjects: Subjects, analysis: Analysis, options: Options
) -> tuple[Prepared, Fitter]:
    """All the rows, prepared for the method; and the method at work on those that shape the fit."""
    everyone = _prepare(subjects, analysis)
    shaping = _rows_to_fit(subjects, everyone)
    fitter = start_fitter(method, shaping, options)
    if fitter.prepared is shaping:
        return everyone, fitter
    chosen = fitter.prepared.recipe  # the method chose its own columns
    if np.array_equal(usable_rows(subjects.measures, chosen.clustered), everyone.used):
        return fitter.prepared if shaping is everyone else chosen.apply(subjects.measures), fitter

    # Other rows have enough values in those columns. Start again on them, as a refit would.
    columns = tuple(decision.name for decision in chosen.clustered)
    narrowed = replace(subjects, options=replace(subjects.options, columns=columns))
    again = _rows_to_fit(subjects, _prepare(narrowed, analysis))
    restarted = start_fitter(fitter.method, again, replace(options, columns=columns))
    restarted.explanation = fitter.explanation
    versions = everyone.recipe.decisions, chosen.decisions, restarted.prepared.recipe.decisions
    decisions = tuple(
        last if last.use == default.use else replace(last, reason=by_method.reason)
        for default, by_method, last in zip(*versions, strict=True)
    )
    return replace(chosen, decisions=decisions).apply(subjects.measures), restarted


def _prepare(subjects: Subjects, analysis: Analysis) -> Prepared:
    _check_enough(len(subjects.table))
    announce("Preparing the columns")
    return analysis.prepare(subjects)


def _rows_to_fit(subjects: Subjects, prepared: Prepared) -> Prepared:
    if subjects.fit_on is not None:
        prepared = prepared.only(subjects.fit_on[prepared.used])
    if prepared.weights is not None:
        prepared = prepared.only(prepared.weights > 0)
    _check_enough(len(prepared.points))
    return prepared


def _check_enough(rows: int) -> None:
    if rows < FEWEST_ROWS:
        raise RangeError(
            f"Segments need at least {FEWEST_ROWS} rows of data, and this has {rows}; "
            "give the whole table."
        )


def _label(subjects: Subjects, everyone: Prepared, shaping: Prepared, fit: Fitted) -> LabelledRows:
    """The rows that shaped the fit keep its labels, and the others are placed by its rule."""
    labels = fit.labels
    if shaping is not everyone:
        labels = fit.predict(everyone)
        labels[shaping.used[everyone.used]] = fit.labels
    table = subjects.table
    identifier = subjects.customer_column or identifier_of(table, everyone.recipe, subjects.options)
    return LabelledRows.of(table, subjects.customers, identifier, everyone, fit, labels)


def _model(
    analysis: Analysis,
    subjects: Subjects,
    method: Method,
    rows: LabelledRows,
    clusters: list[Segment],
) -> Model:
    recipe = rows.prepared.recipe
    return Model(
        analysis=analysis,
        options=subjects.options.to_save(),
        reading=subjects.table.reading,
        recipe=replace(recipe, decisions=tuple(recipe.clustered), assumptions=(), outcome=None),
        method=method,
        fitted=rows.fitted,
        clusters=tuple(clusters),
        baseline=Baseline.of(rows),
        identifier=rows.identifier,
        value=tuple(each.feature.column for each in rows.profile.value),
        outcome=recipe.outcome,
    )
