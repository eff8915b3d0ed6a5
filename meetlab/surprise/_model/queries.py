"""Reading a query in any of its forms, and locating it among the fitted objects."""

from collections.abc import Hashable, Iterable, Iterator, Sequence, Set
from typing import Any

import numpy as np
from scipy.sparse import csr_array, issparse, vstack
from sklearn.preprocessing import normalize

from meetlab.common.arrays import places
from meetlab.common.names import Name, as_names, listing, unknown_name
from meetlab.errors import InputError

from ..collection import Collection
from ..feature_space import as_vectors
from ..location import Location
from .fitted import Fitted
from .titles import either

_SEVERAL = "for several, write [search.search(query) for query in queries]"


def locate_query(
    fitted: Fitted, query: Any, text: str | None, labels: Iterable[Name] | None, about: str | None
) -> Location:
    """Carry out `SurpriseSearch.locate`."""
    if (query is None) == (text is None):
        raise TypeError("give one query: a name, a text or a vector, or else text=")
    if isinstance(query, Location):
        if query.names != fitted.names or query.vector.shape[1] != len(fitted.attributes):
            raise InputError("this location comes from another search; locate the query again")
        # Keep only the query and compute its distances again, since a refit may have changed them.
        title, row, vector, note = query.query, query.row, query.vector, query.note
        known = query.known
    elif _is_several(fitted, query):
        raise InputError("give one query at a time", _SEVERAL)
    else:
        title, row, vector, note = _read(fitted, query, text)
        known = () if row is None else fitted.labels[row]
    if labels is not None:
        known = tuple(dict.fromkeys(as_names(labels, "labels")))
        for label in known:
            if label not in fitted.contrast.holders:
                raise unknown_name(label, fitted.contrast.holders, "label")

    steering = query.about if isinstance(query, Location) else ()
    if about is not None:
        words, remark = _known_words(fitted, about, "")
        note = f"{note} {remark}".strip()
        vector, steering = normalize(vector + words), tuple(words.indices.tolist())

    distances = fitted.features.distances(vector)
    sharing = fitted.sharing(vector.indices, row)
    predicted = fitted.vote(distances, sharing)
    related = fitted.sharing(list(steering), row) if steering else sharing
    # Every object has a value for a measurement, so a related one must share a trait, such as "high
    # age".
    if fitted.traits.is_measured.any():
        related &= fitted.traits.table @ fitted.traits.of(vector).toarray()[0] > 0
    point = fitted.space.project(vector)
    return Location(
        query=title,
        row=row,
        vector=vector,
        known=known,
        predicted=predicted,
        place=float(point[0, 0]),
        names=fitted.names,
        labels=fitted.labels,
        distances=distances,
        places=fitted.space.coordinates[:, 0],
        label_distances=fitted.space.distances(point)[0],
        differs=fitted.contrast.differing(known or predicted),
        note=note,
        about=steering,
        related=related,
    )


def query_vectors(fitted: Fitted, queries: Any) -> csr_array:
    """Return one row a query, from a table, one vector, names and texts, or a Collection."""
    if isinstance(queries, Collection):
        return text_vectors(fitted, queries.texts)
    if hasattr(queries, "__array__") and not hasattr(queries, "iloc"):
        queries = np.asarray(queries)
    if isinstance(queries, str):
        queries = [queries]
    if _is_flat(queries) and len(queries) and all(isinstance(item, str) for item in queries):
        return _titles_and_texts(fitted, list(queries))
    return _table(fitted, queries)


def _is_several(fitted: Fitted, query: Any) -> bool:
    """Say whether a query is a collection of names or of texts."""
    if isinstance(query, Hashable) and query in fitted.titles.rows:
        return False
    if isinstance(query, Collection | Iterator | Set):
        return True
    return _is_flat(query) and any(isinstance(part, str) for part in query)


def _read(fitted: Fitted, query: Any, text: str | None) -> tuple[str, int | None, csr_array, str]:
    """Return a query's title, its row if it is an object, its vector, and a remark."""
    if text is not None:
        return text, None, *_known_words(fitted, text, "")
    is_vector = not isinstance(query, Hashable) or issparse(query)
    if is_vector or (isinstance(query, tuple) and query not in fitted.titles.rows):
        vector = _table(fitted, query)
        if vector.shape[0] != 1:
            raise InputError(f"give one query at a time, not {vector.shape[0]:,} rows", _SEVERAL)
        return "a vector", None, vector, ""
    row = fitted.titles.find(query, fitted.vocabulary)
    if row is not None:
        return str(fitted.names[row]), row, fitted.X[[row]], ""
    similar = fitted.titles.containing(query)
    hint = f"For the title, ask for {either(similar)}." if similar else ""
    vector, remark = _known_words(fitted, query, hint)
    return query, None, vector, f"Read as free text. {hint} {remark}".strip() if hint else remark


def _titles_and_texts(fitted: Fitted, queries: list[str]) -> csr_array:
    """Return the vectors that `_read` would, in one batch."""
    rows = [fitted.titles.find(query, fitted.vocabulary) for query in queries]
    texts = [query for query, row in zip(queries, rows, strict=True) if row is None]
    vectors = fitted.X[[row for row in rows if row is not None]]
    if not texts:
        return vectors
    free = text_vectors(fitted, texts)
    for wordless in np.flatnonzero(np.diff(free.indptr) == 0):
        # _read raises the error for a text with no known word.
        _read(fitted, texts[wordless], None)
    titles_first = np.argsort([row is None for row in rows], kind="stable")
    return csr_array(vstack([vectors, free]))[places(titles_first)]


def text_vectors(fitted: Fitted, texts: Sequence[str]) -> csr_array:
    """Return a row for each free text. It is zero if no word is known."""
    for text in texts:
        if not isinstance(text, str):
            raise TypeError(f"text must be a string, not {type(text).__name__}")
    if fitted.vocabulary is None:
        raise InputError("free text needs a search made by SurpriseSearch.from_collection")
    return fitted.vocabulary.vectors(texts)


def _known_words(fitted: Fitted, text: str, hint: str) -> tuple[csr_array, str]:
    """Return a text's vector, and a remark that names any words which play no part in it."""
    vector = text_vectors(fitted, [text])
    if not vector.nnz:
        commonest = np.argsort(-np.diff(fitted.features.by_column.indptr), kind="stable")[:3]
        raise InputError(
            f"no known word in {text[:80]!r}: names, very common words and words that only "
            "one text uses do not count. Describe the story in words such as "
            f"{listing(fitted.attributes[j] for j in commonest)}. {hint}".strip()
        )
    ignored = fitted.vocabulary.ignored(text, vector) if fitted.vocabulary else []
    remark = f"Ignored, as names or as too rare or common: {listing(ignored, 6)}."
    return vector, remark if ignored else ""


def _table(fitted: Fitted, table: Any) -> csr_array:
    # A labelled row or table is matched by name, so that reordered columns are not misread.
    if hasattr(table, "iloc"):
        table = table.to_frame().T if table.ndim == 1 else table
        if set(table.columns) == set(fitted.attributes):
            table = table[list(fitted.attributes)]
        elif any(isinstance(c, str) for c in table.columns) and fitted.attributes != tuple(
            range(len(fitted.attributes))
        ):
            raise InputError(f"the query's columns must be {listing(fitted.attributes)}")
    elif issparse(table):
        table = table.reshape(1, -1) if table.ndim == 1 else table
    elif _is_flat(table):
        table = [table]
    vectors = as_vectors(table, "the query")
    if vectors.shape[1] != len(fitted.attributes):
        raise InputError(
            f"X has {vectors.shape[1]} features, but SurpriseSearch is expecting "
            f"{len(fitted.attributes)} features as input"
        )
    return vectors


def _is_flat(values: Any) -> bool:
    # np.ndim would fail on a list whose rows differ in length.
    if isinstance(values, list | tuple):
        return not values or np.isscalar(values[0])
    return not issparse(values) and np.ndim(values) == 1
