"""MEET of large families by sparse matrix products, tested equal to the definition."""
