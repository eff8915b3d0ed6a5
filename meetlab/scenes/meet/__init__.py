"""The picture of MeetExplorer."""
