"""A running LibreOffice Calc that stands in for Excel."""

import os
import pickle
import subprocess
import tempfile
import time
from contextlib import contextmanager
from functools import partial
from pathlib import Path

import pytest

from tests.support import needs
from tests.support.calc_objects import Application, ExcelError
from tests.support.calc_vba import Macros

UNO_PYTHON = "/usr/bin/python3"  # the one that Debian's python3-uno is built for


class Calc:
    """A spreadsheet that stands in for Excel. `worker` carries out calc_worker's operations."""

    def __init__(self, worker):
        self.worker = worker
        self.seconds = 0.0  # spent in Calc and in VBA
        self.macros = Macros()
        self.excel = Application(self.ask, self.run)

    def run(self, *call):
        before, started = self.seconds, time.perf_counter()
        answer = self.macros.run(self.excel, *call)
        self.seconds = before + time.perf_counter() - started
        return answer

    def ask(self, operation, *arguments):
        started = time.perf_counter()
        try:
            return self.worker(operation, arguments)
        finally:
            self.seconds += time.perf_counter() - started

    def reset(self):
        """Close every workbook, and start afresh."""
        for book in list(self.excel.books):
            book.Close(False)
        self.excel = Application(self.ask, self.run)


def _in_libreoffice(relay, operation, arguments):
    pickle.dump(pickle.dumps((operation, arguments), 4), relay.stdin, 4)
    relay.stdin.flush()
    worked, answer = pickle.loads(pickle.load(relay.stdout))
    if not worked:
        raise ExcelError(answer)
    return answer


@contextmanager
def running_calc():
    soffice = needs.program("soffice")
    probe = [needs.program(UNO_PYTHON), "-I", "-c", "import uno"]
    if subprocess.run(probe, capture_output=True).returncode:
        (pytest.fail if os.environ.get("CI") else pytest.skip)("python3-uno is not installed")
    with tempfile.TemporaryDirectory() as profile:
        command = [UNO_PYTHON, "-I", Path(__file__).with_name("calc_relay.py"), soffice, profile]
        with subprocess.Popen(command, stdin=subprocess.PIPE, stdout=subprocess.PIPE) as worker:
            calc = Calc(partial(_in_libreoffice, worker))
            try:
                yield calc
            finally:
                calc.reset()
