"""The way from a spider's listings into the ledger, and from there to the pipelines."""
