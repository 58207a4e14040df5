"""Assembles the Windows Python that the installer carries, with xlcluster installed in it."""

import shutil
from importlib.metadata import distributions
from pathlib import Path
from tempfile import TemporaryDirectory

from packaging.utils import canonicalize_name

from installer import licences, pins
from installer.tools import micromamba_create, uv, uv_pip

SITE_PACKAGES = "Lib/site-packages"

_PROPRIETARY = ("xlwings/pro", "xlwings/xlwingslib*")
_UNUSED_IN_PYTHON = (
    *("bin", "conda-meta", "etc", "include", "Library", "libs", "Scripts", "share", "Tools"),
    *("DLLs/_*test*", "DLLs/_sqlite3*", "DLLs/_tkinter*", "DLLs/xxlimited*"),
    *("Lib/sqlite3", "pythonw.exe"),
    *("Lib/ensurepip", "Lib/idlelib", "Lib/test", "Lib/tkinter", "Lib/turtledemo", "Lib/venv"),
)
_UNUSED_IN_WHEELS = (
    *(".lock", "*.whl", "bin", "share", "*.dist-info/direct_url.json"),
    *("adodbapi", "isapi", "pythonwin", "PyWin32.chm"),
    *(f"pyarrow/*{part}*" for part in ("azure", "flight", "gcs", "s3", "substrait")),
    *("xlwings/addin", "xlwings/html", "xlwings/js", "xlwings/quickstart*"),
    *("pyarrow/include", "pyarrow/src", "numba/np/ufunc/tbbpool*", "PIL/_avif*", "**/tests"),
)
_BUILD_FILES = ("c", "h", "lib", "pdb", "pxd", "pxi", "pyc", "pyi", "pyx")


def assemble(bundle: Path) -> None:
    _add_python(bundle)
    _add_wheels(bundle)
    licences.collect(bundle, bundle / SITE_PACKAGES)
    _remove(bundle / SITE_PACKAGES, *_PROPRIETARY, *_UNUSED_IN_WHEELS)
    _remove(bundle, *_UNUSED_IN_PYTHON, *(f"**/*.{suffix}" for suffix in _BUILD_FILES))
    shutil.copy(Path(__file__).with_name("sitecustomize.py"), bundle / SITE_PACKAGES)


def _add_python(bundle: Path) -> None:
    packages = [f"{name}=={version}" for name, version in pins.read(pins.PYTHON_PINS).items()]
    micromamba_create(bundle, "--no-deps", *packages)
    _remove(bundle, SITE_PACKAGES, "conda-meta/pip-*")  # micromamba adds pip unasked
    # With no conda environment to activate, Windows finds libraries only beside python.exe.
    for library in bundle.glob("Library/bin/*.dll"):
        library.replace(bundle / library.name)


def _add_wheels(bundle: Path) -> None:
    site = bundle / SITE_PACKAGES
    with TemporaryDirectory() as folder:
        uv("build", pins.PYPROJECT.parent, "--out-dir", folder)  # by way of an sdist: nothing stale
        (wheel,) = Path(folder).glob("*.whl")
        uv_pip("install", wheel, "-c", pins.WHEEL_PINS, "--target", site, "--link-mode", "copy")
    installed = {canonicalize_name(package.name) for package in distributions(path=[str(site)])}
    if unpinned := sorted(installed - {"xlcluster", *pins.read(pins.WHEEL_PINS)}):
        raise SystemExit(f"{', '.join(unpinned)} has no fixed version; run {pins.REFRESH_COMMAND}")
    for library in site.glob("xlwings*.dll"):
        library.replace(bundle / library.name)
    # numba needs this library too, but only scikit-learn's wheel brings it.
    shutil.copy(site / "sklearn/.libs/msvcp140.dll", bundle)


def _remove(folder: Path, *patterns: str) -> None:
    for pattern in patterns:
        for path in sorted(folder.glob(pattern), reverse=True):  # children before parents
            if path.is_dir():
                shutil.rmtree(path)
            else:
                path.unlink()
