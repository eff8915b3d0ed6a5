"""The picture of FCFindStepper."""
