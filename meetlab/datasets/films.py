"""A small bundled collection of films, so that the lessons run offline."""

import csv
from importlib.resources import files

from meetlab.surprise import Collection

__all__ = ["load_films"]


def load_films() -> Collection:
    """Return 164 well-known films, each with a year, genres and a short synopsis.

    The synopses are model-written, from memory and in deliberately plain words, and the genres
    are model-labelled. They give away endings. Use them to learn the method, and `fetch_films`
    to measure it.

    Examples
    --------
    >>> films = load_films()
    >>> films
    <Collection of 164 objects, 21 labels: Toy Story, Toy Story 3, Titanic, … 161 more>
    >>> films.labels[films.names.index("King Kong (1933)")]
    ('Adventure', 'Fantasy', 'Horror')
    """
    with (files(__package__) / "films.csv").open(encoding="utf-8") as table:
        rows = list(csv.DictReader(table))
    return Collection(
        names=[row["title"] for row in rows],
        texts=[row["plot"] for row in rows],
        labels=[row["genres"].split("|") for row in rows],
        years=[int(row["year"]) for row in rows],
    )
