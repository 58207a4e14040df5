"""A Setup sheet with choices alone, for when the data cannot be segmented until one is made."""

from contextlib import suppress

from xlcluster.errors import ClusterError, Setting
from xlcluster.live.job import Job
from xlcluster.live.pages import page
from xlcluster.options import OPTIONS, Option, name_key
from xlcluster.preparing.choices import (
    AUTOMATIC,
    answer_cells,
    as_setup_cell,
    cell_of,
    setup_options,
)
from xlcluster.reports.setup import drop_down, settings_table
from xlcluster.templating.content import Block, Choices, Field

ASKED_FILL = "FFD966"
BOXES = {"k": "Segments", "method": "Method", "min_size": "Smallest"}
INVITATION = "Change only what was read wrongly or is asked for, and then click your button again."


def as_ribbon_control(setting: Setting) -> str:
    """How the ribbon tells its user to make a setting."""
    if setting.option not in BOXES:
        return as_setup_cell(setting)
    answers = " or ".join(map(str, setting.values))
    return f"set the {BOXES[setting.option]} box{f' to {answers}' if answers else ''}"


def is_for_setup(error: ClusterError) -> bool:
    return any(as_setup_cell(setting) for setting in error.settings)


def ask(job: Job, error: ClusterError) -> str:
    """Open the Setup sheet with the cells that would settle `error` marked."""
    sentence = f"{error.worded(as_ribbon_control)} Then click the button again."
    asked = [setting for setting in error.settings if as_setup_cell(setting)]
    return f"{sentence} {_show(job, sentence, asked)}".strip()


def show_choices(job: Job) -> str:
    return _show(job, INVITATION, [])


def _show(job: Job, lead: str, asked: list[Setting]) -> str:
    job.check_takes_sheets()
    headers = []
    with suppress(ClusterError):  # the question may be one that reading raised
        headers = job.table.names
    content = {"columns": _columns(job, headers, asked), "settings": _settings(job, headers, asked)}
    return job.show(page(["Setup"], lead=lead, **content))


def _columns(job: Job, headers: list[str], asked: list[Setting]) -> Block:
    """A row for each column that is asked about, or has a choice, or may be given one."""
    names = [setting.column for setting in asked if setting.column]
    names += [] if job.analysis.takes_order_lines else headers
    names = list({name_key(name): name for name in names + job.choices.named_columns}.values())
    fields = [Field("Column", names)]
    for option in _offered(job, asked, per_column=True):
        questions = [_question(asked, option, name) for name in names]
        fields.append(
            Field(
                option.title,
                [cell_of(option, job.choices.for_column(option.name, name)) for name in names],
                fills=[ASKED_FILL if question else None for question in questions],
                choices=[_answers(option, question, []) for question in questions],
            )
        )
    return Block(fields)


def _settings(job: Job, headers: list[str], asked: list[Setting]) -> Block:
    """Those that are asked about come first."""
    options = _offered(job, asked, per_column=False)
    options.sort(key=lambda option: not _question(asked, option))
    questions = [_question(asked, option) for option in options]
    answers = [_answers(*pair, headers) for pair in zip(options, questions, strict=True)]
    fills = [ASKED_FILL if question else None for question in questions]
    return settings_table(options, job.choices, answers, fills)


def _offered(job: Job, asked: list[Setting], *, per_column: bool) -> list[Option]:
    options = setup_options(job.analysis.name, per_column=per_column)
    others = [OPTIONS[name] for name in dict.fromkeys(setting.option for setting in asked)]
    return options + [
        each for each in others if each.per_column == per_column and each not in options
    ]


def _question(asked: list[Setting], option: Option, column: str | None = None) -> Setting | None:
    is_here = (each for each in asked if not option.per_column or each.column in (column, None))
    return next((setting for setting in is_here if setting.option == option.name), None)


def _answers(option: Option, question: Setting | None, headers: list[str]) -> Choices | None:
    if not (question and question.values):
        return drop_down(option, headers)
    return Choices([*answer_cells(question), AUTOMATIC], strict=False)
