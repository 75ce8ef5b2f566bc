"""Tiny archives of our own sample documents, one of each format version, which every later version must open.

Each ZIP holds the archive, and what the commands below answered when it was made.
`format-1.sql.gz` is the catalog of the first, moved to PostgreSQL by the release that made it, from pg_dump.
"""

import csv
from pathlib import Path

from tests.support import json_lines

FOLDER = Path(__file__).parent
ANSWERS = "answers.json"
_QUESTIONS = (
    "export jsonl --pages",
    "show shelf/dues.txt --json",
    "search harbour --json",
    "search lighthouse --where collection=CHRG --tag samples --json",
    "export cases --out cases",
    "export citations",
    "export speeches",
    "export jsonl --status withdrawn",
    "changes --json",
    "review list --json",
    "review log --json",
    "feeds list --json",
    "audit --log --json",
)


def answers(harvest, questions=_QUESTIONS):
    return {question: _answer(harvest, question) for question in questions}


def _answer(harvest, question):
    printed = harvest.run(*question.split()).stdout
    if not question.startswith("export cases"):
        return json_lines(printed)
    with (harvest.folder / "cases/cases.csv").open(encoding="utf-8-sig", newline="") as sheet:
        return list(csv.DictReader(sheet))
