"""The ways in which a request fails. A reason names no address, so that like failures group together."""

import asyncio
from http.client import responses

from scrapy.exceptions import IgnoreRequest
from scrapy.http import Response
from scrapy.spidermiddlewares.httperror import HttpError

from harvester.items import Failed, Skipped, Verdict


class ConnectionFailed(Failed):
    """No answer, or only part of one. Worth another try."""


class NoConnection(ConnectionFailed):
    """The host would not take the call."""


class CutOff(ConnectionFailed):
    def __init__(self) -> None:
        super().__init__("The download was cut off.")


class PrivateAddress(Skipped):
    def __init__(self) -> None:
        super().__init__("A public site pointed to a private address, which is never followed.")


class UnwantedStatus(Failed):
    def __init__(self, response: Response) -> None:
        super().__init__(
            f"The server answered {response.status} {responses.get(response.status, '')}".strip() + "."
        )
        self.response = response
        self.is_absent = response.status in (404, 410)


class ErrorPage(Failed):
    is_absent = True

    def __init__(self) -> None:
        super().__init__("The site redirected to its error page, so it has no such file.")


class ForbiddenByRobots(Skipped, IgnoreRequest):
    def __init__(self) -> None:
        super().__init__("The site's robots.txt forbids it.")


class HeldBackError(Exception):
    """The request was not sent. It is to be made again once `released` is set."""

    def __init__(self, released: asyncio.Event) -> None:
        self.released = released


def may_pass(status: int) -> bool:
    """Whether a later request may get a better answer."""
    return status >= 500 or status in (408, 429)


def reason_for(error: BaseException | None) -> str:
    if isinstance(error, HttpError):
        return str(UnwantedStatus(error.response))
    if isinstance(error, Verdict):
        return str(error)
    if isinstance(error, IgnoreRequest):
        return f"The request was given up: {error}."
    return f"{type(error).__name__}: {error}"
