"""Placing the nodes of a Hasse diagram."""
