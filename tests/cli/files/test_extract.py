"""`harvester extract` and `harvester detect`, on built files unless a test takes `data`."""

import csv
import os
import pty
import subprocess
import sys
from contextlib import suppress
from xml.etree import ElementTree

import pytest
from PIL import Image, ImageDraw

import harvester as package
from harvester.demo.pdf import build_pdf
from tests.extractors.formats.pdfs import pdf_of
from tests.extractors.tables.test_tables import ROWS, setting
from tests.extractors.test_reading import PROSE, zipped
from tests.support import environment, harvester, json_lines

XHTML = "{http://www.w3.org/1999/xhtml}"


@pytest.fixture
def folder(tmp_path):
    files = {
        "a/report.pdf": build_pdf([PROSE, "Second page"], title="Roads & <bridges>"),
        "b/Report.txt": "Café notes".encode("utf-16"),
        "bundle": zipped(("inner/report.pdf", build_pdf(["Inside"]))),
    }
    for name, content in files.items():
        (tmp_path / "in" / name).parent.mkdir(parents=True, exist_ok=True)
        (tmp_path / "in" / name).write_bytes(content)
    return tmp_path


def sheet(folder):
    with (folder / "pages.csv").open(encoding="utf-8", newline="") as stream:
        return list(csv.DictReader(stream))


def test_every_input_gets_a_record_in_order(folder):
    (folder / "in/a/up").symlink_to("..")
    (folder / "in/cut.pdf").write_bytes(build_pdf([PROSE])[:100])
    (folder / os.fsdecode(b"in/odd\xff")).write_bytes(bytes(range(256)))
    os.mkfifo(folder / "in/pipe")
    done = harvester("extract", "missing", "in", "--format", "json", cwd=folder, status=3)
    records = json_lines(done.stdout)
    assert [(record["id"], record["parent"], record["status"]) for record in records] == [
        ("missing", None, "failed"),
        ("in/a/report.pdf", None, "stored"),
        ("in/b/Report.txt", None, "stored"),
        ("in/bundle", None, "stored"),
        ("in/bundle!/inner/report.pdf", "in/bundle", "stored"),
        ("in/cut.pdf", None, "failed"),
        ("in/odd\\xff", None, "skipped"),
        ("in/pipe", None, "failed"),
    ]
    assert all(bool(record["reason"]) == (record["status"] != "stored") for record in records)
    assert {record["source"] for record in records} == {"files"}
    assert "Files: 7 (3 read, 1 skipped, 3 failed)" in done.stderr
    assert "\x1b" not in done.stderr


def test_text_is_utf8_with_form_feeds_and_headings(folder):
    assert harvester("extract", "in/a", cwd=folder).stdout == f"{PROSE}\n\fSecond page\n"
    done = harvester("extract", "in", cwd=folder, env={"PYTHONIOENCODING": "ascii"})
    assert "==> in/b/Report.txt <==\nCafé notes\n" in done.stdout


def test_metadata_only_gives_no_text(folder):
    lines = harvester("extract", "in/a", "--metadata-only", cwd=folder).stdout.splitlines()
    assert {"title: Roads & <bridges>", "page_count: 2"} <= set(lines)
    assert not any("committee" in line for line in lines)


def test_xhtml_is_one_document_with_its_members_inside(folder):
    def parse(path):
        return ElementTree.fromstring(harvester("extract", path, "--format", "xhtml", cwd=folder).stdout)

    report = parse("in/a")
    assert report.findtext(f".//{XHTML}title") == "Roads & <bridges>"
    assert len(report.findall(".//*[@class='page']")) == 2
    (member,) = parse("in/bundle").findall(".//*[@class='member']")
    assert (member.get("data-path"), member.findtext(f".//{XHTML}p")) == ("inner/report.pdf", "Inside")


@pytest.mark.parametrize(
    "listing",
    [b"in/b/Report.txt\0in/a\0", '"in/b/Report.txt"\r\n\r\n in/a \r\n'.encode("utf-16"), None],
    ids=["print0", "notepad", "stdin"],
)
def test_files_from_takes_a_list_as_people_save_it(folder, listing):
    (folder / "list").write_bytes(listing or b"")
    arguments = ["detect", "--json", "--files-from", "list" if listing else "-"]
    records = json_lines(harvester(*arguments, cwd=folder, stdin="in/b/Report.txt\nin/a").stdout)
    assert [(record["name"], record["mime"], record["type_claims"]["extension"]) for record in records] == [
        ("Report.txt", "text/plain", "text/plain"),
        ("report.pdf", "application/pdf", "application/pdf"),
    ]


def test_detect_points_out_a_false_name(folder):
    (folder / "in/bundle").rename(folder / "bundle.pdf")
    false, missing = harvester("detect", "bundle.pdf", "missing", cwd=folder, status=3).stdout.splitlines()
    assert false.startswith("bundle.pdf\tapplication/zip\t") and "PDF" in false
    assert missing == "missing\tunreadable"


@pytest.mark.parametrize(
    "arguments",
    [
        [],
        ["in", "--workers", "0"],
        ["in", "--metadata-only", "--pages-dir", "out"],
        ["in", "--ocr-languages", "xx"],
    ],
)
def test_wrong_arguments_are_refused_before_any_work(folder, arguments):
    done = harvester("extract", *arguments, cwd=folder, status=2)
    assert (done.stdout, "Traceback" in done.stderr) == ("", False)


def test_pages_dir_keeps_equal_stems_apart_and_goes_on_where_it_stopped(folder):
    out = folder / "in/pages"
    harvester("extract", "in/b", "in/bundle", "--pages-dir", out, cwd=folder)
    (out / "Report-page1.txt").write_text("left alone")
    (out / "report-2-page1.txt").unlink()
    (out / "pages.csv").unlink()
    with (out / ".pages.journal").open("a") as journal:
        journal.write('{"key": "cut off by a cra')

    done = harvester("extract", "in", "--pages-dir", out, cwd=folder)
    assert (done.stdout, "1 finished before" in done.stderr) == ("", True)
    assert [
        (row["original"], row["page"], row["file"], (out / row["file"]).read_text()) for row in sheet(out)
    ] == [
        ("in/b/Report.txt", "1", "Report-page1.txt", "left alone"),
        ("in/bundle!/inner/report.pdf", "1", "report-2-page1.txt", "Inside"),
        ("in/a/report.pdf", "1", "report-3-page1.txt", PROSE),
        ("in/a/report.pdf", "2", "report-3-page2.txt", "Second page"),
    ]
    assert list(sheet(out)[2].items())[3:] == [
        ("date", ""),
        ("method", "text"),
        ("quality", "1.0"),
        ("words", "22"),
    ]

    (folder / "in/a/report.pdf").write_bytes(build_pdf(["Shorter now"]))
    harvester("extract", "in", "--pages-dir", out, cwd=folder)
    assert (out / "report-3-page1.txt").read_text() == "Shorter now"
    assert {file.name for file in out.glob("*.txt")} == {row["file"] for row in sheet(out)}


def test_pages_without_ocr_are_counted_and_mended_by_a_later_run(tmp_path):
    scan = Image.new("L", (900, 200), "white")
    ImageDraw.Draw(scan).text((40, 60), "The committee met today", font_size=60)
    scan.save(tmp_path / "scan.png")
    done = harvester("extract", "scan.png", "--ocr", "never", "--pages-dir", "out", cwd=tmp_path)
    assert "needed OCR and got none: 1" in done.stderr
    assert sheet(tmp_path / "out")[0]["method"] == "none"
    harvester("extract", "scan.png", "--pages-dir", "out", cwd=tmp_path)
    assert [row["method"] for row in sheet(tmp_path / "out")] == ["ocr"]
    assert "committee met" in (tmp_path / "out/scan-page1.txt").read_text()


def test_a_terminal_gets_a_progress_bar(folder):
    ours, theirs = pty.openpty()
    command = [sys.executable, "-m", "harvester", "extract", "in", "--pages-dir", "out"]
    with subprocess.Popen(command, cwd=folder, env=environment(TERM="xterm"), stderr=theirs):
        os.close(theirs)
        shown = b""
        with suppress(OSError):
            while chunk := os.read(ours, 4096):
                shown += chunk
    os.close(ours)
    assert b"3/3" in shown


def test_no_crawler_database_or_parser_is_imported(folder):
    done = harvester("extract", "in", cwd=folder, env={"PYTHONPROFILEIMPORTTIME": "1"})
    imported = {line.rpartition("|")[2].strip().partition(".")[0] for line in done.stderr.splitlines()}
    assert "click" in imported
    assert not imported & {"scrapy", "sqlalchemy", "pypdfium2", "rich"}


def test_the_python_api_gives_records(folder, monkeypatch):
    assert package.detect(folder / "in/bundle").mime == "application/zip"
    # The workers are running by now, in another folder.
    monkeypatch.chdir(folder)
    bundle, member = package.extract("in/bundle")
    assert (member.parent, member.text) == (bundle.id, "Inside")
    assert package.extract("in/a", metadata_only=True)[0].pages == []
    assert package.extract("missing")[0].status == "failed"


def test_a_bound_volume_has_all_its_pages_and_needs_no_ocr(data):
    (volume,) = package.extract(data / "scotus/volumes/502bv.pdf", ocr="never")
    assert [page.number for page in volume.pages] == list(range(1, 1048))
    assert {page.method for page in volume.pages if page.text.strip()} == {"text"}
    assert volume.metadata["language"] == "en"


def test_many_small_files_give_what_each_gives_alone(tmp_path):
    kinds = [PROSE.encode(), build_pdf([PROSE]), zipped(("note", PROSE)), b"", b"%PDF-1.4 cut off"]
    for number in range(40):
        (tmp_path / f"{number:02}").write_bytes(kinds[number % len(kinds)])
    names = [f"{number:02}" for number in range(40)]
    arguments = ["extract", "--format", "json", "--workers", "1"]
    batched = json_lines(harvester(*arguments, *names, cwd=tmp_path, status=3).stdout)
    alone = json_lines(harvester(*arguments, *names[:5], cwd=tmp_path, status=3).stdout)
    assert batched[:6] == alone
    assert [record["id"] for record in batched if not record["parent"]] == names
    assert [record["status"] for record in batched] == [record["status"] for record in alone] * 8


def test_standard_input_is_read_as_a_file_and_printed_as_markdown(tmp_path):
    def run(*arguments, **variables):
        command = [sys.executable, "-m", "harvester", "extract", *arguments]
        page = zipped(("a.html", b"<html><h2>Tides</h2><ol><li>High</ol>"))
        return subprocess.run(
            command, input=page, capture_output=True, cwd=tmp_path, env=environment() | variables, check=False
        )

    assert run("-", "--format", "markdown").stdout == b"# stdin\n\n# stdin!/a.html\n\n## Tides\n\n1. High\n"
    assert b"only once" in run("-", "--files-from", "-").stderr
    assert b"HARVESTER_MAX_FILE_SIZE" in run("-", HARVESTER_MAX_FILE_SIZE="10").stderr


def test_the_library_takes_bytes():
    (record,) = package.extract(build_pdf([PROSE]))
    assert (record.id, record.mime, record.text.split()) == ("bytes", "application/pdf", PROSE.split())


def test_each_table_becomes_a_csv_file_in_which_nothing_runs(tmp_path):
    rows = [["Sum", "Tons", "Crew"], ["=1+1", "-0.5", "4"], ["@home", "-", "9"], ["Café, Leith", "7", "-2+3"]]
    for name in ("a", "b"):
        (tmp_path / name).mkdir()
    (tmp_path / "a/ships.pdf").write_bytes(pdf_of("", setting(rows)))
    (tmp_path / "b/ships.html").write_text(
        "<html><table><tr><td colspan=2>Both<tr><td><s>five</s> six<td>7</table></html>"
    )
    for _ in range(2):
        result = harvester("extract", "--tables-dir", "out", "--ocr", "never", ".", cwd=tmp_path)
        assert not result.stdout and "Tables: 2, in out" in result.stderr
    assert "ships.html are named ships-2" in result.stderr
    assert {file.name: file.read_text() for file in (tmp_path / "out").iterdir()} == {
        "ships-page2-table1.csv": "Sum,Tons,Crew\n'=1+1,-0.5,4\n'@home,-,9\n\"Café, Leith\",7,'-2+3\n",
        "ships-2-page1-table1.csv": "Both,\n~~five~~ six,7\n",
    }


def test_markdown_has_the_tables_of_a_pdf(tmp_path):
    (tmp_path / "ships.pdf").write_bytes(pdf_of(setting(ROWS)))
    result = harvester("extract", "--tables", "--format", "markdown", "ships.pdf", cwd=tmp_path)
    assert result.stdout.startswith(
        "| Vessel | Tons | Crew |\n| --- | --- | --- |\n| Mary Rose | 500 | 415 |\n"
    )
