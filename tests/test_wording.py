import pytest

from xlcluster.wording import format_number


@pytest.mark.parametrize(
    ("value", "text"),
    [
        (132.5, "133"),
        (-132.5, "-133"),
        (1.125, "1.13"),
        (132.49, "132"),
        (0, "0"),
        (1e14, f"{10**14:,}"),
    ],
)
def test_halves_are_rounded_as_excel_shows_them(value, text):
    assert format_number(value) == text
