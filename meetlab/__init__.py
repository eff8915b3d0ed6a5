"""MEET similarity, crossing minimization and formal concepts, step by step."""

import lazy_loader

from ._stored import find_moved_classes
from .common.collector import collector_paused

__version__ = "0.3.0"

# The names are listed in __init__.pyi and load on first use.
__getattr__, __dir__, __all__ = lazy_loader.attach_stub(__name__, __file__)
# Importing NumPy and SciPy makes many objects and no garbage, so collecting would only delay it.
__getattr__ = collector_paused()(__getattr__)

find_moved_classes()
