"""The column that was taken for a role, or the question to ask when none is clearly the one."""

from typing import NamedTuple

from xlcluster.assumptions import Assumption
from xlcluster.errors import ClusterError, Setting
from xlcluster.orders.export import Export

MOST_CHOICES = 4  # of columns, in a question


class RoleChoice(NamedTuple):
    """The column taken for a role, and the next best."""

    name: str
    evidence: str = ""  # given where the values, and not the header, decided
    rival: str | None = None

    def assumption(self, role: str, decided: str) -> Assumption:
        setting = Setting(role, (self.rival,)) if self.rival else None
        share = 1.0 if self.evidence else 0.0
        return Assumption(decided, self.evidence, f"take '{self.rival}'", setting, share)


def unclear(export: Export, role: str, names: list[str], what: str = "") -> ClusterError:
    """The question to ask when no column is clearly the one."""
    what = what or f"the {role}"
    if 0 < len(names) <= MOST_CHOICES:
        quoted = " or ".join(f"'{name}'" for name in names)
        return ClusterError(f"It is not clear whether {quoted} is {what}", Setting(role, (*names,)))
    cause = f"None of {export.table.listed_names} is clearly {what}"
    return ClusterError(cause, Setting(role, purpose="to name it"))
