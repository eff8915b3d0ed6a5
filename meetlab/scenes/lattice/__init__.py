"""The Hasse diagram."""
