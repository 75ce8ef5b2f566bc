"""Writing a file whole."""

import pytest

from extractors.files import replacing


def test_a_failed_write_leaves_the_old_file_and_no_draft(tmp_path):
    file = tmp_path / "new folder" / ("é" * 127)
    with replacing(file, durable=True) as draft:
        draft.write_text("old")
    with pytest.raises(KeyboardInterrupt), replacing(file) as draft:
        draft.write_text("half of the n")
        raise KeyboardInterrupt
    assert [(each, each.read_text()) for each in file.parent.iterdir()] == [(file, "old")]


def test_writers_of_a_shared_file_do_not_meet(tmp_path):
    file = tmp_path / "file"
    with replacing(file, shared=True) as slow:
        slow.write_text("slow")
        with replacing(file, shared=True) as quick:
            quick.write_text("quick")
    assert file.read_text() == "slow"
