"""The ledger's format 1 has no checksum of a label column, so the saved segments vouch for it."""

from collections.abc import Iterator
from contextlib import suppress

import numpy as np

from xlcluster.arrays import Floats
from xlcluster.errors import ClusterError
from xlcluster.live.job import Job
from xlcluster.live.saved_model import saved_model
from xlcluster.reading.cells import as_text
from xlcluster.segmenting.members import match_members, members_of


def are_our_labels(job: Job, role: str, labels: list[str]) -> bool:
    """Could a button have written these labels, one for each row of the job's table?"""
    for numbers in _earlier_numbers(job):
        pairs = {pair for pair in zip(map(as_text, numbers), labels, strict=True) if pair[1]}
        if role == "Cluster":
            is_alike = all(number == label for number, label in pairs)
        else:  # a segment may have been renamed since, so any one name for each will do
            is_alike = len(pairs) == len(dict(pairs)) == len({label for _, label in pairs})
        if is_alike:
            return True
    return False


def _earlier_numbers(job: Job) -> Iterator[Floats]:
    """Each row's cluster as Find Segments listed it, and as Assign gives it."""
    table = job.table
    with suppress(ClusterError):
        model = saved_model(job, None, with_members=True)
        assigned = model.apply(table).row_numbers
        if model.identifier and (members := model.read_members()) is not None:
            ids = table.cells(table.find(model.identifier))
            positions = members_of(ids, np.arange(len(table), dtype=float))
            matched = match_members(members, positions).dropna(subset=["before", "now"])
            listed = assigned.copy()
            listed[matched["now"].astype(int)] = matched["before"]
            yield listed
        yield assigned
