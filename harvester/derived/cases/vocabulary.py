"""What the general commands say of cases, and the metadata of the U.S. Reports."""

HELP = {
    "search": "A case of the U.S. Reports is found by its parties, citation (502 U.S. 12), docket (91-311) "
    "or date (1991-10-21).",
    "show": "The id of a case shows that case, with its text.",
    "review list": "Cases to proofread are flagged, and so are volumes that could not be split.",
    "review release": "A flagged case is taken as right, and a volume that could not be split is kept whole.",
    "review reject": "A flagged case is removed.",
    "--since": "A case has its own date.",
    "--until": "A case has its own date.",
    "--where": "A case has a `kind` and an `author`.",
}
PUBLIC_KEYS = ("case_name", "argued", "term", "docket", "dockets")
