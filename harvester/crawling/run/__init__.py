"""One crawl, from its start-up checks to its exit status."""
