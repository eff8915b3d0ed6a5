"""The problems of each lesson."""
