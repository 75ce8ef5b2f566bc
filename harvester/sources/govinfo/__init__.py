"""What Harvester knows about govinfo: its addresses, its listings and its packages."""
