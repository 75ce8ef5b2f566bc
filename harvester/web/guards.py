"""What every request passes: the Host check, the password, and the defence against cross-site requests."""

import hmac
import secrets
import threading
import time
from urllib.parse import urlsplit

from flask import Blueprint, Flask, Response, abort, redirect, render_template, request, session, url_for
from flask.blueprints import BlueprintSetupState
from flask.sessions import SecureCookieSessionInterface
from flask.typing import ResponseReturnValue

from harvester.web.console import console
from harvester.web.parameters import here, local_address
from harvester.web.wording import field_name

blueprint = Blueprint("guards", __name__)

_POLICY = (
    "default-src 'none'; style-src 'self'; script-src 'self'; img-src 'self'; connect-src 'self'; "
    "form-action 'self'; base-uri 'none'; frame-ancestors 'none'"
)
_HEADERS = {
    "Content-Security-Policy": _POLICY,
    "Cross-Origin-Resource-Policy": "same-origin",
    "Referrer-Policy": "same-origin",
    "X-Content-Type-Options": "nosniff",
    "Cache-Control": "private, no-cache",
}
_SIGN_IN = "guards.sign_in"
_OPEN_TO_ALL = (_SIGN_IN, "guards.sign_out", "sitemap.robots")
_guessing = threading.Lock()


class Sessions(SecureCookieSessionInterface):
    def get_cookie_secure(self, app: Flask) -> bool:
        return request.is_secure


@blueprint.before_app_request
def guard() -> ResponseReturnValue | None:
    access = console().access
    if not access.answers_to(request.headers.get("Host", "")):
        message = "The console does not answer to this host name. Start it with --allow-host NAME.\n"
        return Response(message, 400, mimetype="text/plain")
    if request.endpoint == "static":
        return None
    changes = request.method not in ("GET", "HEAD", "OPTIONS")
    if changes and not _comes_from_here():
        abort(403, "The request came from another site, so nothing was changed.")
    if request.endpoint in _OPEN_TO_ALL:
        return None
    if not is_admitted() and not (changes and request.form):
        return redirect(url_for(_SIGN_IN, next=None if changes else here()), 303)
    if changes and access.read_only:
        abort(403, "This collection can only be searched and read.")
    # Whoever knows the password needs no token.
    if not changes or ("password" in request.form and _try_password()):
        return None
    if not (is_admitted() and _same(request.form.get("token", ""), console().token)):
        return _ask_to_send_again()
    return None


@blueprint.after_app_request
def add_headers(response: Response) -> Response:
    for name, value in _HEADERS.items():
        response.headers.setdefault(name, value)
    return response


@blueprint.app_template_global()
def is_admitted() -> bool:
    return console().access.password is None or session.get("admitted") in console().sign_ins


@blueprint.route("/sign-in", methods=["GET", "POST"])
def sign_in() -> ResponseReturnValue:
    if request.method == "POST":
        _try_password()
    if is_admitted():
        return redirect(local_address(request.args.get("next")), 303)
    was_wrong = request.method == "POST"
    return render_template("sign_in.html", was_wrong=was_wrong), 403 if was_wrong else 200


def _sign_out() -> ResponseReturnValue:
    console().sign_ins.discard(session.pop("admitted", ""))
    return redirect(url_for(_SIGN_IN), 303)


@blueprint.record
def _offer_sign_out(state: BlueprintSetupState) -> None:
    if state.app.extensions["console"].access.password:
        state.add_url_rule("/sign-out", "sign_out", _sign_out, methods=["POST"])


def _ask_to_send_again() -> ResponseReturnValue:
    """After a restart, or once a sign-in has ended. What was typed goes into a new form."""
    form = request.form
    fields = [(name, value) for name, value in form.items(multi=True) if name not in ("token", "password")]
    typed = [name for name, value in fields if field_name(name) and value != form.get(f"was_{name}", "")]
    return render_template("send_again.html", fields=fields, typed=typed, was_wrong="password" in form), 403


def _try_password() -> bool:
    password = console().access.password
    if password is None or not _is_right(request.form.get("password", ""), password):
        return False
    session["admitted"] = key = secrets.token_urlsafe()
    console().sign_ins.add(key)
    return True


def _is_right(given: str, password: str) -> bool:
    """Takes one wrong guess a second from all clients together."""
    if not _guessing.acquire(blocking=False):
        abort(429, "A wrong password was given a moment ago. Wait a second, and try again.")
    try:
        if not (is_right := _same(given, password)):
            time.sleep(1)
        return is_right
    finally:
        _guessing.release()


def _comes_from_here() -> bool:
    """Browsers say where a request comes from. Other clients are left to the form's token."""
    if site := request.headers.get("Sec-Fetch-Site"):
        return site in ("same-origin", "none")
    try:
        return request.origin is None or urlsplit(request.origin).netloc == request.headers["Host"]
    except ValueError:
        return False


def _same(given: str, secret: str) -> bool:
    return hmac.compare_digest(given.encode(errors="replace"), secret.encode(errors="replace"))
