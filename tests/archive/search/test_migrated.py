"""An archive of format 1, as it is when its migration has ended."""

import zipfile

import pytest

from harvester.archive import Archive
from tests.archive.frozen import FOLDER


def test_it_has_operators_cases_and_metadata_and_says_what_it_lacks(tmp_path, capsys):
    with zipfile.ZipFile(FOLDER / "format-1.zip") as frozen:
        frozen.extractall(tmp_path)
    with Archive(tmp_path / "archive") as archive:
        assert "Making the search index: 0 of 31 pages" in capsys.readouterr().err
        queries = ["harbou* -dues", "harbuor~ /2 dues", '"dredge"', "dredge", "CHRG-119shrg00001"]
        assert list(map(archive.count, queries)) == [2, 1, 0, 2, 1]
        assert max(hit.date for hit in archive.search("lamp", until="2031-01-08")) == "2031-01-07"
        assert [hit.label for hit in archive.search("lamp", where={"author": "South"})] == ["4"]
        with pytest.warns(UserWarning, match="reprocess"):
            archive.search("lighthouse", where={"speaker": "Anyone"})
