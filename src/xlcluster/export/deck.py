"""The deck: the finding, a slide for each segment, and how far to trust it.

It reads the workbook's own placeholders, and only those that hold no customer's row.
"""

from dataclasses import replace
from functools import cache

import numpy as np

from xlcluster.errors import RangeError, Setting
from xlcluster.reports import style
from xlcluster.reports.render import content_of
from xlcluster.reports.sentences import marks, named
from xlcluster.segmenting.result import Result
from xlcluster.slides.content import Cover, Figure, Section, Slide
from xlcluster.templating.content import Block, ExcelChart, Field, Value
from xlcluster.templating.values import displayed, plain
from xlcluster.wording import capitalised

MOST_SEGMENTS = 30
FEWEST_ROWS = 3  # the averages of fewer rows would give away each one's own figures
MOST_FIGURES = 5
FEWEST_TRAITS, MOST_TRAITS = 4, 7
MOST_MARKED_ROWS, MOST_MARKED_COLUMNS = 5, 6  # a larger overview leaves out what marks a segment
LONGEST_NOTE = 400  # characters; more than this stands beside the chart, not under it
LABEL_COLUMNS = 2  # Cluster and Segment open every table that has a row for each segment
MARKS, STABILITY, ACTION = "What marks it", "Holds up?", "Suggested action"  # in `segments`
TOO_SMALL = "This segment is too small to describe without showing its rows."


class Deck:
    def __init__(self, result: Result) -> None:
        if result.k > MOST_SEGMENTS:
            raise RangeError(
                f"A deck holds at most {MOST_SEGMENTS} segments, and there are {result.k}",
                Setting("k", purpose="for fewer"),
            )
        self._result = result
        self._content = {name: cache(compute) for name, compute in content_of(result).items()}
        self._may_show_all = min(result.sizes) >= FEWEST_ROWS

    def cover(self) -> Cover:
        return Cover(self._text("title"), self._text("subtitle") or self._text("source"))

    def slides(self) -> list[Slide]:
        segments = [self._segment(index) for index in range(self._result.k)]
        trust = self._fit() if self._result.drift else self._verdict()
        return [self._finding(), self._overview(), *self._mix(), *segments, trust]

    def _finding(self) -> Slide:
        chart = self._value("shares.chart")
        assert isinstance(chart, ExcelChart)
        title = self._text("headline") or "Each segment's share, when it was saved and now"
        slide = Slide(title, exhibit=chart.bars)
        assumed = self._text("assumptions").splitlines()
        if sum(map(len, assumed)) > LONGEST_NOTE:
            return replace(slide, sections=[Section("What was assumed", assumed)])
        return replace(slide, note=" ".join(["Assumed:", *assumed])) if assumed else slide

    def _overview(self) -> Slide:
        fields = [
            each for each in self._fields("segments") if each.header not in (STABILITY, ACTION)
        ]
        has_room = len(fields) <= MOST_MARKED_COLUMNS and self._result.k <= MOST_MARKED_ROWS
        note = self._text("segments.note")
        if not (has_room and self._may_show_all):
            fields, note = [field for field in fields if field.header != MARKS], ""
        return Slide("The segments side by side", exhibit=Block(fields), note=note)

    def _mix(self) -> list[Slide]:
        if not (self._fields("mix") and self._may_show_all):
            return []
        table = Block(self._fields("mix"))
        return [Slide(self._text("mix.title"), exhibit=table, note=self._text("mix.note"))]

    def _segment(self, index: int) -> Slide:
        result = self._result
        figures = [
            Figure(displayed(field, index), field.header)
            for field in self._fields("segments")[LABEL_COLUMNS:]
            if isinstance(plain(field.values[index]), int | float)
        ]
        while len(figures) > MOST_FIGURES:
            del figures[1]  # the count comes first, and what the segments are judged on last
        title, colour = style.segment_titles(result)[index], style.colours(result.numbers)[index]
        if result.sizes[index] < FEWEST_ROWS:
            return Slide(title, figures, colour, note=TOO_SMALL)
        table = self._mix_against_everyone if self._fields("mix") else self._traits_against_everyone
        return Slide(title, figures, colour, self._sections(index), table(index))

    def _sections(self, index: int) -> list[Section]:
        summary = self._row("segments", index)
        sections = [Section(ACTION, [summary.get(ACTION, "")])]
        if not self._result.search:
            return sections
        # A mix's report has no rules: its segments are told by their shares.
        if not self._fields("mix") and self._fields("rules")[-1].values[index]:
            rule, right, finds = self._row("rules", index).values()
            worth = f"That is right {right} of the time, and finds {finds} of the segment."
            sections.append(Section("How to recognise them", [rule, worth]))
        # The Summary's word stands: it may rest on more than resampling.
        word = summary[STABILITY]
        reading, *_ = self._row("stability", index).values()
        sections.append(
            Section("Does it hold up?", [reading if reading.startswith(word) else word])
        )
        return sections

    def _traits_against_everyone(self, index: int) -> Block:
        """What marks the segment or, if little does, also what the segments were found by."""
        profile = self._result.rows.profile
        traits = marks(profile, index)[:MOST_TRAITS]
        others = [trait for trait in profile.clustered if trait not in traits]
        others.sort(key=lambda trait: -abs(trait.scores[index]))
        traits += others[: max(FEWEST_TRAITS - len(traits), 0)]
        formats = [style.trait_format(trait) for trait in traits]
        fills = [style.shades(trait.mean_gaps)[index] for trait in traits]
        return Block(
            [
                Field("Average", [capitalised(named(trait, profile)) for trait in traits]),
                Field("This segment", [trait.means[index] for trait in traits], formats, fills),
                Field("Overall", [trait.mean for trait in traits], formats),
            ]
        )

    def _mix_against_everyone(self, index: int) -> Block:
        """The rows of `mix` in which the segment differs most."""
        items, everyone, *segments = self._fields("mix")
        own = replace(segments[index], header="This segment", header_fill=None)
        gaps = np.abs(np.asarray(own.values, float) - np.asarray(everyone.values, float))
        rows = np.argsort(-gaps, kind="stable")[:MOST_TRAITS].tolist()
        return Block([_only_rows(field, rows) for field in (items, own, everyone)])

    def _verdict(self) -> Slide:
        fields = self._fields("segments")
        stability = [field for field in fields if field.header == STABILITY]
        return Slide(
            f"Can you trust it? {self._text('verdict')}.",
            sections=[
                Section("What that means", [self._text("verdict.reason")]),
                Section(f"Why {self._result.k} segments", [self._text("k.reason")]),
                Section("How they were found", [self._text("method.reason")]),
            ],
            exhibit=Block(fields[:LABEL_COLUMNS] + stability),
        )

    def _fit(self) -> Slide:
        sections = [Section("Why", [self._text("fit.reason")])]
        if self._result.moves is not None:
            sections.append(Section("Who moved", [self._text("moves.note")]))
        return Slide(self._text("fit"), sections=sections)

    def _value(self, name: str) -> Value:
        return self._content[name]() if name in self._content else None

    def _text(self, name: str) -> str:
        return str(plain(self._value(name)) or "")

    def _fields(self, name: str) -> list[Field]:
        block = self._value(name)
        return list(block.fields) if isinstance(block, Block) else []

    def _row(self, name: str, index: int) -> dict[str, str]:
        """What a table says of one segment, by header."""
        fields = self._fields(name)[LABEL_COLUMNS:]
        return {field.header: displayed(field, index) for field in fields}


def _only_rows(field: Field, rows: list[int]) -> Field:
    fills = None if field.fills is None else [field.fills[row] for row in rows]
    return replace(field, values=[field.values[row] for row in rows], fills=fills)
