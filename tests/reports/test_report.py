import subprocess

import numpy as np
import openpyxl
import pandas as pd
import pytest

import xlcluster
from tests.support import needs, office, sheets, validity
from workbook_templates.source import BUILDERS
from xlcluster.reports import demo, style
from xlcluster.reports.render import builtin, render

SHEETS = [
    "Summary",
    "Profile",
    "Explained",
    "Unusual",
    "Choosing k",
    "Dendrogram",
    "Setup",
    "Model",
    "Data",
]


def noise(rows, columns, name="Column {}"):
    values = np.random.default_rng(0).lognormal(size=(rows, columns))
    return pd.DataFrame(values, columns=[name.format(index) for index in range(columns)])


@pytest.fixture(scope="module")
def report(tmp_path_factory):
    result = xlcluster.segment(demo.buyers())
    return result, result.to_excel(tmp_path_factory.mktemp("demo") / "demo.xlsx")


def test_the_sheets_hold_the_results_figures(report):
    result, path = report
    assert list(sheets.grids(path)) == SHEETS
    summary = sheets.table(path, "Summary", "Cluster", "Segment")
    assert [row["Segment"] for row in summary] == result.names
    assert summary[3]["Share of annual volume"] == pytest.approx(0.61, abs=0.001)
    assert "Natural groups" in sheets.text(path, "Summary")
    figures = sheets.table(path, "Choosing k", "k", "Inertia")
    assert [row["k"] for row in figures] == list(range(1, 11))
    assert figures[0]["Inertia"] == pytest.approx(400 * 4)
    assert (figures[3]["Inertia"], figures[3]["Silhouette"]) == pytest.approx(
        (result.inertia, result.silhouette), rel=1e-12
    )
    assert sheets.table(path, "Dendrogram", "Height")[0]["Rows together"] == 400


def test_data_has_every_row_then_its_labels(report):
    result, path = report
    data = sheets.frame(path, "Data")
    assert data.iloc[:, :5].astype(float).equals(demo.buyers().astype(float))
    assert list(data.columns[5:9]) == ["Cluster", "Segment", "Distance", "Silhouette"]
    assert data["Cluster"].tolist() == result.labels.tolist()
    assert (data["Distance"] ** 2).sum() == pytest.approx(result.inertia)
    assert data["Silhouette"].mean() == pytest.approx(result.silhouette)


def test_shading_follows_the_mean_of_all_rows(report):
    profile = openpyxl.load_workbook(report[1])["Profile"]
    _, overall, *means = profile[sheets.find(profile, "Annual volume").row][:6]
    warm = style.shades(np.array([0.5, 2]))
    assert [cell.fill.fgColor.rgb[2:] in warm for cell in means] == [
        cell.value > overall.value for cell in means
    ]


def test_a_report_of_a_report_ignores_our_columns(report, tmp_path):
    again = xlcluster.segment(report[1])
    assert again.labels.equals(report[0].labels)
    header = sheets.grids(again.to_excel(tmp_path / "again.xlsx"))["Data"][0]
    assert len(set(header)) == len(header)
    assert header.index("Segment") == header.index("Cluster") + 1 == 12


def test_setup_names_rows_left_out_and_near_duplicates(tmp_path):
    frame = demo.buyers().astype(float).assign(Late=lambda f: f["Payment delay"] / 7)
    frame.iloc[5, 1:] = np.nan
    path = xlcluster.segment(frame).to_excel(tmp_path / "report.xlsx")
    assert "1 buyer left out, with too many blanks: 1006" in sheets.text(path, "Setup")
    assert "'Payment delay' and 'Late' say almost the same" in sheets.text(path, "Setup")
    assert sheets.frame(path, "Data")["Cluster"].isna().tolist() == [r == 5 for r in range(400)]


def test_users_text_stays_text(tmp_path):
    texts = ["=1+1", "@x", "{{ k }}", "<a & b>", r"$\frac{$", "خریدار", "bell\x07", "_x"]
    frame = noise(24, 8).set_axis(texts, axis=1).assign(Kind=texts * 3)
    frame.insert(0, "Name", [f"{text} {row}" for row, text in enumerate(texts * 3)])
    path = xlcluster.segment(frame, 3, use="Kind").to_excel(tmp_path / "report.xlsx")
    assert validity.problems(path) == []
    data = sheets.frame(path, "Data")
    assert list(data.columns[1:9]) == data["Kind"].tolist()[:8] == texts
    assert xlcluster.assign(frame, path).labels.tolist() == data["Cluster"].tolist()


@pytest.mark.parametrize(
    ("frame", "choices"),
    [
        (noise(3, 1), {}),
        (noise(6, 2), {"k": 6, "method": "complete"}),
        (noise(300, 1), {"k": 12}),
        (noise(300, 40, "A very long header that someone typed for column number {}"), {"k": 12}),
        (noise(300, 3), {"k": 60, "method": "single"}),
        (pd.DataFrame([[1, 1]] * 3000 + [[5, 5], [9, 9]]), {}),
        (pd.DataFrame({"City": ["a", "b", "c"] * 9, "Member": ["yes", "no", None] * 9}), {}),
        (noise(50, 3) + 1e9, {"raw": True}),
    ],
)
def test_odd_shapes_give_valid_reports(tmp_path, frame, choices):
    result = xlcluster.segment(frame, **choices)
    path = result.to_excel(tmp_path / "report.xlsx")
    assert validity.problems(path) == []
    assert len(sheets.table(path, "Summary", "Cluster")) == result.k
    assert not {"nan", "inf"} & set(" ".join(sheets.text(path, name) for name in SHEETS).split())


def test_rfm_and_assignment_reports_are_valid_and_reconcile(tmp_path):
    orders = demo.orders()
    path = xlcluster.rfm(orders).to_excel(tmp_path / "rfm.xlsx")
    total = sheets.table(path, "Orders", "Order lines")[-1]
    revenue = (orders["Quantity"] * orders["Unit price"]).sum()
    assert (total["Lines"], total["Amount"]) == (len(orders), pytest.approx(revenue))
    assigned = xlcluster.assign(demo.orders(seed=1), path).to_excel(tmp_path / "assigned.xlsx")
    assert validity.problems(path) == validity.problems(assigned) == []


def test_the_summary_prints_on_one_page_and_nothing_shows_hashes(tmp_path):
    path = xlcluster.segment(demo.buyers(), 12).to_excel(tmp_path / "report.xlsx")
    (tmp_path / "pdf").mkdir()
    command = [needs.program("pdftotext"), office.convert(path, "pdf", tmp_path / "pdf"), "-"]
    pages = subprocess.run(command, capture_output=True, text=True, check=True).stdout.split("\f")
    assert "Can you trust it?" in pages[0]
    assert pages[1].startswith("How the segments differ")
    assert "##" not in "".join(pages)


def test_only_what_a_template_asks_for_is_computed():
    result = xlcluster.segment(demo.buyers(), 4)
    render(result, sheets=["Profile"])
    assert "trials" not in vars(result.search)
    assert not {"trust", "overview", "silhouettes"} & set(vars(result))


@pytest.mark.parametrize("name", BUILDERS)
def test_the_built_in_templates_match_their_source(tmp_path, name):
    BUILDERS[name](tmp_path / "rebuilt.xlsx")
    assert sheets.grids(tmp_path / "rebuilt.xlsx") == sheets.grids(builtin(name))
    assert validity.problems(builtin(name)) == []
