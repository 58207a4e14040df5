"""The lesson as a workbook of Excel's own formulas, so that it recalculates for anyone."""

import io

from pyofficeeditor.excel import Workbook

from workbook_templates.source.look import workbook

from . import choosing, kmeans, practice, tour, trees
from .page import LessonPage

SHEETS = {
    "k-means": "Six shops, two centroids, and every round worked out.",
    "Choosing k": "The elbow, the silhouette and what the business can use.",
    "Trees": "Hierarchical clustering with four linkages, and where to cut.",
    "Preparing": "What to do to a table before any distance is measured.",
    "Exporter": "How 400 buyers became four segments, and what changed.",
    "Exercises": "Three things to try.",
    "Answers": "The three, worked through.",
    "Add-in formulas": "The same figures, one xlcluster formula each.",
    "Workings": "The arithmetic behind the trees and the charts.",
}
TO_REMEMBER = [
    "k-means gives each row to its nearest centroid and moves each centroid to its rows' mean, "
    "until no row changes sides.",
    "It aims for the lowest inertia, but a poor start can trap it. Try several and keep the best.",
    "The elbow and the silhouette advise on k. What the business can act on decides.",
    "One dendrogram holds every k: cut it higher for fewer groups.",
    "Take logs and scale before you cluster. Profile and name the clusters afterwards.",
]


def build(path):
    """Write it once to have its formulas worked out, and again with their results stored."""
    draft = io.BytesIO()
    _write(draft, results=None)
    results = Workbook.from_bytes(draft.getvalue())
    results.calculate()
    _write(path, results)


def _write(target, results):
    with workbook(target) as book:
        pages = {name: LessonPage(book, name, results) for name in ("Start here", *SHEETS)}
        workings = pages["Workings"]
        workings.title("Workings", "The other sheets read this one. Nothing here needs changing.")
        _start(pages["Start here"])
        kmeans.write(pages["k-means"], workings)
        choosing.write(pages["Choosing k"])
        trees.write(pages["Trees"], workings)
        practice.preparing(pages["Preparing"])
        practice.exporter(pages["Exporter"])
        practice.exercises(pages["Exercises"])
        practice.answers(pages["Answers"])
        tour.write(pages["Add-in formulas"])
        for page in pages.values():
            page.finish()


def _start(page):
    page.title("Clustering, step by step", "A lesson that you can change and watch recalculate.")
    page.headline(
        4,
        "You have a list of customers and no labels. Clustering sorts the rows into groups, so "
        "that each row resembles its own group more than any other.",
    )
    page.heading(6, "The sheets")
    for row, (name, purpose) in enumerate(SHEETS.items(), 7):
        page.link(f"B{row}", name, name)
        page.put(f"D{row}:K{row}", purpose, "prose")
    page.heading(17, "How to use it")
    page.put("B18", "Yellow", "input")
    page.put("D18:K18", "A cell that you may change. Everything else follows.", "prose")
    page.prose(
        19, "Click a figure to read its formula. Only the Add-in formulas sheet needs xlcluster."
    )
    page.heading(21, "Worth remembering")
    page.numbered(22, TO_REMEMBER)
