"""The parts of the default ranking."""
