"""Choosing k: the lesson's three readings, for this data."""

import numpy as np

from xlcluster.algorithms.overlap import cross_table, jaccard
from xlcluster.arrays import Ints
from xlcluster.charts.data import Curve
from xlcluster.reports import style
from xlcluster.reports.catalogue import Catalogue
from xlcluster.segmenting.choosing import LAST_K_SHOWN, Trial
from xlcluster.segmenting.methods.contract import NOISE
from xlcluster.segmenting.result import Result
from xlcluster.templating.content import Block, Field, Picture, Value
from xlcluster.wording import listed

placeholder = Catalogue[Result]()

CLEAR, WEAK = 0.5, 0.25  # the usual bounds on a mean silhouette
KEPT = 0.7  # a segment counts as unchanged while its Jaccard overlap with one group is this high


@placeholder("method")
def method(result: Result) -> Value:
    """Such as "k-means" or "Ward linkage"."""
    return result.model.method.title


@placeholder("method.reason")
def method_reason(result: Result) -> Value:
    """Which method found the segments, and why that one."""
    return result.method_reason


@placeholder("silhouette")
def silhouette(result: Result) -> Value:
    """The mean silhouette."""
    return result.silhouettes.mean


@placeholder("k.reason")
def reason(result: Result) -> Value:
    """Why this k, and whether the three readings agree."""
    search = result.finished_search
    elbow, best, (low, high) = search.elbow, _best(result).k, search.business_range
    why, clusters = search.choice.reason, result.model.fitted.k
    if clusters != result.k:
        why = f"{clusters} were found, and you merged some by giving them one name. {why}"
    if not search.fitter.takes_any_k:
        return why
    if elbow == best and low <= best <= high:
        return f"{why} All three readings agree on {best}."
    return (
        f"{why} The readings disagree: the elbow says {elbow}, the silhouette {best}, "
        f"and the business range {low} to {high}."
    )


@placeholder("k.readings")
def readings(result: Result) -> Value:
    """The Method / How / Reading table."""
    search, best = result.finished_search, _best(result)
    low, high = search.business_range
    removed = 1 - search.inertias[search.elbow] / search.inertias[1]
    score = best.silhouette.mean
    meaning = "little" if score >= CLEAR else "some" if score >= WEAK else "much"
    estimate = "" if best.silhouette.exact else "an estimated "
    in_range = [trial for trial in search.trials if low <= trial.k <= high]
    business = f"{low} to {high} segments, of at least {search.min_size:,} rows each."
    if in_range:
        top = max(in_range, key=lambda trial: trial.silhouette.mean)
        business += f" In that range, {top.k} has the best silhouette ({top.silhouette.mean:.2f})."
    how = [
        "Plot the inertia for each k, and see where one more segment stops helping much.",
        "Score how much closer each row is to its own segment than to the next: "
        "near 1 is clear, near 0 is overlap.",
        "Ask how many segments you can really treat differently.",
    ]
    readings = [
        f"The curve bends at {search.elbow}, where {removed:.0%} of the inertia is gone.",
        f"Highest at {best.k}, with {estimate}{score:.2f}, which means {meaning} overlap.",
        business,
    ]
    methods = Field("Method", ["Elbow", "Silhouette", "Business"])
    return Block([methods, Field("How", how), Field("Reading", readings)])


@placeholder("k.figures")
def figures(result: Result) -> Value:
    """Sizes, inertia and silhouette for k = 1..10."""
    search, best = result.finished_search, _best(result)
    ks = list(search.inertias)
    sizes = [
        np.array([search.trials[0].sizes.sum()]),
        *(trial.sizes for trial in search.trials),
    ]
    picks = {"chosen": result.model.fitted.k, "elbow": search.elbow, "best silhouette": best.k}
    notes = [[note for note, pick in picks.items() if pick == k] for k in ks]
    for note, counts in zip(notes, sizes, strict=True):
        if min(counts) < search.min_size:
            note.append("a segment is too small")
    scores = [None, *(trial.silhouette.mean for trial in search.trials)]
    fills = [style.HIGHLIGHT if k == result.model.fitted.k else None for k in ks]
    inertia_format = style.format_for(search.inertias[1], digits=4)
    return Block(
        [
            Field("k", ks, fills=fills),
            Field("Segment sizes", [_sizes(counts) for counts in sizes], fills=fills),
            Field("Note", [", ".join(note).capitalize() for note in notes], fills=fills),
            Field("Inertia", list(search.inertias.values()), inertia_format, fills),
            Field(style.silhouette_header(best.silhouette), scores, "0.000", fills),
        ]
    )


@placeholder("k.neighbours")
def neighbours(result: Result) -> Value:
    """What one segment fewer, and one more, would look like."""
    k = result.model.fitted.k
    trials = [trial for trial in result.finished_search.trials if abs(trial.k - k) == 1]
    return Block(
        [
            Field("k", [trial.k for trial in trials]),
            Field("Segment sizes", [_sizes(t.sizes) for t in trials]),
            Field("What changes", [_change(result, trial) for trial in trials]),
        ]
    )


@placeholder("elbow.picture")
def elbow_picture(result: Result) -> Value:
    """Inertia against k."""
    search = result.finished_search
    return _curve(result, "Elbow: inertia", search.inertias, search.elbow)


@placeholder("silhouette.picture")
def silhouette_picture(result: Result) -> Value:
    """The mean silhouette against k."""
    scores = {trial.k: trial.silhouette.mean for trial in result.finished_search.trials}
    return _curve(result, "Mean silhouette", scores, _best(result).k)


def _best(result: Result) -> Trial:
    return max(result.finished_search.trials, key=lambda trial: trial.silhouette.mean)


def _sizes(counts: Ints) -> str:
    ordered = sorted(counts, reverse=True)
    if len(ordered) > LAST_K_SHOWN:
        return f"{ordered[0]:,} down to {ordered[-1]:,}"
    return " · ".join(f"{count:,}" for count in ordered)


def _change(result: Result, other: Trial) -> str:
    own = result.model.fitted
    both = (own.labels != NOISE) & (other.fitted.labels != NOISE)
    shared = cross_table(own.labels[both], other.fitted.labels[both], own.k, other.k)
    kept = jaccard(shared).max(axis=1)
    # A segment that only sheds or absorbs a small one still overlaps itself well.
    least = np.argsort(kept, kind="stable")[: 2 if other.k < own.k else 1]
    changed = sorted({*least, *np.flatnonzero(kept < KEPT)})
    names = listed((f"“{result.model.clusters[index].name}”" for index in changed), most=4)
    if len(changed) == len(least):
        if other.k > own.k:
            return f"{names} splits in two."
        if len(set(shared[changed].argmax(axis=1))) == 1:
            return f"{names} merge."
    return f"{names} are redrawn as {len(changed) + other.k - own.k}."


def _curve(result: Result, title: str, values: dict[int, float], reading: int) -> Picture:
    curve = Curve(
        f"{title} for each number of segments",
        title=title,
        x_title="Number of segments, k",
        points=values,
        ringed=reading,
        ringed_label=f"Reading: {reading}",
        shaded=result.finished_search.business_range,
        shaded_label="Business range",
    )
    return Picture(curve)
