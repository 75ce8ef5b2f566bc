"""The tables of cases: what splitting found, and the cases as they stand."""
