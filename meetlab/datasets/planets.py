"""A small context of facts about the solar system."""

from meetlab.fca import Context

__all__ = ["load_planets"]


def load_planets() -> Context:
    """Return the eight planets, in order from the Sun, with seven attributes.

    The table is model-written. A planet is *rocky* if it has a solid surface, a *giant* if it is
    far larger than Earth, and *icy* if it is an ice giant. It has a *moon* or *rings* if it has
    any at all, *air* if its atmosphere is more than a trace, and it is *bright* if it is easily
    seen in the sky without a telescope (which Earth itself is not).

    Examples
    --------
    >>> planets = load_planets()
    >>> len(planets.objects), len(planets.attributes)
    (8, 7)
    """
    return Context(
        {
            "Mercury": ["rocky", "bright"],
            "Venus": ["rocky", "bright", "air"],
            "Earth": ["rocky", "air", "moon"],
            "Mars": ["rocky", "bright", "air", "moon"],
            "Jupiter": ["giant", "bright", "air", "moon", "rings"],
            "Saturn": ["giant", "bright", "air", "moon", "rings"],
            "Uranus": ["giant", "icy", "air", "moon", "rings"],
            "Neptune": ["giant", "icy", "air", "moon", "rings"],
        }
    )
