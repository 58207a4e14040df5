"""Text files. Short ones are read by Python alone and long ones by Arrow, so both are tried."""

import numpy as np
import pandas as pd
import pytest

from tests.support import needs
from xlcluster.errors import ClusterError, RangeError
from xlcluster.options import Options
from xlcluster.reading import delimited
from xlcluster.reading.files import read_file


@pytest.fixture(params=[30, 600])
def buyers(request):
    rng, count = np.random.default_rng(0), request.param
    return pd.DataFrame(
        {
            "Buyer ID": [f"{number:04}" for number in range(count)],
            "Name": rng.choice(["Müller GmbH", "Schäfer", "Groß, Söhne", 'The "Big" Co'], count),
            "Revenue": rng.lognormal(8, 1, count).round(2),
            "Orders": rng.integers(1, 3000, count).astype(float),
            "Last order": np.datetime64("2024-01-01", "us")
            + rng.integers(0, 365, count).astype("m8[D]"),
        }
    )


@pytest.fixture
def read(tmp_path):
    def read(content, name="data.csv", **options):
        (tmp_path / name).write_bytes(content.encode() if isinstance(content, str) else content)
        return read_file(tmp_path / name, **options)

    return read


def text(frame, **options):
    return frame.to_csv(**{"index": False, "lineterminator": "\n", **options})


SAVED = {
    "plain": text,
    "windows": lambda f: text(f, lineterminator="\r\n").encode("cp1252"),
    "old mac": lambda f: text(f, lineterminator="\r"),
    "byte-order mark": lambda f: text(f).encode("utf-8-sig"),
    "unicode text": lambda f: text(f, sep="\t", lineterminator="\r\n").encode("utf-16"),
    "german": lambda f: text(f, sep=";", decimal=",", date_format="%d.%m.%Y"),
    "american": lambda f: text(f, float_format="${:,.2f}".format, date_format="%m/%d/%Y"),
    "quoted decimal commas": lambda f: text(f, decimal=","),
    "pipes": lambda f: text(f, sep="|"),
    "sep line": lambda f: ("sep=^\r\n" + text(f, sep="^")).encode("utf-8-sig"),
    "all quoted": lambda f: text(f, quoting=1),
    "padded": lambda f: text(f, quoting=1).replace('","', '", "'),
    "title": lambda f: 'Buyers, by name\n"Two\nlines"\n\n' + text(f),
    "notes": lambda f: text(f) + "\nSource: ledger\nPrinted, today\n",
    "total": lambda f: text(f) + f"Total,,{f.Revenue.sum()},{f.Orders.sum()}\n",
    "wide note": lambda f: text(f) + "\nSource: ledger,,,,,,,\n",
    "pasted twice": lambda f: text(f[:-5]) + "\n" + text(f[-5:]),
    "trailing commas": lambda f: text(f).replace("\n", ",,\n") + ",,,,,,\n",
    "no last line end": lambda f: text(f).rstrip(),
}


@pytest.mark.parametrize("way", SAVED)
def test_each_way_of_saving_gives_the_same_table(way, buyers, read):
    table = read(SAVED[way](buyers))
    assert (
        pd.DataFrame({name: table.cells(name) for name in table.names}).to_dict()
        == buyers.to_dict()
    )


@pytest.mark.parametrize("sign", "£€")
def test_currency_signs_in_a_windows_file(sign, buyers, read):
    content = text(buyers[["Orders", "Revenue"]], float_format=f"{sign}{{:,.2f}}".format)
    assert read(content.encode("cp1252")).frame["Revenue"].equals(buyers["Revenue"])


@pytest.mark.parametrize(
    ("page", "name"), [("cp1251", "Иванов"), ("cp932", "山田"), ("cp1250", "Łódź")]
)
def test_text_that_is_not_unicode_is_in_this_computers_code_page(page, name, read, monkeypatch):
    monkeypatch.setattr(delimited, "_OWN_CODE_PAGE", page)
    content = f"{name};Spend\n{name} A;1,5\n{name} B;2"
    table = read(content.encode(page))
    assert table.names == [name, "Spend"]
    assert page in str(table.assumptions[0])
    assert read(content).names == [name, "Spend"]


@pytest.mark.parametrize(
    ("page", "words"),
    [
        ("cp1251", ["Клиент", "Выручка", "Иванов", "Петров"]),
        ("cp1253", ["Πελάτης", "Πωλήσεις", "Παπαδόπουλος", "Γεωργίου"]),
        ("cp932", ["顧客名", "売上金額", "山田商店", "さくら物産"]),
        ("gb18030", ["客户名称", "销售金额", "北京贸易公司", "上海食品公司"]),
        ("cp949", ["고객명", "매출액", "한국상사", "서울식품"]),
    ],
)
def test_another_alphabet_is_recognised_on_any_computer(page, words, read):
    name, spend, first, second = words
    table = read(f"{name};{spend}\n{first};1,5\n{second};2".encode(page))
    assert table.frame.to_dict("list") == {name: [first, second], spend: [1.5, 2]}


@pytest.mark.parametrize("encoding", ["utf-8", "cp1252", "utf-16"])
def test_the_only_accent_is_far_down(encoding, read):
    content = "Name,Spend\n" + "Smith and Sons Limited,1\n" * 10_000 + "Müller,2\n"
    assert read(content.encode(encoding)).frame["Name"].iloc[-1] == "Müller"


def test_short_rows_keep_their_places(buyers, read):
    lines = text(buyers).splitlines()
    for index in (3, -9, -8, -2):
        lines[index] = lines[index].rpartition(",")[0]
    table = read("\n".join(lines))
    assert table.frame["Revenue"].tolist() == buyers["Revenue"].tolist()
    assert table.frame["Last order"].isna().sum() == 4


def test_a_repeated_header_of_years_is_no_row(buyers, read):
    frame = pd.DataFrame({"Name": buyers["Name"], 2023: buyers["Revenue"], 2024: 0.5})
    table = read(text(frame[:-5]) + text(frame[-5:]))
    assert table.frame["2023"].tolist() == buyers["Revenue"].tolist()


@pytest.mark.parametrize("seed", range(10))
def test_arrow_and_python_read_odd_lines_alike(seed, read, monkeypatch):
    rng = np.random.default_rng(seed)
    lines = ["Name,Spend,Orders", *(f"N{n},{rng.integers(9999) / 100},{n % 7}" for n in range(230))]
    odd = ["", lines[0], "X,1.5", "X,n/a,2", '"A\nB",2.5,2', ",,", "X,1.5,2,,", " X , 2.5 , 3 "]
    for line in rng.choice(odd, 3):
        lines.insert(rng.integers(195, len(lines)), line)
    content = rng.choice(["\n", "\r\n", "\r"]).join(lines)
    by_arrow = read(content)
    monkeypatch.setattr(delimited, "_TOP", 1000)
    by_python = read(content)
    pd.testing.assert_frame_equal(by_arrow.frame, by_python.frame)
    assert by_arrow.grid_rows.tolist() == by_python.grid_rows.tolist()


def test_text_far_down_a_column_of_decimals(buyers, read):
    cells = [*buyers["Revenue"][:-3], "n/a", "1,234.50", None]
    table = read(text(buyers.assign(Revenue=cells)))
    assert table.cells("Revenue").tolist()[-3:] == ["n/a", 1234.5, None]


@pytest.mark.parametrize(
    ("content", "values"),
    [
        ("a,b\n1.234,1\n2.345,2\n", [1.234, 2.345]),
        ('a,b\n"1,234",1\n"2,345",2\n', [1234, 2345]),
        ("a;b\n1,234;1\n2,345;2\n", [1.234, 2.345]),
        ("a;b\n1.234;1\n950;2\n", [1234, 950]),
        ("1,5;2,5\n3,5;4,5\n", [1.5, 3.5]),
        ("a\n1,5\n2\n3,25\n", [1.5, 2, 3.25]),
        ("a   b\n 1.5  2\n10.5  3\n", [1.5, 10.5]),
        ("Annual sales\n1\n2\n", [1, 2]),
    ],
)
def test_the_delimiter_is_evidence(content, values, read):
    assert read(content).frame.iloc[:, 0].tolist() == values


def test_a_stated_decimal_mark_holds_all_the_way_down(read):
    content = "a,b\n" + "1.234,1\n" * 500
    assert set(read(content).frame["a"]) == {1.234}
    assert set(read(content, options=Options(decimal=",")).frame["a"]) == {1234}
    assert "decimal=" in str(read(content.replace(",", "\t")).ambiguous["a"])


def test_row_names_with_no_header_field(read):
    table = read('"x","y"\n"Ohio",1,2\n"Utah",3,4\n')
    assert table.frame.to_dict("list") == {"Column A": ["Ohio", "Utah"], "x": [1, 3], "y": [2, 4]}


def test_a_line_break_within_a_cell(buyers, read):
    buyers.loc[[1, len(buyers) - 2], "Name"] = "1 High St, Leeds\nUK"
    assert read(text(buyers)).frame["Name"].tolist() == buyers["Name"].tolist()


def test_tab_separated_text_named_xls(read):
    assert len(read("a\tb\n1\t2\n", "export.xls")) == 1


@pytest.mark.parametrize(
    ("line", "cause"),
    [("9,Smith, John,1.5,2,2024-01-01", "more fields"), ('9,"Smith,1.5,2,', "quote")],
)
def test_a_broken_line_is_named(line, cause, buyers, read):
    lines = text(buyers.assign(Name="Acme")).splitlines()
    lines.insert(-5, line)
    with pytest.raises(ClusterError, match=f"Row {len(lines) - 5} .*{cause}"):
        read("\n".join(lines))


@pytest.mark.parametrize(
    ("content", "cause"),
    [
        (b"", "is empty"),
        (b"\xef\xbb\xbf", "is empty"),
        (b"\r\n\r\n \r\n", "is empty"),
        (b"a,b,c\n", "no rows"),
        (b"%PDF-1.7\n" + bytes(range(256)) * 9, "not a workbook or text"),
        (b"<html><table><tr><td>1</td></tr></table></html>", "not a table"),
        (b'[{"a": 1, "b": 2}]', "not a table"),
        (b"1," * 20_000, "columns"),
    ],
    ids=range(8),
)
def test_unreadable_content(content, cause, read):
    with pytest.raises(ClusterError, match=cause):
        read(content)


def test_no_such_file_a_folder_and_no_sheets(tmp_path, read):
    with pytest.raises(ClusterError, match="no file"):
        read_file(tmp_path / "absent.csv")
    with pytest.raises(ClusterError, match="folder"):
        read_file(tmp_path)
    with pytest.raises(ClusterError, match="no sheets"):
        read("a,b\n1,2\n", options=Options(sheet="Data"))


@pytest.mark.parametrize("rows", [1001, 5000])
def test_too_many_rows(rows, read, monkeypatch):
    monkeypatch.setattr(delimited, "MAX_ROWS", 1000)
    assert len(read("a,b\n" + "1,2\n" * 1000)) == 1000
    with pytest.raises(RangeError, match="1,000 rows"):
        read("a,b\n" + "1,2\n" * rows)


@pytest.mark.parametrize(
    ("name", "options"),
    [
        ("Mall_Customers.csv", {}),
        ("USArrests.csv", {}),
        ("wholesale_customers.csv", {}),
        ("ruspini.tab", {"sep": r"\s+"}),
        ("marketing_campaign.csv", {"sep": "\t", "parse_dates": ["Dt_Customer"], "dayfirst": True}),
        ("online_retail_sample.csv", {"parse_dates": ["InvoiceDate"]}),
    ],
)
def test_public_data_agrees_with_pandas(name, options):
    path = needs.shared(f"data/{name}")
    table, expected = read_file(path), pd.read_csv(path, **options).select_dtypes(exclude="str")
    pd.testing.assert_frame_equal(
        table.frame[expected.columns], expected.reset_index(drop=True), check_dtype=False
    )
    assert not table.ambiguous
    assert not table.assumptions


@pytest.mark.parametrize("header", ["Spend (£)", "Año", "Région"])
def test_a_western_file_with_one_accent(header, buyers, read):
    content = text(buyers[["Orders", "Revenue"]].rename(columns={"Revenue": header}))
    assert read(content.encode("cp1252")).names == ["Orders", header]


@pytest.mark.parametrize("words", [["Müller", "Größe"], ["España", "Muñoz"], ["José"], ["Café £5"]])
def test_a_few_accents_among_numbers_are_western(read, words):
    numbers = "".join(f"C{row},{row * 37.1:.2f},{row % 7}\n" for row in range(300))
    in_header = f"Customer,{' '.join(words)},Orders\n{numbers}"
    assert read(in_header.encode("cp1252")).names[1] == " ".join(words)
    in_cells = "ID,Name,Spend\n" + "".join(
        f"C{n},{words[n % len(words)]},{n}\n" for n in range(300)
    )
    assert set(read(in_cells.encode("cp1252")).frame["Name"]) == set(words)


def test_a_stated_encoding_overrules_the_default(buyers, read):
    content = text(buyers[["Orders", "Revenue"]].rename(columns={"Revenue": "Ł"})).encode("cp1250")
    assert read(content, options=Options(encoding="cp1250")).names == ["Orders", "Ł"]
    for wrong, cause in (("utf-8", "cannot be decoded"), ("klingon", "no encoding")):
        with pytest.raises(ClusterError, match=cause):
            read(content, options=Options(encoding=wrong))
