from pathlib import Path

import pytest

import rayqc
from rayqc.storage.spreadsheet import whole_cell


@pytest.mark.parametrize("cell", ["60", "60.0", "60,00", "6.0E+01", "6,00E+01", "6e1", "6.000000000000000000e+01"])
def test_a_whole_number_as_spreadsheets_save_it(cell):
    assert whole_cell(Path("labels.csv"), 2, {"frame": cell}, "frame") == 60


@pytest.mark.parametrize("cell", ["60.5", "1,000", "6.05E+01", "-1", "1e99", ""])
def test_any_other_cell_is_refused_by_its_line(cell):
    with pytest.raises(rayqc.RayqcError, match=r"labels\.csv: line 2"):
        whole_cell(Path("labels.csv"), 2, {"frame": cell}, "frame")
