"""Application.Run: the add-in's own VBA in pyopenvba's interpreter, on the workbook in Calc."""

from importlib.resources import files

from pyopenvba.interpreter import _values as vba
from pyopenvba.interpreter._objects import VBAObject
from pyopenvba.interpreter._preprocess import strip_directives
from pyopenvba.interpreter._runtime import UNRESOLVED, HostBridge, Interpreter

from tests.support.calc_windows import ComError, Dispatch
from tests.support.vba_values import from_vba, to_vba

NO_SUCH_MEMBER, REFUSED = 438, 1004


class Macros(HostBridge):
    def __init__(self):
        self.application, self.interpreter = None, Interpreter(self)
        source = files("xlcluster.addin").joinpath("SheetTasks.bas").read_text()
        self.interpreter.add_module(strip_directives(source, constants={"Mac": False}))

    def global_object(self, name):
        return self.application if name.lower() == "application" else UNRESOLVED

    def run(self, excel, on_call, macro, *arguments):
        """`on_call` hears of each call that the VBA makes."""
        addin, procedure = macro.split("!")
        assert addin == "xlcluster.xlam"
        self.application = ExcelObject(Dispatch(excel, on_call))
        arguments = [
            into_vba(Dispatch(each.target, on_call) if isinstance(each, Dispatch) else each)
            for each in arguments
        ]
        return out_of_vba(self.interpreter.run(procedure, arguments))


class Cells(vba.VBAArray):
    """An array that the VBA only passes on, and so need not be converted."""

    def __init__(self, rows):
        super().__init__([(1, 1)])
        self.rows = rows

    def copy(self):
        return self


class ExcelObject(VBAObject):
    def __init__(self, dispatch):
        self.dispatch, self.vba_type_name = dispatch, type(dispatch.target).__name__

    def vba_get(self, name, args=(), named=None):
        keywords = {keyword: out_of_vba(value) for keyword, value in (named or {}).items()}
        try:
            member = getattr(self.dispatch, name)
            is_method = callable(member) and not isinstance(member, Dispatch)
            return into_vba(
                member(*map(out_of_vba, args), **keywords) if args or is_method else member
            )
        except ComError as error:
            raise vba.error(REFUSED, str(error)) from error
        except AttributeError as error:  # as in an older Excel
            raise vba.error(NO_SUCH_MEMBER) from error

    def vba_set(self, name, value, args=(), named=None, *, by_ref=False):
        try:
            setattr(self.dispatch, name, out_of_vba(value))
        except ComError as error:
            raise vba.error(REFUSED, str(error)) from error

    def vba_iterate(self):
        try:
            return iter([into_vba(member) for member in self.dispatch])
        except ComError as error:
            raise vba.error(REFUSED, str(error)) from error


def into_vba(value):
    if isinstance(value, Dispatch):
        return ExcelObject(value)
    return Cells(value) if isinstance(value, tuple) else to_vba(value, blank=vba.EMPTY)


def out_of_vba(value):
    if isinstance(value, ExcelObject):
        return value.dispatch
    if isinstance(value, Cells):
        return value.rows
    if isinstance(value, vba.VBAArray):
        return tuple(map(out_of_vba, value.items))
    return from_vba(value)
