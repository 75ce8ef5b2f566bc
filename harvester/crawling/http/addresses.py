"""The rule that a public host's content or redirect never leads to a private address."""

import ipaddress
import socket
from contextlib import suppress
from typing import Any
from urllib.parse import urlsplit, urlunsplit

_NAT64 = ipaddress.IPv6Network("64:ff9b::/96")


class PrivateAddressError(OSError):
    pass


def is_public(host: str) -> bool:
    """A name counts as public until it is resolved, unless it can only be this machine's."""
    with suppress(OSError, ValueError):
        # The resolver also takes forms such as 0x7f.1 and 2130706433.
        host = socket.inet_ntoa(socket.inet_aton(host))
    try:
        address = ipaddress.ip_address(host)
    except ValueError:
        return host.lower().rstrip(".").rpartition(".")[2] != "localhost"
    if isinstance(address, ipaddress.IPv6Address):
        translated = ipaddress.IPv4Address(address.packed[-4:]) if address in _NAT64 else None
        address = address.ipv4_mapped or address.sixtofour or translated or address
    return address.is_global and not address.is_multicast


def public_socket(resolved: tuple[Any, ...]) -> socket.socket:
    """Judges the very address that is about to be connected to, so that no DNS trick gets round it."""
    family, kind, protocol, _, address = resolved
    if not is_public(address[0]):
        raise PrivateAddressError
    return socket.socket(family, kind, protocol)


def without_credentials(url: str) -> str:
    """A user name and password must not reach the catalog, a log or an export."""
    with suppress(ValueError):
        if "@" in url and "@" in (parts := urlsplit(url)).netloc:
            return urlunsplit(parts._replace(netloc=parts.netloc.rpartition("@")[2]))
    return url
