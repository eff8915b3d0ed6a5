"""Kernels under limits, and the code that runs inside them."""
