"""Summary: the page for a manager."""

from itertools import compress

from xlcluster.reports import style
from xlcluster.reports.catalogue import Catalogue
from xlcluster.reports.finding import finding, outcome_fields, value_name
from xlcluster.reports.sentences import compared, marks
from xlcluster.segmenting.explaining.phrases import quoted
from xlcluster.segmenting.explaining.profile import Profile
from xlcluster.segmenting.explaining.verdict import FEW_ROWS, UNRELIABLE, stability_word
from xlcluster.segmenting.methods import METHODS
from xlcluster.segmenting.result import Result
from xlcluster.templating.content import Block, Field, Value
from xlcluster.templating.linked_text import linked_text
from xlcluster.wording import capitalised, listed

placeholder = Catalogue[Result]()

MOST_MARKS = 3
MOST_QUESTIONS = 3
_RFM_MEASURES = "Recency is days since the last order, frequency is orders, and monetary is spend."
_FROM_A_MIXTURE = (
    "Few fall between these segments, and other samples give the same ones. "
    "The Data sheet shows how sure each row's segment is."
)
_ARBITRARY = (
    "No column is related to another, and none has gaps, just as with random numbers. "
    "Many other segments would be as good, so treat these as mere bands, not as kinds."
)
_BY_LEVEL_OF_RATING = (
    "The segments shade into each other, from low ratings to high. "
    "That may be real satisfaction, or only a habit of answering."
)
_MEANINGS = {
    "natural groups": "These segments stand apart from each other, and other samples give the same "
    "ones.",
    "a useful division of a continuum": "The segments shade into each other, like clothing sizes: "
    "sound to act on, but the borders between them are a convention.",
    "too unstable to act on": "Another sample of the same data gives other segments. "
    "Try fewer segments, or columns that differ more.",
}


@placeholder("title")
def title(result: Result) -> Value:
    """Such as "4 segments among 400 customers"."""
    return f"{result.k} segments among {style.noun(result).counted(sum(result.sizes))}"


@placeholder("subtitle")
def subtitle(result: Result) -> Value:
    """The source, and the columns that the segments rest on."""
    table, noun = result.rows.table, style.noun(result)
    columns = result.model.analysis.basis(result.rows) or _columns(result.rows.profile)
    parts = [f"From {table.source}, by {columns}." if table.source else f"By {columns}."]
    if left_out := len(table) - sum(result.sizes):
        parts.append(f"{noun.counted(left_out)} left out: see Setup.")
    return " ".join(parts)


@placeholder("headline")
def headline(result: Result) -> Value:
    """The segment that leads on the outcome; else on value, for its size; else the largest."""
    return linked_text(*finding(result))


@placeholder("verdict")
def verdict(result: Result) -> Value:
    """Natural groups, a useful division of a continuum, or too unstable to act on."""
    return capitalised(result.trust.kind)


@placeholder("verdict.reason")
def verdict_reason(result: Result) -> Value:
    """What the verdict means, which segments are unreliable, and whether a linkage fits better."""
    kind, overlaps, better, is_arbitrary = result.trust
    if doubt := result.model.analysis.doubt(result.rows):
        return doubt
    if better:
        method, k = METHODS[better[0]], better[1]
        is_too_large = sum(result.sizes) > method.most_rows
        sample = f" on {method.most_rows:,} rows at most," if is_too_large else ""
        return (
            f"k-means is the wrong tool for this data's shape: {method.title} "
            f"separates it clearly. "
            f"Run again{sample} with the method {method.name} and {k} segments."
        )
    if sum(result.sizes) < FEW_ROWS and kind == "a useful division of a continuum":
        return "There are too few rows to show whether gaps separate these segments."
    if is_arbitrary:
        return _ARBITRARY
    meaning = _MEANINGS[kind]
    if kind == "natural groups" and result.model.fitted.has_chances:
        meaning = _FROM_A_MIXTURE
    elif kind == "a useful division of a continuum" and result.offer_to_centre:
        meaning = _BY_LEVEL_OF_RATING
    unreliable = [str(number) for number in compress(result.numbers, overlaps < UNRELIABLE)]
    if unreliable and kind != "too unstable to act on":
        noun = "segments" if len(unreliable) > 1 else "segment"
        return f"{meaning} Do not rely on {noun} {listed(unreliable)}."
    return meaning


@placeholder("segments")
def segments(result: Result) -> Value:
    """Each segment's name, marks, stability, size, value and outcome; for RFM, an action."""
    profile, rows = result.rows.profile, style.noun(result).many
    analysis = result.model.analysis
    actions = analysis.actions(result.rows)
    marked = analysis.marks(result.rows) or [_marks(result, segment) for segment in range(result.k)]
    holds = [stability_word(overlap) for overlap in result.trust.stability]
    fields = [
        *style.segment_fields(result),
        Field("What marks it", marked),
        *([Field("Suggested action", actions)] if actions else []),
        Field("Holds up?", ["May be chance"] * result.k if analysis.doubt(result.rows) else holds),
        Field(capitalised(rows), result.sizes, style.COUNT),
        *([Field("Weighted", profile.masses, style.COUNT)] if profile.is_weighted else []),
        *share_fields(result),
    ]
    if outcome := result.rows.outcome:
        fields += outcome_fields(outcome)
    return Block(fields)


@placeholder("segments.note")
def segments_note(result: Result) -> Value:
    """How to read the `segments` table."""
    profile, notes = result.rows.profile, []
    if result.rows.customers and result.rows.customers.mix:
        return (
            "Shares are those of the segment's average repeat customer. The Mix sheet has them all."
        )
    if result.rows.customers:
        notes.append(_RFM_MEASURES)
    if any(not trait.is_level and trait.kind != "rating" for trait in profile.clustered):
        notes.append("Figures are medians, unless they say “mean”.")
    if profile.is_weighted:
        notes.append(f"Shares and figures are weighted by '{result.model.recipe.row_weight}'.")
    if len(profile.value) > 1 and not result.rows.customers:
        columns = listed(trait.label.text for trait in profile.value)
        notes.append(f"{capitalised(value_name(result))} is the sum of {columns}.")
    if outcome := result.rows.outcome:
        notes.append(f"'{outcome.column}' played no part in finding the segments.")
    return " ".join(notes)


def share_fields(result: Result) -> list[Field]:
    """The columns of `segments` that are charted too: shares of rows, of value and of cases."""
    profile, outcome = result.rows.profile, result.rows.outcome
    shares = {style.noun(result).many: profile.shares}
    if profile.value:
        shares[value_name(result)] = profile.value_shares
    if outcome and outcome.shares is not None and profile.value != [outcome.trait]:
        shares[outcome.cases] = outcome.shares
    return [Field(f"Share of {whole}", parts, style.PART) for whole, parts in shares.items()]


def _columns(profile: Profile) -> str:
    labels = {trait.feature.column: trait.label for trait in profile.clustered}.values()
    if any(label.is_question for label in labels):
        return f"the answers to {listed((quoted(label.text) for label in labels), MOST_QUESTIONS)}"
    columns = listed(label.text for label in labels)
    has_flags = any(trait.kind == "flag" for trait in profile.clustered)
    return f"the columns {columns}" if has_flags else columns  # "by cheap and tasty" would not read


def _marks(result: Result, segment: int) -> str:
    profile = result.rows.profile
    traits = marks(profile, segment)
    lines = [capitalised(compared(trait, profile, segment)) for trait in traits[:MOST_MARKS]]
    return "\n".join(lines) or "Close to the average in every column"
