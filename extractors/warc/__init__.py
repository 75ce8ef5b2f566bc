"""Web archives: their records, and the page or file that each has captured."""
