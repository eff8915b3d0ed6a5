"""The pictures of CrossingExplorer."""
