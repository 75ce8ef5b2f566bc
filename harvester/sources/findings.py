"""What a check found."""

from dataclasses import dataclass
from typing import Literal

# A note is worth knowing, and needs no remedy.
Result = Literal["ok", "note", "failed"]


@dataclass(frozen=True, slots=True)
class Finding:
    # `machine`, or a spider's name.
    subject: str
    check: str
    result: Result
    detail: str
