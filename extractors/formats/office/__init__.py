"""What the readers of office documents share."""
