"""From rows of cells to names, lists, pairs and marks."""
