"""A small bundled collection of films, so that the lessons run offline."""

import csv
from importlib.resources import files

from meetlab.surprise import Collection

__all__ = ["load_film_themes", "load_films"]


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
    rows = _rows("films.csv")
    return Collection(
        names=[row["title"] for row in rows],
        texts=[row["plot"] for row in rows],
        labels=[row["genres"].split("|") for row in rows],
        years=[int(row["year"]) for row in rows],
    )


def load_film_themes() -> dict[str, set[str]]:
    """Return two or three themes for each of `load_films`, by which to judge a search.

    They are model-labelled. The synopses are model-written too, so they agree with the themes
    more than real plots would with people's tags.

    >>> sorted(load_film_themes()["Jaws"])
    ['at sea', 'monster', 'small town']
    """
    return {row["name"]: set(row["themes"].split("|")) for row in _rows("film_themes.csv")}


def _rows(name: str) -> list[dict[str, str]]:
    with (files(__package__) / name).open(encoding="utf-8") as table:
        return list(csv.DictReader(table))
