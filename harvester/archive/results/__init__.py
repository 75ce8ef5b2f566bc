"""What a search gives. All but `hit` need numpy, so import them late."""
