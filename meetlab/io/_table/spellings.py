"""Names that look the same but differ in their bytes."""

from collections.abc import Iterable, Sequence
from unicodedata import normalize


def respellings(names: Iterable[str]) -> dict[str, str]:
    """Map each name to an earlier one from which only its bytes tell it apart.

    An accent may be a character of its own, and a space may be a no-break space.
    """
    first: dict[str, str] = {}
    return {
        name: spelling
        for name in dict.fromkeys(names)
        if (spelling := first.setdefault(normalize("NFC", name).replace("\xa0", " "), name)) != name
    }


def one_spelling(names: Sequence[str]) -> Sequence[str]:
    """Spell names that look the same as the first of them is spelled."""
    respelled = {} if "".join(names).isascii() else respellings(names)
    return [respelled.get(name, name) for name in names] if respelled else names
