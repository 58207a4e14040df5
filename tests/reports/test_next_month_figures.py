"""What an assignment and a refit say, against figures worked out independently."""

import numpy as np
import openpyxl
import pandas as pd
import pytest
from pytest import approx
from scipy.spatial.distance import cdist
from sklearn.metrics import silhouette_score

import xlcluster
from tests.reports import samples
from tests.support.placeholders import shown

BEFORE, NOW = samples.shoppers(), samples.next_month()


@pytest.fixture(scope="module")
def saved():
    return xlcluster.segment(BEFORE, 3, method="kmeans")


def test_new_rows_join_the_nearest_saved_centroid(saved):
    before, now = BEFORE[samples.MEASURES], NOW[samples.MEASURES]
    spread = before.std(ddof=0)
    nearest = cdist(now / spread, before.groupby(saved.labels).mean() / spread).argmin(axis=1)
    result = xlcluster.assign(NOW, saved)
    assert result.labels.tolist() == (nearest + 1).tolist()
    table = shown(result, "segments")
    assert table["Share now"].tolist() == approx(np.bincount(nearest) / len(NOW))
    assert table["Share when saved"].tolist() == approx(np.bincount(saved.labels)[1:] / 90)
    assert shown(result, "fit") == "The saved segments still fit"


def test_the_moves_run_from_each_row_to_each_column(saved):
    result, neither = xlcluster.assign(NOW, saved), 4
    clusters = {
        "from": saved.labels.set_axis(BEFORE["Customer ID"]),
        "to": result.labels.set_axis(NOW["Customer ID"]),
    }
    both = pd.DataFrame(clusters).fillna(neither)
    expected = pd.crosstab(both["from"], both["to"]).to_numpy()
    assert (expected != expected.T).any()
    assert shown(result, "moves").iloc[:, 1:].to_numpy().tolist() == expected.tolist()
    assert shown(result, "moves.note") == "5 moved to another segment, 3 are new, and 2 are absent."
    moved = shown(result, "movers").query("Change == 'Moved'").set_index("Customer ID")
    for side in ("from", "to"):
        names = [saved.names[number - 1] for number in both[side][moved.index]]
        assert moved[side.title()].tolist() == names


def test_rows_that_scatter_around_the_same_means_no_longer_fit(saved):
    measures = BEFORE[samples.MEASURES]
    offsets = measures - measures.groupby(saved.labels).transform("mean")
    result = xlcluster.assign(BEFORE.assign(**(measures + 1.5 * offsets)), saved)
    assert shown(result, "fit") == "The saved segments no longer fit"
    assert "as far from their segment's centre" in shown(result, "fit.reason")


@pytest.mark.parametrize(("change", "word"), [(15, "higher"), (-15, "lower")])
def test_a_column_that_shifts_is_named_with_its_direction(saved, change, word):
    result = xlcluster.assign(BEFORE.assign(Age=BEFORE["Age"] + change), saved)
    assert f"Age is {word}" in shown(result, "fit.reason")


def test_a_refit_keeps_the_saved_k_unless_another_is_clearly_better():
    def groups(gap):
        """Four groups, the last two of them this far apart."""
        centres = np.repeat([[0, 0], [20, 0], [10, 20], [10 + gap, 20]], 25, axis=0)
        return pd.DataFrame(centres + np.random.RandomState(0).normal(size=centres.shape))

    def silhouette(frame, k):
        return silhouette_score(frame, xlcluster.segment(frame, k, **plain).labels)

    plain = {"method": "kmeans", "raw": True}
    saved = xlcluster.segment(groups(20), **plain)
    close, merged = groups(7.5), groups(0)
    assert 0 < silhouette(close, 3) - silhouette(close, 4) < 0.02
    assert (saved.k, xlcluster.segment(close, **plain).k) == (4, 3)
    assert xlcluster.segment(close, model=saved, **plain).k == 4
    assert xlcluster.segment(merged, model=saved, **plain).k == 3


def test_the_largest_shift_is_named_first_and_a_blank_is_no_obstacle(saved):
    shifted = BEFORE.assign(Age=BEFORE["Age"] + 12, Visits=BEFORE["Visits"] + 9.0)
    shifted.loc[0, "Visits"] = np.nan
    result = xlcluster.assign(shifted, saved)
    assert result.to_dict()["misfits"][:2] == ["Visits is higher", "Age is higher"]
    assert (result.fits, saved.fits) == (False, True)


def test_moves_follow_the_id_under_its_new_spelling(saved):
    result = xlcluster.assign(NOW.rename(columns={"Customer ID": "CUSTOMER ID"}), saved)
    assert (result.moves["before"] != result.moves["now"]).sum() == 5
    assert saved.moves is None
    lower_case = NOW.assign(**{"Customer ID": NOW["Customer ID"].str.lower()})
    assert xlcluster.assign(lower_case, saved).to_dict()["moved"] == 5


def test_moves_has_no_empty_row_where_there_is_no_table_of_money(tmp_path):
    frame = samples.shoppers()
    path = xlcluster.assign(frame, model=xlcluster.segment(frame)).to_excel(tmp_path / "a.xlsx")
    sheet = openpyxl.load_workbook(path)["Moves"]
    ruled = [cell for cell in sheet["A"] if cell.border.bottom and cell.border.bottom.style]
    assert all(cell.value or sheet.row_dimensions[cell.row].hidden for cell in ruled)
