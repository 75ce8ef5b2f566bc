"""What the general commands say of speeches."""

HELP = {"--where": "A speech has a `speaker`."}
