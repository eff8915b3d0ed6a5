"""What a search learns when it is fitted, and how it reads a query."""
