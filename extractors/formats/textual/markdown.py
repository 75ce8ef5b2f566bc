"""Markdown, without its markup."""

import re
from pathlib import Path

from markdown_it import MarkdownIt

from extractors.formats.contents import make_content
from extractors.formats.html import links_in
from extractors.formats.textual.text import read_text
from extractors.model import Content
from extractors.options import ReadOptions
from extractors.text.blocks import make_page
from extractors.text.markup import parse_html, text_of
from extractors.text.web.visible import visible_blocks

_FRONT_MATTER = re.compile(r"---\n(\w[\w-]*:.*?\n)(?:---|\.\.\.)\n", re.S)
_FIELD = re.compile(r"""^([\w-]+):[ \t]*["']?(.*?)["']?[ \t]*$""", re.M)
_PARSER = MarkdownIt("commonmark", {"maxNesting": 100}).enable(["table", "strikethrough"])


def read(file: Path, mime: str, options: ReadOptions, scratch: Path) -> Content:
    source = read_text(file, options)
    front = _FRONT_MATTER.match(source)
    fields = {key.lower(): value for key, value in _FIELD.findall(front[1])} if front else {}
    root = parse_html(_PARSER.render(source[front.end() if front else 0 :]))
    page = make_page(visible_blocks(root), options.layout)
    facts = {
        "title": fields.get("title") or text_of(root.find(".//h1")),
        "author": fields.get("author"),
        "description": fields.get("description"),
        "created": fields.get("date"),
    }
    return make_content([page], options, facts, links_in(root, options.base_url))
