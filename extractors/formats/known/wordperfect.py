"""WordPerfect, through libwpd's converter."""

from pathlib import Path

from extractors.errors import ExtractionError, UnsupportedError
from extractors.model import Content
from extractors.options import ReadOptions
from extractors.types.registry import WORD_PROCESSOR, Format

FORMATS = [
    Format(
        "application/vnd.wordperfect",
        ("wpd",),
        reader=__name__,
        family=WORD_PROCESSOR,
        aliases=("application/wordperfect", "application/wordperfect5.1"),
    )
]


def read(file: Path, mime: str, options: ReadOptions, scratch: Path) -> Content:
    import re
    import shutil
    import subprocess

    from extractors.formats.containers.unpacking import LOCKED
    from extractors.formats.contents import make_content
    from extractors.text.blocks import make_page
    from extractors.text.markup import parse_html, text_of
    from extractors.text.web.visible import visible_blocks

    if not shutil.which("wpd2html"):
        raise UnsupportedError(
            "WordPerfect files need the program wpd2html. Install it: `apt-get install libwpd-tools` on "
            "Debian or Ubuntu, `brew install libwpd` on macOS."
        )
    # It ends before its worker is given up, which would leave it running.
    seconds = options.limits.max_parse_seconds * 0.9
    done = subprocess.run(["wpd2html", file.absolute()], capture_output=True, check=False, timeout=seconds)
    if done.returncode:
        if b"encrypt" in done.stderr.lower():
            raise UnsupportedError(LOCKED)
        if b"unsupported" in done.stderr.lower():
            raise UnsupportedError("This kind of WordPerfect file is not supported. Save it as RTF or docx.")
        raise ExtractionError("The WordPerfect file is damaged or cut off.")
    root = parse_html(done.stdout.decode("utf-8", "replace"))
    # Struck and raised text show only in the style sheet.
    styles = dict(re.findall(r"\.(\w+) \{([^}]*)\}", text_of(root.find(".//style"))))
    for span in root.iter("span"):
        # The converter has already turned symbols into Unicode.
        span.set("style", styles.get(span.get("class"), "").replace("font-family", ""))
    return make_content([make_page(visible_blocks(root), options.layout)], options)
