"""The problems of each lesson."""

from importlib import import_module

from .declaring import ENTRIES, LESSONS

__all__ = ["ENTRIES", "LESSONS"]

for module in LESSONS:
    import_module(f".{module}", __name__)
