"""The parameters of a search, and fitting it."""

from collections.abc import Iterable, Mapping
from typing import Any, Self

import numpy as np
from sklearn.exceptions import NotFittedError

from meetlab.common.names import Name, axis_names
from meetlab.errors import InputError, as_count, as_number, check_choice

from ..collection import Collection
from ..feature_space import FeatureSpace, as_vectors
from ..label_space import ChanceSpace, embed, regress, weighted
from .fitted import Fitted
from .given_labels import LabelForm, read_labels
from .vocabulary import Splitter, Vocabulary


class Fitting:
    """Holds the parameters that `SurpriseSearch` describes, and what `fit` has learned."""

    names_: tuple[Name, ...]
    labels_: tuple[tuple[Name, ...], ...]
    embedding_: Any
    collection_: Collection | None
    _fitted: Fitted
    _label_form = LabelForm()

    def __init__(
        self,
        embedding: str = "crossings",
        n_components: int = 1,
        metric: Any = "cosine",
        *,
        recipe: str = "robust",
        alpha: float = 1.0,
        label_weights: str | Mapping[Name, float] | None = None,
        reduce_to: int | None = None,
        metric_params: dict[str, Any] | None = None,
        words: Splitter | None = None,
    ) -> None:
        self.embedding = embedding
        self.n_components = n_components
        self.metric = metric
        self.recipe = recipe
        self.alpha = alpha
        self.label_weights = label_weights
        self.reduce_to = reduce_to
        self.metric_params = metric_params
        self.words = words

    @classmethod
    def from_collection(cls, collection: Collection, **parameters: Any) -> Self:
        """Return a search with the given parameters, fitted on a collection's texts."""
        if not isinstance(collection, Collection):
            raise TypeError(
                f"expected a Collection, not {type(collection).__name__}; "
                "read_collection makes one from a file or a DataFrame"
            )
        return cls(**parameters).fit(collection)

    def fit(
        self,
        X: Any,
        y: Any = None,
        names: Iterable[Name] | None = None,
        attributes: Iterable[Name] | None = None,
    ) -> Self:
        """Place the objects in label space, and learn to place queries there.

        If this fails or is interrupted, an earlier fit stays as it was.

        Parameters
        ----------
        X : array, sparse matrix or DataFrame, one row an object; or a Collection alone
        y
            The labels. For each row, its one label, a list of them or ``{label: weight}``; or a
            0/1 table, one column a label; or a `LabelGraph` or dict, which is matched to the rows
            by name. A Series or DataFrame whose index names the rows is matched by it.
        names, attributes : optional
            Names for the rows and the columns. By default a DataFrame's own, or else numbers.
        """
        as_count(self.n_components, "n_components", 1)
        if self.reduce_to is not None:
            as_count(self.reduce_to, "reduce_to", 1)
        check_choice(self.recipe, "recipe", ["robust", "paper"])
        if not 0 < as_number(self.alpha, "alpha") < np.inf:
            raise InputError(f"must be a positive number, not {self.alpha!r}", argument="alpha")
        collection = vocabulary = None
        if isinstance(X, Collection):
            if not (y is None and names is None and attributes is None):
                raise TypeError("a Collection has its own labels and names; give it alone")
            if not len(X):
                raise InputError("the collection is empty; give at least 2 objects with labels")
            collection = X
            vocabulary, X = Vocabulary.learn(collection.texts, self.words)
            y, names, attributes = collection.label_graph(), collection.names, vocabulary.words
        elif y is None:
            raise InputError(
                "a table of features requires y to be passed, but the target y is None",
                "give each row's labels",
                "give a Collection",
            )
        vectors = X if collection else as_vectors(X, "X")
        n_objects, n_features = vectors.shape
        attributes = getattr(X, "columns", range(n_features)) if attributes is None else attributes
        attributes = axis_names(attributes, n_features, "attributes", "column")
        graph, form = read_labels(y, X, n_objects, names)

        robust = self.recipe == "robust"
        edges = weighted(graph, self.label_weights)
        coordinates = embed(edges, self.embedding, self.n_components, robust)
        space = regress(vectors, coordinates, self.alpha if robust else None)
        space = ChanceSpace(**vars(space)) if self.embedding == "labels" else space
        features = FeatureSpace(vectors, self.metric, self.metric_params or {}, self.reduce_to)
        own = collection.labels if collection else tuple(map(graph.labels_of, graph.objects))
        years, texts = (collection.years, collection.texts) if collection else ((), ())
        fitted = Fitted(
            graph.objects, attributes, own, features, space, vocabulary, years, texts, self.alpha
        )
        # All attributes are set in one call, so that an interrupt cannot mix the old fit with the
        # new.
        vars(self).update(
            _fitted=fitted,
            _label_form=form,
            X_=vectors,
            names_=graph.objects,
            attributes_=attributes,
            labels_=own,
            embedding_=space.coordinates,
            coef_=space.coef.T,
            intercept_=space.intercept,
            n_features_in_=len(attributes),
            collection_=collection,
        )
        return self

    def _state(self) -> Fitted:
        if "_fitted" not in vars(self):
            raise NotFittedError("call fit first, or use SurpriseSearch.from_collection")
        return self._fitted
