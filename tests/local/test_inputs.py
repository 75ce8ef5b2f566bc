"""Lists of paths, and folders."""

import os

from hypothesis import given
from hypothesis import strategies as st

from harvester.local.inputs import find_inputs, listed_paths


@given(
    st.lists(st.from_regex(r"absent/[a-zé ]{0,9}\.pdf", fullmatch=True), max_size=5),
    st.sampled_from(["\n", "\r\n", "\0"]),
    st.sampled_from(["utf-8", "utf-8-sig", "utf-16"]),
)
def test_a_list_of_paths_is_read_however_it_was_saved(paths, end, encoding):
    listed = listed_paths("".join(path + end for path in paths).encode(encoding))
    assert [os.fsencode(path).decode() for path in listed] == paths


def test_a_folder_gives_no_system_files_unless_they_are_named(tmp_path):
    documents = [".notes.txt", "a.pdf", "~draft.docx"]
    for name in [*documents, "._a.pdf", ".DS_Store", "Desktop.ini", "Thumbs.db", "~$a.docx", ".~lock.a.odt#"]:
        (tmp_path / name).write_text("words")

    found = find_inputs([str(tmp_path), str(tmp_path / "Thumbs.db")])

    assert [each.name for each in found] == [*documents, "Thumbs.db"]
