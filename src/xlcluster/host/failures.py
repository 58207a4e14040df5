"""A failure as one sentence for the user, with its real cause."""

import sys

from xlcluster.errors import ClusterError, no_setting
from xlcluster.host import advice, log

ALLOW_AUTOMATION = (
    "under System Settings > Privacy & Security > Automation, turn on Microsoft Excel wherever "
    "it is listed"
)
_NOT_PERMITTED, _TIMED_OUT = -1743, -1712  # Apple events' error numbers


def explain(work: str, failure: Exception) -> str:
    """The sentence. What is not a plain refusal of the user's input is also logged."""
    if isinstance(failure, ClusterError):
        if failure.__cause__:  # such as whatever left a button's work part-way
            log.record_failure(work, failure)
        sentence, excel_says = failure.worded(no_setting), _excels_words(failure.__cause__)
        return f"{sentence} ({excel_says})" if excel_says else sentence
    log.record_failure(work, failure)
    apple_error = getattr(failure, "errornumber", None)
    if apple_error == _NOT_PERMITTED:
        return f"macOS does not let xlcluster work in Excel; {ALLOW_AUTOMATION}."
    if apple_error == _TIMED_OUT:
        return "Excel did not answer; finish typing in the cell or close its dialog, and try again."
    if isinstance(failure, PermissionError) and sys.platform == "darwin":
        return (
            f"macOS did not let xlcluster use {failure.filename}; restart Excel, click again, and "
            "choose Allow when macOS asks about data from other apps or about that folder."
        )
    if isinstance(failure, MemoryError):
        return "This needs more memory than is free; select fewer cells, or close other programs."
    if isinstance(failure, ImportError):
        return f"A part of xlcluster did not load ({failure}); {advice.install_again()}."
    cause = _excels_words(failure) or f"{type(failure).__name__}: {failure}"
    return f"xlcluster failed unexpectedly ({cause}); {advice.check_installation()}."


def _excels_words(failure: BaseException | None) -> str:
    """From a COM error, which prints as a tuple of numbers, or from VBA's or an Apple event's."""
    if hasattr(failure, "hresult"):
        details = getattr(failure, "excepinfo", None)  # absent where Excel turned the call away
        words = (details and details[2]) or getattr(failure, "strerror", "")
    else:
        words = getattr(failure, "errormessage", "")
    return f"Excel says: {words.strip()}" if words else ""
