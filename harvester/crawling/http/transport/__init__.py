"""What lies between the handler and the wire: connections, heads, compression and slow bodies."""
