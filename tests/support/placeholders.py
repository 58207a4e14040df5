"""What a result puts in each placeholder, without the cost of filling a workbook."""

import pandas as pd

from xlcluster.reports.render import content_of
from xlcluster.templating.content import Block, Formula


def placeholders(result):
    """Each placeholder's name, and a function that gives its value."""
    return content_of(result)


def shown(result, name):
    """A placeholder as its reader sees it: a table as a frame, a formula as its stored value."""
    value = placeholders(result)[name]()
    if not isinstance(value, Block):
        return stored(value)
    if not value.fields:
        return None
    columns = [
        pd.Series([stored(cell) for cell in field.values], name=field.header)
        for field in value.fields
    ]
    return pd.concat(columns, axis=1)


def stored(cell):
    return cell.value if isinstance(cell, Formula) else cell
