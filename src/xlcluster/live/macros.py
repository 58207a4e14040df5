"""The one entry that every ribbon button calls."""

import gc
from collections.abc import Callable
from functools import partial

from xlwings import App

from xlcluster.errors import ClusterError
from xlcluster.live import handing_on, pages, questions, reporting, selftest, spilling, steps
from xlcluster.live.changes import PartWayError
from xlcluster.live.changes import settings as excel_settings
from xlcluster.live.job import Job
from xlcluster.live.request import Request
from xlcluster.progress import listening
from xlcluster.segmenting.analyses import MIX, RFM
from xlcluster.segmenting.analyses.base import Analysis

Action = Callable[[Request], str]


def _on_data(
    work: Callable[[Job], str], analysis: Analysis | None = None, *, for_profile: bool = False
) -> Action:
    """A button that works on the data, and opens Setup where a choice there is needed."""

    def action(request: Request) -> str:
        job = Job(request, analysis, for_profile=for_profile)
        try:
            return work(job)
        except ClusterError as error:
            if not questions.is_for_setup(error):
                raise
            return questions.ask(job, error)

    return action


def _click(action: str, request: Request) -> str:
    return ACTIONS[action](request)


ON_DATA: dict[str, Action] = {
    "find": _on_data(reporting.find_segments),
    "columns": _on_data(reporting.choose_columns),
    "rfm": _on_data(reporting.find_segments, RFM),
    "rfm_setup": _on_data(questions.show_choices, RFM),
    "mix": _on_data(reporting.find_segments, MIX),
    "mix_product": _on_data(reporting.mix_by_product, MIX),
    "mix_month": _on_data(partial(reporting.mix, by="month"), MIX),
    "mix_quarter": _on_data(partial(reporting.mix, by="quarter"), MIX),
    "assign": _on_data(reporting.assign),
    "refit": _on_data(reporting.refit),
    "choose_k": _on_data(partial(reporting.one_sheet, name="Choosing k")),
    "dendrogram": _on_data(partial(reporting.one_sheet, name="Dendrogram")),
    "profile": _on_data(reporting.profile, for_profile=True),
    "template": _on_data(reporting.company_template),
    "slides": _on_data(handing_on.slides),
    "lists": _on_data(handing_on.lists),
    "formulas": _on_data(spilling.insert_formulas),
    "steps": _on_data(steps.step_by_step),
}
ACTIONS: dict[str, Action] = ON_DATA | {
    "example": pages.example,
    "lesson": pages.lesson,
    "help": pages.help_page,
    "self_test": partial(selftest.self_test, click=_click),
}


def run(action: str, book_name: str, settings: str, *, app: App) -> str:
    """Do what a button asks. Returns what to tell the user, or "" for nothing."""
    if action in ON_DATA and not book_name:  # first, since Protected View refuses the settings too
        return (
            "No workbook is open for editing; open yours and choose Enable Editing if Excel asks, "
            "or click Example."
        )
    quiet = {"screen_updating": False, "display_alerts": False, "enable_events": False}
    gc.disable()  # a large sheet is millions of small lists, and none of them is in a cycle
    try:
        with (
            excel_settings(app, status_bar="Starting...", **quiet),
            listening(lambda step: setattr(app, "status_bar", f"{step}...")),
        ):
            return _click(action, Request.parse(app, book_name, settings))
    except PartWayError:
        raise
    except ClusterError as error:
        return error.worded(questions.as_ribbon_control)
    finally:
        gc.enable()
