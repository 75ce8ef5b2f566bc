"""How the hosts of one source want to be treated."""


class Politeness:
    # The least gap between two requests to a host, in seconds, unless the operator sets DOWNLOAD_DELAY.
    delay = 1.0
    # The first pause after an error, in seconds. It doubles with each further one.
    backoff = 1.0
    # The least pause, in seconds, after a 429 that names none.
    rate_limit_pause = 0.0
    # For how many seconds to wait for a host that has answered, and then takes no connections.
    outage_patience = 180.0
    # Whether a host may well refuse every document, and yet serve its listings.
    has_pay_walls = False

    def is_error_page(self, url: str) -> bool:
        """Whether a redirect to this address is the site's way of saying that it has no such file."""
        return False
