"""Comparing values that hold floats, whose last digits differ from one processor to the next."""

from dataclasses import fields, is_dataclass

import numpy as np
import pytest


def close(first, second):
    """Say whether two values are equal, apart from rounding in the floats inside them."""
    if isinstance(first, float | np.ndarray):
        return first == pytest.approx(second, rel=1e-5, abs=1e-6, nan_ok=True)
    if isinstance(first, list | tuple) and isinstance(second, list | tuple):
        return len(first) == len(second) and all(map(close, first, second))
    if first == second:
        return True
    if is_dataclass(first) and type(first) is type(second):
        compared = [field.name for field in fields(first) if field.compare]
        return all(close(getattr(first, name), getattr(second, name)) for name in compared)
    return False
