"""The default ordering method, which combines several techniques."""
