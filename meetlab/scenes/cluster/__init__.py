"""The picture of ClusterExplorer."""
