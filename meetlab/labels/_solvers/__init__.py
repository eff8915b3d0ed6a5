"""Eigenvectors and integer programs, on plain arrays."""
