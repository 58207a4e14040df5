from pathlib import Path

import numpy as np
import openpyxl
import pandas as pd
import pytest
from sklearn.datasets import make_circles

import xlcluster
from tests.preparing.test_places import places
from tests.support import office, sheets
from tests.support.surveys import survey
from xlcluster.reports import demo
from xlcluster.segmenting.members import match_members, members_of


def mixed():
    """Every step of the preparation: a log, a cap, a blank, a date, a category and a weight."""
    frame, random = demo.buyers().astype({"Payment delay": float}), np.random.default_rng(0)
    frame.loc[3, "Payment delay"] = np.nan
    frame.loc[4, "Order frequency"] = 5000
    frame["Port"] = random.choice(["Karachi", "=Qasim", "007"], 400)
    frame["Last order"] = pd.Timestamp("2025-06-30") - pd.to_timedelta(
        random.integers(0, 300, 400), "D"
    )
    return frame


@pytest.fixture(scope="module")
def saved(tmp_path_factory):
    result = xlcluster.segment(mixed(), 5, use="Port", weights={"Payment delay": 2})
    return result, result.to_excel(tmp_path_factory.mktemp("saved") / "report.xlsx")


def edited(path, folder, sheet, old, new):
    book = openpyxl.load_workbook(path)
    sheets.find(book[sheet], old).value = new
    book.save(folder / "edited.xlsx")
    return folder / "edited.xlsx"


def test_a_reports_own_rows_get_its_labels(saved):
    result, path = saved
    shuffled = mixed().sample(frac=1, random_state=0).iloc[:, ::-1].rename(columns=str.upper)
    assigned = xlcluster.assign(shuffled, path)
    assert assigned.labels.sort_index().equals(result.labels)
    assert assigned.to_dict().items() >= {"fits": True, "moved": 0, "new": 0, "lost": 0}.items()
    assert xlcluster.assign(path, path).labels.equals(result.labels)
    assert xlcluster.assign(mixed()[7:8], path).labels.equals(result.labels[7:8])


def test_the_model_survives_libreoffice(saved, tmp_path):
    result, path = saved
    assigned = xlcluster.assign(mixed(), office.convert(path, "xlsx", tmp_path))
    assert assigned.segments.equals(result.segments)
    assert assigned.to_dict()["moved"] == 0


def test_a_model_in_format_1_still_opens():
    assigned = xlcluster.assign(demo.buyers(), Path(__file__).with_name("model_format_1.xlsx"))
    assert assigned.profile["Rows"].tolist() == [150, 122, 90, 38]
    assert assigned.names[3] == "Key accounts"


@pytest.mark.parametrize("sheet", ["Summary", "Model"])
def test_a_typed_name_is_used_and_passed_on(saved, tmp_path, sheet):
    result, path = saved
    assigned = xlcluster.assign(mixed(), edited(path, tmp_path, sheet, result.names[1], "VIP"))
    assert assigned.names == [result.names[0], "VIP", *result.names[2:]]
    assert xlcluster.assign(mixed(), assigned.to_excel(tmp_path / "next.xlsx")).names[1] == "VIP"


@pytest.mark.parametrize(
    ("old", "new", "message"),
    [("Centroid 2", None, "edited"), ("kmeans", "magic", "magic"), ("Spread", "x", "edited")],
)
def test_a_damaged_model_gets_a_sentence(saved, tmp_path, old, new, message):
    with pytest.raises(xlcluster.ClusterError, match=message):
        xlcluster.assign(mixed(), edited(saved[1], tmp_path, "Model", old, new))


@pytest.mark.parametrize(
    "spoil",
    [
        lambda frame: frame.drop(columns="Payment delay"),
        lambda frame: frame.assign(**{"Payment delay": "late"}),
        lambda frame: frame.assign(**{"Payment delay": np.nan}),
    ],
)
def test_a_missing_or_unreadable_column_is_named(saved, spoil):
    with pytest.raises(xlcluster.ClusterError, match="Payment delay"):
        xlcluster.assign(spoil(mixed()), saved[1])


def test_who_moved(tmp_path):
    frame = demo.buyers()
    result = xlcluster.segment(frame)
    other = result.labels.ne(result.labels[0]).idxmax()
    later = frame.copy()
    later.iloc[0, 1:] = frame.iloc[other, 1:]
    later.loc[399, "Buyer number"] = 2000
    assigned = xlcluster.assign(later[:398].merge(later[399:], how="outer"), result)
    path = assigned.to_excel(tmp_path / "assigned.xlsx")
    listed = sheets.table(path, "Moves", "Buyer number", "Change")
    changes = [(row["Buyer number"], row["Change"]) for row in listed]
    assert changes == [(1001, "Moved"), (2000, "New"), (1399, "Absent"), (1400, "Absent")]
    assert (listed[0]["From"], listed[0]["To"]) == (result.segments[0], result.segments[other])


@pytest.mark.parametrize("rows", [40, 400])
def test_a_fresh_sample_fits_and_a_shifted_month_does_not(rows):
    result = xlcluster.segment(demo.buyers())
    for seed in range(1, 15):
        fresh = demo.buyers(seed)[:rows]
        assert xlcluster.assign(fresh, result).fits
        fresh["Payment delay"] += 20
        assert not xlcluster.assign(fresh, result).fits


def test_a_refit_keeps_the_numbers_and_names_that_persist():
    before = xlcluster.segment(demo.buyers())
    later = demo.buyers(1)
    newcomers = later[later["Payment delay"] > 35][:60].assign(**{"Order frequency": 55})
    newcomers["Annual volume"] /= 8  # the smallest volumes, so a fresh run would number them 1
    later = pd.concat([later, newcomers], ignore_index=True).drop(columns="Buyer number")
    after = xlcluster.segment(later, model=before)
    assert after.names[:4] == before.names
    assert set(after.labels[400:]) == {5}
    assert (after.labels[:400] == xlcluster.assign(later[:400], before).labels).mean() > 0.97


def with_blanks(frame):
    """A blank in each row's column in turn, the ID aside."""
    turns = np.arange(len(frame))[:, None] % frame.shape[1] == np.arange(frame.shape[1])
    return frame.mask(turns & (np.arange(frame.shape[1]) > 0))


def test_a_linkages_segments_persist_though_their_centroids_coincide():
    frame = pd.DataFrame(make_circles((300, 200), noise=0.03, factor=0.4, random_state=0)[0])
    before = xlcluster.segment(frame, 2, method="single")
    assert xlcluster.segment(frame, model=before).labels.equals(before.labels)


@pytest.mark.parametrize("as_of", [None, "2025-10-01", "2026-03-01"])
def test_an_rfm_model_takes_an_order_export(tmp_path, as_of):
    result = xlcluster.rfm(demo.orders(), as_of=as_of)
    path = result.to_excel(tmp_path / "rfm.xlsx")
    assert xlcluster.assign(demo.orders(), path).segments.equals(result.segments)
    later = demo.orders()
    later["Order date"] += pd.Timedelta(days=400)
    assert xlcluster.assign(later, path).data["Recency"].min() == 0
    assert xlcluster.rfm(demo.orders(), model=path, as_of=as_of).names == result.names


@pytest.mark.parametrize(
    ("frame", "options"),
    [
        (demo.buyers()[::4], {}),
        (places(-17, 180)[:20], {"method": "kmeans", "k": 3}),
        (mixed()[:60], {"use": "Port", "method": "kmeans"}),
        (with_blanks(mixed()[:60]), {"use": "Port", "method": "mixture", "k": 5}),
        (with_blanks(survey(40)), {"centre_ratings": True, "method": "mixture", "k": 3}),
    ],
)
def test_the_recalculated_scorecard_agrees_for_every_row(tmp_path, frame, options):
    """Each row is typed into its own copy of the sheet."""
    result = xlcluster.segment(frame, **options)
    book = openpyxl.load_workbook(result.to_excel(tmp_path / "report.xlsx"))
    model = book["Model"]
    top, answer = sheets.find(model, "Your value"), sheets.find(model, "Its cluster").row
    for name in book.sheetnames:
        if name != "Model":
            del book[name]
    for _, values in frame[result.to_dict()["columns"]].iterrows():
        copy = book.copy_worksheet(model)
        for row, value in enumerate(values, top.row + 1):
            cell = copy.cell(row, top.column)
            cell.value = None if pd.isna(value) else value
            if isinstance(value, str):
                cell.data_type = "s"
    book.save(tmp_path / "typed.xlsx")
    (tmp_path / "out").mkdir()
    recalculated = office.convert(tmp_path / "typed.xlsx", "xlsx", tmp_path / "out")
    _, *copies = openpyxl.load_workbook(recalculated, data_only=True)
    assert [sheet.cell(answer, 2).value for sheet in copies] == result.labels.tolist()
    assert [sheet.cell(answer + 1, 2).value for sheet in copies] == result.segments.tolist()
    if (certainty := result.rows.placement.certainty) is not None:
        assert [sheet.cell(answer + 2, 2).value for sheet in copies] == [
            f"{p:.0%}" for p in certainty
        ]


@pytest.mark.parametrize(
    ("before", "now", "matches"),
    [
        ([1.0, 2.0, None], [2.0, 3.0, 1.0], [(1, 0), (0, 2)]),
        (["0042", " a7 ", "B"], [42.0, "A7"], [(0, 0), (1, 1)]),
        (["a", "A", "b"], ["A", "B"], [(1, 0)]),
        (["x", "x", "y"], ["y", "x"], [(2, 0)]),
        ([None], [None], []),
    ],
)
def test_ids_match_as_a_person_would_match_them(before, now, matches):
    """Each member's number is their position in their list."""
    lists = (members_of(pd.Series(ids), np.arange(len(ids), dtype=float)) for ids in (before, now))
    in_both = match_members(*lists)[["before", "now"]].dropna()
    assert list(in_both.itertuples(index=False)) == matches


def test_a_label_changed_by_hand_counts_as_last_months(saved, tmp_path):
    result, path = saved
    book = openpyxl.load_workbook(path)
    header = sheets.find(book["Data"], "Cluster")
    book["Data"].cell(2, header.column).value = other = result.labels[0] % result.k + 1
    book.save(tmp_path / "edited.xlsx")
    moves = xlcluster.assign(mixed(), tmp_path / "edited.xlsx").moves.query("before != now")
    assert moves.to_dict("index") == {1001: {"before": other, "now": result.labels[0]}}
    assert moves.index.dtype == "Int64"


@pytest.mark.parametrize(
    ("column", "values", "options"),
    [("Churn", ["No", "Yes"], {}), ("Rating", [2.5, 4.1, 7.3], {"outcome": "rating"})],
)
def test_new_rows_are_judged_on_the_outcome_if_they_have_it(tmp_path, column, values, options):
    frame = demo.buyers().assign(**{column: np.random.default_rng(0).choice(values, 400)})
    result = xlcluster.segment(frame, **options)
    path = result.to_excel(tmp_path / "report.xlsx")
    pd.testing.assert_frame_equal(xlcluster.assign(frame, path).outcome, result.outcome)
    for unknown in (frame.drop(columns=column), frame.assign(**{column: None})):
        assert xlcluster.assign(unknown, path).outcome is None
        assert xlcluster.segment(unknown, model=path).names == result.names


def test_new_rows_are_valued_as_the_saved_ones_were_though_the_value_is_not_clustered(tmp_path):
    result = xlcluster.mix(demo.orders())
    assigned = xlcluster.assign(demo.orders(), result.to_excel(tmp_path / "mix.xlsx"))
    assert assigned.to_dict()["value"] == ["Monetary"]
    assert assigned.profile["Share of Monetary"].equals(result.profile["Share of Monetary"])


def test_a_refit_moves_nobody_though_the_mixture_dropped_columns_with_blanks():
    random = np.random.default_rng(0)
    frame = pd.DataFrame(random.normal(size=(400, 7)), columns=list("abcdefg"))
    frame.loc[:199, list("abc")] += 4
    frame.loc[::8, list("defg")] = np.nan  # too few values, until these columns are dropped
    result = xlcluster.segment(frame, method="mixture")
    refitted = xlcluster.segment(frame, model=result)
    assert result.to_dict()["columns"] == list("abc") and result.labels.notna().all()
    assert "only describes" in result.setup["Why"]["d"]
    assert refitted.labels.equals(result.labels)
    assert refitted.model.recipe.features == result.model.recipe.features
