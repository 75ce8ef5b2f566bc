"""aiohttp's errors, as reasons that a person can act on."""

import ssl
from collections.abc import Iterator
from contextlib import contextmanager

import aiohttp

from harvester.crawling.http.addresses import PrivateAddressError
from harvester.crawling.http.failures import ConnectionFailed, CutOff, NoConnection, PrivateAddress
from harvester.items import Failed, Verdict

# OpenSSL's codes for a certificate whose issuer is nowhere to be found.
_UNKNOWN_ISSUER = (2, 20, 21)


@contextmanager
def as_verdicts() -> Iterator[None]:
    try:
        yield
    except (aiohttp.ClientError, TimeoutError, ValueError) as error:
        raise _verdict(error) from None


def _verdict(error: Exception) -> Verdict:
    cause = getattr(error, "certificate_error", None) or getattr(error, "os_error", None)
    if isinstance(cause, PrivateAddressError):
        return PrivateAddress()
    if isinstance(cause, ssl.SSLCertVerificationError):
        return Failed(f"The site's certificate is not trusted ({cause.verify_message}). {_remedy(cause)}")
    if isinstance(cause, ssl.SSLError):
        return ConnectionFailed(f"No secure connection could be agreed on ({cause.reason}).")
    if isinstance(error, TimeoutError):
        return ConnectionFailed("The server did not answer in time (DOWNLOAD_TIMEOUT).")
    if isinstance(error, aiohttp.ClientConnectorDNSError):
        return ConnectionFailed("The host's name could not be resolved.")
    if isinstance(error, aiohttp.ClientConnectorError):
        return NoConnection(f"No connection could be made ({type(cause).__name__}).")
    if isinstance(error, aiohttp.ClientPayloadError):
        return CutOff()
    if isinstance(error, aiohttp.ClientHttpProxyError):
        return ConnectionFailed(f"The proxy answered {error.status}.")
    if isinstance(error, aiohttp.ClientResponseError):
        return Failed("The server's answer is not valid HTTP.")
    if isinstance(error, ValueError):
        return Failed("The address is not valid.")
    return ConnectionFailed(f"The connection failed ({type(error).__name__}).")


def _remedy(error: ssl.SSLCertVerificationError) -> str:
    if error.verify_code in _UNKNOWN_ISSUER:
        return (
            "Most likely the site omits an intermediate certificate, which browsers fetch for themselves; "
            "or its authority is a private one. Tell the site's keepers, or add the issuer's certificate "
            "to a copy of your system's bundle, and name that file in the variable SSL_CERT_FILE."
        )
    return "For a private authority, name its file in the variable SSL_CERT_FILE."
