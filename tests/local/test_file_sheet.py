"""An operator's sheet that describes local files."""

import pytest

from harvester.local.file_sheet import FileSheet


def test_the_first_date_that_can_be_read_in_two_ways_is_named(tmp_path):
    dates = ["2024", "23/11/2023", "5.3.2024", "4/4/2024", "soon", "", "5/3/2024", "6/3/2024"]
    (file := tmp_path / "sheet.csv").write_text(
        "file,date\n" + "".join(f"{n}.pdf,{date}\n" for n, date in enumerate(dates))
    )
    sheet = FileSheet(file)
    assert all(sheet.row_for(f"{n}.pdf") for n in range(len(dates)))
    (warning,) = sheet.warnings()
    assert "line 8: '5/3/2024' may be 2024-03-05 or 2024-05-03" in warning


@pytest.mark.parametrize("days", ["725", "5000"])
def test_a_count_of_days_that_is_too_low_to_be_sure_of_is_named(tmp_path, days):
    (file := tmp_path / "sheet.csv").write_text(f"file,date\na.pdf,45000\nb.pdf,1901\nc.pdf,{days}\n")
    assert f"line 4: '{days}' is no date" in next(FileSheet(file).warnings())
