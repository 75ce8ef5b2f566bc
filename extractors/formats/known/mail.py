"""Messages and mailboxes."""

from extractors.types import mimes
from extractors.types.registry import PLAIN_TEXT, Format

FORMATS = [
    Format(mimes.EML, ("eml", "mht", "mhtml"), reader="extractors.formats.mail.mime", family=PLAIN_TEXT),
    Format(mimes.MBOX, ("mbox",), reader="extractors.formats.mail.mime", family=PLAIN_TEXT),
    Format(
        mimes.MSG,
        ("msg",),
        reader="extractors.formats.mail.outlook",
        family="an Outlook message",
        ole_streams=("__properties_version1.0",),
    ),
]
