"""Who may reach the console, and what they may do there."""

import ipaddress
import re
import socket
from dataclasses import dataclass, field

from harvester.archive.publishing import Publication
from harvester.errors import UsageError

_SHORTEST_PASSWORD = 8
_HOST_HEADER = re.compile(r"(?:\[([0-9a-f:.]+)\]|([\w.-]+?)\.?)(?::\d{1,5})?", re.ASCII)


@dataclass(frozen=True, slots=True, kw_only=True)
class Access:
    # The address to listen on, and further names by which people reach it, as through a proxy.
    host: str = "127.0.0.1"
    names: tuple[str, ...] = ()
    password: str | None = None
    read_only: bool = False
    # What a read-only console shows, and the name that heads its pages.
    publication: Publication = field(default_factory=Publication)
    title: str | None = None

    def __post_init__(self) -> None:
        if not self.read_only and self.publication != Publication():
            raise UsageError("The filters and --show choose what is published. Add --read-only.")
        for name in self.names:
            if _bare_name(name) is None:
                raise UsageError(f"{name!r} is no host name. Give one such as documents.example.org.")
        if self.password is not None and len(self.password) < _SHORTEST_PASSWORD:
            raise UsageError(f"HARVESTER_PASSWORD needs at least {_SHORTEST_PASSWORD} characters.")
        if self.is_shared and not (self.password or self.read_only):
            raise UsageError(
                "Other machines could reach this console and change the archive. Set a password in "
                "HARVESTER_PASSWORD, or add --read-only to offer search and reading alone."
            )

    @property
    def is_shared(self) -> bool:
        return bool(self.names) or not _is_loopback(self.host)

    @property
    def is_public(self) -> bool:
        return self.read_only and self.password is None

    def answers_to(self, host_header: str) -> bool:
        """A stranger's name may be pointed at this machine, to let a page of theirs read ours."""
        name = _bare_name(host_header)
        if name is None:
            return False
        if _is_loopback(name) or name in map(_bare_name, (self.host, *self.names)):
            return True
        return not _is_loopback(self.host) and (_is_address(name) or name == socket.gethostname().lower())


def _bare_name(host: str) -> str | None:
    match = _HOST_HEADER.fullmatch(host.lower())
    return match and (match[1] or match[2])


def _is_address(name: str) -> bool:
    try:
        ipaddress.ip_address(name)
    except ValueError:
        return False
    return True


def _is_loopback(name: str) -> bool:
    return name == "localhost" or (_is_address(name) and ipaddress.ip_address(name).is_loopback)
