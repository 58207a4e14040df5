"""Renders the manual's pictures of reports: python -m docs.examples.make_pictures

Needs LibreOffice and pdftoppm.
"""

import subprocess
import tempfile
from contextlib import chdir
from pathlib import Path

import openpyxl
from PIL import Image, ImageOps

import xlcluster
from docs.examples import make_data
from tests.support import office
from xlcluster.reports import demo
from xlcluster.reports.render import render
from xlcluster.segmenting.fitting import fit

IMAGES = Path(__file__).resolve().parents[1] / "images"
FOOTER = 0.07  # of a page's height
MARGIN = 16  # pixels


def first_page(result, sheet, dots_per_inch=100, as_on_screen=False):
    with Path("report.xlsx").open("wb") as stream:
        render(result, sheets=[sheet]).write(stream)
    if as_on_screen:
        book = openpyxl.load_workbook("report.xlsx")
        book[sheet].print_area = None
        book[sheet].oddHeader.left.text = ""
        book.save("report.xlsx")
    pdf = office.convert("report.xlsx", "pdf", ".")
    command = ["pdftoppm", "-png", "-singlefile", "-r", str(dots_per_inch), pdf, "page"]
    subprocess.run(command, check=True)
    page = Image.open("page.png").convert("RGB")
    page = page.crop((0, 0, page.width, int(page.height * (1 - FOOTER))))
    return ImageOps.expand(page.crop(ImageOps.invert(page).getbbox()), MARGIN, "white")


def side_by_side(pages):
    size = sum(page.width for page in pages), max(page.height for page in pages)
    joined, left = Image.new("RGB", size, "white"), 0
    for page in pages:
        joined.paste(page, (left, 0))
        left += page.width
    return joined


def four_slides(result):
    """The finding, the overview, the first segment and the verdict."""
    pdf = office.convert(result.to_powerpoint("deck.pptx"), "pdf", ".")
    subprocess.run(["pdftoppm", "-png", "-r", "50", pdf, "slide"], check=True)
    paths = sorted(Path().glob("slide-*.png"))
    slides = [
        ImageOps.expand(Image.open(path), 3, "lightgrey") for path in (*paths[1:4], paths[-1])
    ]
    width, height = slides[0].size
    joined = Image.new("RGB", (2 * width, 2 * height))
    for index, slide in enumerate(slides):
        joined.paste(slide, (index % 2 * width, index // 2 * height))
    return joined


def pictures():
    make_data.main()
    buyers = fit(demo.buyers_table())
    survey = xlcluster.segment(
        "survey.csv", outcome="Would recommend", row_weight="Weight", describe="Age group"
    )
    others = ("Profile", "Choosing k", "Dendrogram")
    return {
        "summary": first_page(buyers, "Summary"),
        "sheets": side_by_side([first_page(buyers, sheet, 70) for sheet in others]),
        "ribbon-setup": first_page(buyers, "Setup", as_on_screen=True),
        "deck": four_slides(buyers),
        "example-rfm": first_page(xlcluster.rfm("orders.csv"), "Summary"),
        "example-mix": first_page(xlcluster.mix("orders.csv"), "Mix"),
        "example-survey": first_page(survey, "Summary"),
    }


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as folder, chdir(folder):
        for name, picture in pictures().items():
            picture.quantize(256).save(IMAGES / f"{name}.png", optimize=True)
