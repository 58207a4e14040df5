"""The built-in report as LibreOffice prints it, and after a name is typed over."""

import re
import subprocess
import zipfile

import numpy as np
import openpyxl
import pytest

import xlcluster
from tests.reports import samples
from tests.support import needs, office


@pytest.fixture(scope="module")
def report(tmp_path_factory):
    shoppers = samples.shoppers()
    shoppers = shoppers.assign(**{f"Free text number {n}": "Some long remark" for n in range(20)})
    result = xlcluster.segment(shoppers, k=3, method="kmeans")
    return result, result.to_excel(tmp_path_factory.mktemp("printed") / "report.xlsx")


@pytest.fixture(scope="module")
def pages(report):
    """Each page's words, with their heights in points."""
    _, path = report
    command = [needs.program("pdftotext"), "-bbox", office.convert(path, "pdf", path.parent), "-"]
    listing = subprocess.run(command, capture_output=True, text=True, check=True).stdout
    word = re.compile(r'yMin="(.+?)" xMax=".+?" yMax="(.+?)">(.+?)</word>')
    return [
        [(text, float(bottom) - float(top)) for top, bottom, text in word.findall(page)]
        for page in listing.split("<page ")[1:]
    ]


def text_of(page):
    return " ".join(text for text, _ in page)


def test_every_page_can_be_read(pages):
    assert min(np.median([height for _, height in page]) for page in pages) >= 7.5


def test_instructions_are_on_screen_but_not_in_print(report, pages):
    book, printed = openpyxl.load_workbook(report[1]), " ".join(map(text_of, pages))
    on_screen = " ".join(str(cell.value) for sheet in book for row in sheet for cell in row)
    for instruction in ("To rename a segment", "To overrule a decision", "Type into the yellow"):
        assert instruction in on_screen and instruction not in printed


def test_data_has_filter_arrows_and_its_header_on_every_page(report, pages):
    result, path = report
    data = openpyxl.load_workbook(path)["Data"]
    assert data.auto_filter.ref == data.dimensions
    own = [text_of(page) for page in pages if "Data" in dict(page)]
    assert len(own) > 2 and all(result.rows.identifier in page for page in own)


def test_a_typed_name_reaches_the_headline_and_the_chart(report, tmp_path):
    result, path = report
    with zipfile.ZipFile(path) as source, zipfile.ZipFile(tmp_path / "typed.xlsx", "w") as typed:
        for part in source.namelist():
            data = source.read(part)
            if part == "xl/worksheets/sheet1.xml":  # only the table's own cells
                for index, name in enumerate(result.names):
                    data = data.replace(f">{name}</t>".encode(), f">Typed{index}</t>".encode())
            typed.writestr(part, data)
    pdf = office.convert(tmp_path / "typed.xlsx", "pdf", tmp_path)
    command = [needs.program("pdftotext"), "-l", "1", pdf, "-"]
    summary = subprocess.run(command, capture_output=True, text=True, check=True).stdout
    assert sorted(summary.count(f"Typed{index}") for index in range(3)) == [2, 2, 3]
    assert not any(name in summary for name in result.names)
