"""Cases of the U.S. Reports as a collection: editions, corrections, and the files that show them."""
