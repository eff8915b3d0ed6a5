"""All concepts and covers at once, on packed bit sets."""
