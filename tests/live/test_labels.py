"""A label that the user changed is never overwritten, and no label feeds the next run."""

from dataclasses import replace

import numpy as np
import pandas as pd
import pytest

from tests.live.test_find_segments import labels
from xlcluster.live.label_edits import is_edited, label_facts
from xlcluster.reading.grid import read_grid


def test_a_label_changed_to_another_segments_is_left_and_the_user_told(done, buyers):
    done["Buyers!F7"].value = done["Buyers!F7"].value % 3 + 1
    theirs = done["Buyers!F1:F401"].value
    assert "You have typed in column F" in done.click("find", k=4)
    assert done["Buyers!F1:F401"].value == theirs
    assert done["Buyers!H1"].value == "Cluster (2)"
    assert done["Buyers!H2:H401"].value == [number for number, _ in labels(buyers, k=4)]
    assert done.click("find", k=4) == ""


def test_renamed_labels_and_formulas_that_read_them_do_not_feed_the_next_run(done, buyers):
    done["Buyers!F1:G1"].value = ["January", "January name"]
    done["Buyers!H1"].value = [
        ["Discount", "Net"],
        *([f"=IF(F{row}=1,20,5)", f"=B{row}*(100-$H{row})"] for row in range(2, 402)),
    ]
    for k in (4, 5):
        done.click("find", "Buyers!A1", k=k)
        assert done["Buyers!J2:K401"].value == labels(buyers, k=k)
        assert all(f"Column {letter} is set aside" in done.text("Setup") for letter in "FGHI")


@pytest.mark.parametrize(
    ("formula", "is_read"),
    [
        ("=VLOOKUP(A{row},Buyers!$A:$G,6,0)", False),
        ("=VLOOKUP(A{row},Buyers!$A:$G,2,0)", True),
        ("=SUMIF(Buyers!A:A,A{row},Buyers!F:F)", False),
        ("=SUMIF(Members!A:A,A{row},Members!B:B)", False),
        ('=LOG10(B{row})+LEN("Buyers!F2")', True),
    ],
)
def test_a_formula_on_another_sheet_is_judged_by_what_it_reads(done, buyers, formula, is_read):
    rows = [[1001 + n, n % 7 + 1.5, formula.format(row=n + 2), n % 3 + 1] for n in range(30)]
    done["Mine!A1"].value = [["ID", "Sales", "Looked up", "Old cluster"], *rows]
    done.select("Mine!A1")
    assert done.job().table.names == ["ID", "Sales", *["Looked up"] * is_read]


def test_a_label_column_that_is_put_to_another_use_is_data_again(done):
    done["Buyers!F1"].value = [["Staff"], *([10 + row % 50] for row in range(400))]
    assert "Staff" in done.job().table.names


def column_and_table(frame):
    cells = [list(frame), *frame.astype(object).to_numpy().tolist()]
    return ["Cluster", *frame["Cluster"]], 1, read_grid([row[:2] for row in cells])


@pytest.mark.parametrize("seed", range(20))
def test_edits_are_told_from_sorting_adding_deleting_and_new_figures(seed):
    random = np.random.default_rng(seed)
    frame = pd.DataFrame({"ID": [f"C{n}" for n in range(60)], "Sales": random.random(60)})
    frame["Cluster"] = random.choice(["1", "2", "3"], 60)
    facts = label_facts("Cluster", *column_and_table(frame))

    def edited(frame):
        return is_edited(facts, *column_and_table(frame))

    frame = frame.assign(Sales=random.random(60)).sample(frac=1, random_state=seed)
    new_row = pd.DataFrame({"ID": ["New"], "Sales": [1.0], "Cluster": [""]})
    assert not any(map(edited, [frame, frame.head(40), pd.concat([new_row, frame])]))
    assert edited(pd.concat([frame, new_row.assign(Cluster="2")]))
    one, two = (frame.index[frame["Cluster"] == label][0] for label in "12")
    frame.loc[one, "Cluster"] = "2"
    assert edited(frame)
    frame.loc[two, "Cluster"] = "1"  # a swap, which leaves the sizes as they were
    assert edited(frame)


def as_format_1(desk):
    """That format records only which texts a label column holds."""
    ledger = desk.ledger
    ledger.save(
        {
            key: replace(entry, facts={name: entry.facts[name] for name in ("header", "texts")})
            for key, entry in ledger.entries.items()
            if entry.is_labels
        }
    )


@pytest.mark.parametrize("has_ids", [True, False])
@pytest.mark.parametrize("column", ["F", "G", None])
def test_two_labels_swapped_under_format_1_are_kept(desk, buyers, has_ids, column):
    desk.open({"Buyers": buyers if has_ids else buyers.assign(**{"Buyer number": 1})})
    desk.click("find", "Buyers!A1", k=3)
    as_format_1(desk)
    clusters = desk.frame("Buyers")["Cluster"]
    rows = [clusters.index[clusters == number][0] + 2 for number in (1, 2)]
    if has_ids:  # new figures are no edit of a label
        desk[f"Buyers!B{rows[0]}"].value = desk[f"Buyers!B{rows[1]}:E{rows[1]}"].value
    if not column:
        assert desk.click("find", k=4) == ""
        return
    one, two = (desk[f"Buyers!{column}{row}"] for row in rows)
    one.value, two.value = two.value, one.value
    theirs = desk[f"Buyers!{column}1:{column}401"].value
    assert desk.click("find", k=4).count(f"typed in column {column}") == 1
    assert desk[f"Buyers!{column}1:{column}401"].value == theirs
    assert len(desk.grid("Buyers")[0]) == 8
