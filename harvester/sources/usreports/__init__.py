"""The USREPORTS collection of govinfo, which has a file for each case."""
