"""What the console says after a change, and the button that takes the change back."""

import secrets
from collections import OrderedDict
from collections.abc import Sequence
from dataclasses import dataclass

from flask import current_app, redirect, request, session, url_for
from flask.typing import ResponseReturnValue

from harvester.web.parameters import local_address

_KEPT = 50


@dataclass(frozen=True, slots=True)
class Undo:
    address: str
    fields: dict[str, str]


@dataclass(frozen=True, slots=True)
class Notice:
    text: str
    undo: Undo | None = None
    tone: str = "good"
    details: Sequence[str] = ()


def undo_of(decisions: Sequence[int], **fields: str) -> Undo:
    return Undo(url_for("review.undo"), {"numbers": ",".join(map(str, decisions)), **fields})


def go_on(notice: Notice, address: str | None = None) -> ResponseReturnValue:
    """To the address, or back to where the form was. The notice waits here, as a cookie is too small."""
    waiting = _waiting()
    session["notice"] = key = secrets.token_hex(8)
    waiting[key] = notice
    if len(waiting) > _KEPT:
        waiting.popitem(last=False)
    return redirect(address or local_address(request.form.get("back")), 303)


def take_notice() -> Notice | None:
    # A page that merely refreshes its live parts would not show it.
    if "notice" not in session or "X-Live" in request.headers:
        return None
    return _waiting().pop(session.pop("notice"), None)


def _waiting() -> OrderedDict[str, Notice]:
    waiting: OrderedDict[str, Notice] = current_app.extensions.setdefault("notices", OrderedDict())
    return waiting
