"""The ribbon's macros, on the workbook that is open in Excel."""

ADDIN_NAME = "xlcluster.xlam"  # workbooks link to this name, so it must never change
