import errno
import json
import os
import signal
import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import openpyxl
import pytest

from tests.support import sheets
from tests.support.command import xlcluster
from xlcluster import ClusterError
from xlcluster.output import Destination
from xlcluster.reports import demo


@pytest.fixture(autouse=True)
def folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    demo.buyers().to_csv("buyers.csv", index=False)
    return tmp_path


def files(folder):
    return sorted(path.name for path in folder.iterdir())


def test_json_and_free_names(folder):
    figures = json.loads(xlcluster("report buyers.csv --json").out)
    assert figures["sizes"] == [150, 122, 90, 38]
    assert (figures["rows"], figures["rows_used"], figures["k"]) == (400, 400, 4)
    assert figures["columns"] == list(demo.buyers().columns[1:])
    assert figures["output"] == "buyers segments.xlsx"
    assert "Wrote buyers segments (2).xlsx" in xlcluster("report buyers.csv").out


def test_the_column_choices_and_a_setup_sheet_agree():
    flags = "--describe 'Payment delay' --no-log 'Annual volume' --weight 'Order frequency=2'"
    first = json.loads(xlcluster(f"report buyers.csv {flags} -o a.xlsx --json").out)
    second = json.loads(xlcluster("report buyers.csv --setup a.xlsx --json").out)
    assert "Payment delay" not in first["columns"]
    assert first["inertia"] == second["inertia"]


def test_a_restyled_template_changes_the_report():
    xlcluster("template report -o ours.xlsx")
    book = openpyxl.load_workbook("ours.xlsx")
    book["Summary"]["A1"] = "Our {{ k }} kinds of buyer"
    book.save("ours.xlsx")
    xlcluster("demo --template ours.xlsx -o out.xlsx")
    assert sheets.grids("out.xlsx")["Summary"][0][0] == "Our 4 kinds of buyer"


@pytest.mark.parametrize(
    ("arguments", "cause"),
    [
        ("report nothing.csv", "nothing.csv"),
        ("report buyers.csv --k two", "whole number"),
        ("report buyers.csv --k 0", "from 2"),
        ("report buyers.csv --k-range 6-3", "6 to 3"),
        ("report buyers.csv --k-range few", "3 to 6"),
        ("report buyers.csv --method magic", "ward"),
        ("report buyers.csv --columns Volume", "Volume"),
        ("report buyers.csv --weight 2", "--weight Income=2"),
        ("report buyers.csv -o buyers.csv --force", "is an input"),
        ("report buyers.csv -o out.pdf", ".xlsx"),
        ("report buyers.csv -o nowhere/out.xlsx", "no folder"),
        pytest.param(f"report buyers.csv -o {'x' * 300}.xlsx", "shorter name", id="long name"),
        ("report buyers.csv --template buyers.csv", "buyers.csv"),
        ("rfm buyers.csv", "date"),
        ("assign buyers.csv --model buyers.csv", "buyers.csv"),
        ("assign buyers.csv", "--model"),
        ("template poster", "lesson"),
    ],
)
def test_a_mistake_gets_one_sentence_and_leaves_nothing(folder, arguments, cause):
    run = xlcluster(arguments, succeeds=False)
    assert cause in run.error
    assert "\n" not in run.error
    assert files(folder) == ["buyers.csv"]


def test_an_existing_file_is_replaced_only_by_force_and_never_while_open():
    Path("out.xlsx").write_text("mine")
    assert "--force" in xlcluster("template rfm -o out.xlsx", succeeds=False).error
    Path("~$out.xlsx").touch()
    assert "open in Excel" in xlcluster("demo -o out.xlsx --force", succeeds=False).error
    assert Path("out.xlsx").read_text() == "mine"
    Path("~$out.xlsx").unlink()
    xlcluster("template rfm -o out.xlsx --force")
    assert "Orders" in sheets.grids("out.xlsx")


def test_a_full_disk_leaves_the_old_file_and_no_other(folder):
    def write(stream):
        stream.write(b"half")
        raise OSError(errno.ENOSPC, "No space left on device")

    with pytest.raises(ClusterError, match="free some space"):
        Destination(folder / "buyers.csv", True, ".csv").save(write)
    assert files(folder) == ["buyers.csv"]
    assert Path("buyers.csv").read_text().startswith("Buyer number")


def test_runs_at_once_each_get_their_own_file():
    def save(number):
        return Destination(None, False, ".txt").save(lambda stream: stream.write(b"%d" % number))

    with ThreadPoolExecutor(8) as pool:
        assert [int(path.read_text()) for path in pool.map(save, range(24))] == list(range(24))


@pytest.mark.skipif(sys.platform == "win32", reason="Windows ends a process without a signal")
@pytest.mark.parametrize("stop", [signal.SIGINT, signal.SIGTERM])
def test_an_interrupted_run_leaves_no_file(folder, stop):
    script = f"""
import os, signal
from xlcluster.cli import main
signal.signal(signal.SIGINT, signal.default_int_handler)
os.fsync = lambda _: signal.raise_signal({int(stop)})
main()"""
    run = subprocess.run([sys.executable, "-c", script, "template", "report"], capture_output=True)
    assert run.returncode == 130
    assert b"Traceback" not in run.stderr
    assert files(folder) == ["buyers.csv"]


def test_help_starts_without_the_heavy_libraries():
    script = "import sys, xlcluster.cli; print({'pandas', 'numpy'} & set(sys.modules))"
    assert subprocess.check_output([sys.executable, "-c", script], text=True).strip() == "set()"


def test_any_name_prints_on_any_console():
    demo.buyers().rename(columns={"Payment delay": "تاخیر \x1b[2J"}).to_csv("urdu.csv", index=False)
    command = [sys.executable, "-m", "xlcluster", "report", "urdu.csv"]
    printed = subprocess.check_output(command, env=os.environ | {"PYTHONIOENCODING": "ascii"})
    assert b"High ?????" in printed
    assert b"\x1b" not in printed
