"""Messages and mailboxes."""

from extractors.types import mimes
from extractors.types.registry import PLAIN_TEXT, Format

FORMATS = [
    # Outlook's winmail.dat. Its extension says nothing.
    Format(
        "application/vnd.ms-tnef", reader="extractors.formats.mail.tnef", aliases=("application/ms-tnef",)
    ),
    # libmagic takes Outlook's mailboxes for its messages.
    Format(
        "application/vnd.ms-outlook-pst",
        ("pst", "ost"),
        also_fits=(mimes.MSG,),
        recognize=lambda head: head.startswith(b"!BDN") and head[8:10] in (b"SM", b"SO"),
    ),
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
