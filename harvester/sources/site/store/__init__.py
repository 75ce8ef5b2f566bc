"""What the walks of sites keep in the catalog."""
