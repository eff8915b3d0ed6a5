"""The picture of SurpriseExplorer."""
