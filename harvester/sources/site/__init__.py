"""Any site, given only its addresses."""
