"""The metadata of govinfo's packages."""

HELP = {"--where": "A committee's paper has, say, `congress=118`."}
HEADING_KEYS = ("sudoc", "granule", "witnesses")
PUBLIC_KEYS = (
    *("congress", "session", "chamber", "committee", "committee_names", "committee_ids", "subcommittees"),
    *("dates_held", "members", "bills"),
)
# A list of addresses hands packages over to this source, with its columns.
LISTED_BY_SHEETS = ("gpo",)
