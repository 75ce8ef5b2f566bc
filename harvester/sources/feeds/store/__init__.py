"""The tables of feeds: the list, its polls and its entries."""
