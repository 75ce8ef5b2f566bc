"""A pipeline that makes the splitting of transcripts fail, as a time limit would."""

from extractors.errors import ExtractionError
from harvester.derived.speeches import derivation


def fail(*arguments):
    raise ExtractionError("It took too long.")


class FailingSplit:
    def __init__(self):
        derivation.read_turns = fail
