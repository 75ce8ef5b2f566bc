"""What sites say in place of a document, in English and the commonest other languages.

A headline must be matched whole. A sentence is one that speaks to the visitor, and may stand anywhere.
"""

import re
from typing import NamedTuple


class Phrases(NamedTuple):
    headline: re.Pattern[str]
    # A headline that a poem or a column might have too.
    vague_headline: re.Pattern[str]
    sentence: re.Pattern[str]


def _any(*patterns: str) -> re.Pattern[str]:
    """`~` stands for a few words within one sentence."""
    return re.compile("|".join(patterns).replace("~", r"\b[^.!?\n]{0,60}?\b"), re.M | re.S)


_THING = r"(web ?page|page|file|document|article|resource|content|url|item|record|story|post|link)"
_IS_MISSING = (
    r"((was|is|could|can|does|has) ?(not|n't|'t) (be |been |seem to )?(found|located|exists?|available)"
    r"|not found|no longer (exists|available)|(has|have) been (removed|deleted)|(is )?unavailable|is missing)"
)
_SIGN_IN = r"(sign(ed)?[ -]?in|log(ged)?[ -]?(in|on)|subscribe|register|create an? (free )?account)"

ABSENT = Phrases(
    _any(
        r"404|410",
        rf"(the |this |that )?(requested )?{_THING} {_IS_MISSING}",
        rf"(we )?(can't|cannot|couldn't|could not) find (that|this|the|your) {_THING}",
        rf"no such {_THING}|object not found",
        r"(seite|datei|dokument) (wurde )?nicht gefunden|page (introuvable|non trouv.e|inexistante)",
        r"p.gina (no encontrada|n.o encontrada|non trovata|niet gevonden)|страница не найдена",
        r"nie znaleziono strony|sidan (kunde inte hittas|hittades inte)|ページが見つかりません|页面不存在",
    ),
    _any(r"not found|nothing found|nothing here|gone|nicht gefunden"),
    _any(
        rf"{_THING} (that |which )?you('re|'ve| are| were| have)? "
        rf"(request|ask|look|try|tried|search|want|follow)\w*~{_IS_MISSING}",
        rf"\bthe requested {_THING} (\S+ )?{_IS_MISSING}",
        rf"(^|[.!,] |\bbut )(this|that) {_THING} {_IS_MISSING}(?! (in|online|for|as|to)\b)",
        rf"\bwe('re| are| were)? (can't|cannot|couldn't|could not|unable to)~(find|locate)~{_THING}",
        r"\bwe (can't|cannot|couldn't)~find what you|nothing was found at this location",
        r"(angeforderte|gesuchte|gewünschte|aufgerufene|diese) seite~(nicht gefunden|existiert~nicht)",
        r"page (que vous|demandée)~(n'existe|introuvable)|p.gina (que|solicitada)~(no|n.o) (existe|se|foi)",
    ),
)

ERROR = Phrases(
    _any(
        r"40[08]|429|50[0-4]|internal server error|bad gateway|gateway time-?out",
        r"(server|runtime|database|application|system|fatal|unexpected) error( in '.*' application)?",
        r"(service|site|website|server) (is )?(temporarily |currently )?(unavailable|offline|too busy)",
        r"(an (unexpected )?)?error (has )?occurred|error establishing a database connection",
        r"(site |website |we're |we are )?(is )?(temporarily )?(down for|under|undergoing) maintenance",
        r"too many requests|rate limit exceeded|bad request|account (has been )?suspended",
        r"wartungsarbeiten|ein fehler ist aufgetreten|une erreur est survenue|site en maintenance",
    ),
    _any(
        r"error|error page|fehler|erreur|something went wrong|(scheduled )?maintenance( mode)?",
        r"temporarily (unavailable|offline)|we'll be (right )?back( soon)?",
    ),
    _any(
        r"(error|problem|wrong|unavailable|maintenance)\b.{0,120}please (try again|check back|come back)",
        r"(error|problem)~processing your request|server encountered an? \w+ error",
        r"\b(this|our) (site|website|service) is (currently|temporarily) (unavailable|down|offline|under)",
        r"too many requests|this url has been excluded|unavailable for scheduled maintenance",
        r"there has been a critical error on (this|your) website",
    ),
)

CHALLENGE = Phrases(
    _any(
        r"403|checking your browser( before .*)?|(human|bot|robot|browser) (verification|check)|captcha",
        r"are you (a )?(robot|human|bot)",
        r"(please )?(verify|verifying|confirm) (that )?you('re| are) (a )?human",
        r"making sure you're not a bot|pardon our interruption|request (rejected|blocked|unsuccessful)",
        r"(you have|you've) been blocked|access to this page has been denied|ddos-guard|client challenge",
    ),
    _any(
        r"just a moment|one moment,? please|please wait|attention required|one more step|security check",
        r"access denied|forbidden|zugriff verweigert|accès refusé|acceso denegado",
    ),
    _any(
        r"(checking|verifying|check|verify) your browser\b(?! settings)",
        r"checking if the site connection is secure",
        r"(verify|verifying|confirm|prove|make sure|making sure|know) (that )?you('re| are) "
        r"(not )?(a )?(human|robot|bot)\b",
        r"(unusual|automated|suspicious) (traffic|activity|requests) from your|think you were a bot",
        r"\byour (request|ip|ip address|access)~(blocked|rejected|denied|flagged|being verified)",
        r"requested url was rejected|you (don't|do not) have permission to (access|view)",
        r"enable javascript and cookies to continue|complete the (security check|captcha)",
    ),
)

PAY_WALL = _any(
    rf"\b{_SIGN_IN}~to ((continue|keep) reading|read (on|this)\b)",
    rf"\b{_SIGN_IN}~to (read|view|see|access) the (full|rest|whole)",
    rf"\bto (continue|keep) reading~{_SIGN_IN}",
    rf"\bthis {_THING} is~(for|to) (our |paid |paying |registered )*(subscribers|members|users)\b",
    r"you('ve| have) (reached|read|used)~(free articles|article limit)",
    r"um weiterzulesen|réservé aux abonnés|para (seguir|continuar) leyendo",
)

WALL = Phrases(
    _any(
        rf"(please )?({_SIGN_IN}|authentication|subscription) (is )?required",
        rf"(please )?(user |member )?{_SIGN_IN}( to (continue|read|view|your account)( \w+){{0,3}})?",
        r"cookies? (are |is )?(turned )?(off|absent|disabled|required|blocked|not (enabled|supported))",
        r"(please )?enable cookies|(your )?session (has )?(expired|timed out)|subscribers only",
        r"401|anmelden|anmeldung erforderlich|se connecter|iniciar sesión",
    ),
    _any(
        r"before you (continue|go on)( to .*)?|we value your privacy|cookie consent|members only|unauthorized"
    ),
    _any(
        PAY_WALL.pattern,
        rf"\b{_SIGN_IN}~to (continue(?! (in|with|as)\b)|(view|see|access|download) (this|it\b|the {_THING}))",
        r"cookies (are|seem to be|appear to be)~(off|disabled|blocked|not enabled)|cookies must be enabled",
        r"(enable|allow|turn on) cookies|your browser~not~cookies|(site|website) requires~cookies",
        r"cookies\b.{0,200}\b(accept|agree|consent)~to (continue|read on|proceed)",
        r"\b(accept|agree to)~cookies~to (continue|read|proceed|view|access)",
        r"melden sie sich an, um",
    ),
)

NEEDS_SCRIPTS = _any(
    r"(enable|turn on|activate|requires?|needs?|without) javascript|javascript~(required|abled)"
)
# Of firewalls' challenges. The scripts that the same firewalls add to ordinary pages are not among them.
CHALLENGE_CODE = _any(
    r"_cf_chl_opt|/orchestrate/chl_|captcha-delivery\.com|px-captcha|gokuProps|bm-verify|sgcaptcha",
    r"_Incapsula_Resource\?(CWUDNSAI|SWUDNSAI)|/anubis/static/js/main",
)
# The address of a page that is meant to be a login form or the like.
OWN_ADDRESS_OF_A_WALL = re.compile(
    r"(?<![a-z])(log-?(in|on)|sign-?(in|up)|subscri|regist|account|cookie|consent|privacy|anmeld)[^/]*/?$",
    re.I,
)
