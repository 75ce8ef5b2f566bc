"""The records that GPO publishes with each package."""
