"""The search itself, as a scikit-learn estimator."""

from collections.abc import Iterable, Mapping
from dataclasses import replace
from typing import Any, Self

import numpy as np
from numpy.typing import NDArray
from scipy.sparse import csr_array
from sklearn.base import BaseEstimator, TransformerMixin
from sklearn.exceptions import NotFittedError
from sklearn.utils import ClassifierTags, Tags

from meetlab.common.arrays import Floats
from meetlab.common.display import html_table
from meetlab.common.names import Name, as_sequence, plural
from meetlab.errors import InputError, as_count, as_number, check_choice
from meetlab.fca import Concepts

from ._model.fitted import Fitted
from ._model.given_labels import LabelForm, aligned, as_graph
from ._model.queries import locate_query, query_vectors, text_vectors
from ._model.vocabulary import Splitter, Vocabulary
from .answer import complete_answer
from .collection import Collection
from .feature_space import FeatureSpace, as_vectors, table_names
from .label_space import ChanceSpace, embed, regress, weighted
from .location import Location
from .ranking import ranked_search
from .results import SearchResult
from .strength import DIFFERENCE

__all__ = ["SurpriseSearch"]


class SurpriseSearch(TransformerMixin, BaseEstimator):
    """Find objects that are near a query in their features but far from it in their labels.

    A query is an object's name, a feature vector, a `Location`, or, for a search made from a
    collection, free text. A named object is left out of its own results.

    Parameters
    ----------
    embedding : {"crossings", "spectral", "labels"}
        Label space: ranks 1, 2, … on the line with few crossings, real spectral coordinates, or
        one coordinate for each label, where distance is the chance of sharing none.
    n_components : int
        The dimensions of label space. More than one needs "spectral".
    metric : str or callable
        The distance between features: any that `sklearn.metrics.pairwise_distances` takes.
    recipe : {"robust", "paper"}
        "robust" gives objects with identical labels their mean place, keeps rare labels from
        taking over spectral dimensions (each label's degree is raised by the mean, and objects are
        put on the unit sphere), and fits a ridge regression with an intercept. "paper" gives each
        its own place, takes the plain eigenvectors, and solves X w ≈ π as it stands.
    alpha : float
        The ridge penalty, in units of the features' total variance.
    label_weights : "idf" or dict, optional
        A factor for each label's edges. "idf" makes rare labels count for more.
    reduce_to : int, optional
        Measure feature distances in this many SVD dimensions. Concepts still use the features.
    metric_params : dict, optional
        Keywords for the metric.
    words : callable, optional
        Splits a collection's text into the words that count. The default suits English: it
        stems, and drops names and stop words. Japanese and German texts are read as nouns.

    Attributes
    ----------
    names_, attributes_, labels_ : tuples
        The objects, the features, and each object's labels.
    embedding_ : array, objects × dimensions
        Places in label space; NaN for an object without labels.
    coef_, intercept_ : arrays
        A query q lands at ``coef_ @ q + intercept_``.
    n_features_in_, feature_names_in_, classes_
        As in scikit-learn.
    X_ : sparse array, objects × features
    collection_ : Collection or None

    Examples
    --------
    >>> from meetlab.datasets import load_films
    >>> search = SurpriseSearch.from_collection(load_films())
    >>> result = search.search("Alien")
    >>> result.known, result[0].words[:2]
    (('Horror', 'Science Fiction'), ('ship', 'crew'))
    """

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
        self._check_parameters()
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
        vectors = as_vectors(X, "X")
        names, attributes = table_names(X, vectors.shape, names, attributes)
        y = aligned(y, X, names)
        graph = as_graph(y, vectors.shape[0], names)

        robust = self.recipe == "robust"
        edges = weighted(graph, self.label_weights)
        coordinates = embed(edges, self.embedding, self.n_components, robust)
        space = regress(vectors, coordinates, self.alpha if robust else None)
        space = ChanceSpace(**vars(space)) if self.embedding == "labels" else space
        features = FeatureSpace(vectors, self.metric, self.metric_params or {}, self.reduce_to)
        own = collection.labels if collection else tuple(map(graph.labels_of, graph.objects))
        years, texts = (collection.years, collection.texts) if collection else ((), ())
        # All attributes are set in one call, so that an interrupt cannot mix the old fit with the
        # new.
        self.__dict__.update(
            _fitted=Fitted(
                graph.objects,
                attributes,
                own,
                features,
                space,
                vocabulary,
                years,
                texts,
                self.alpha,
            ),
            _label_form=LabelForm.of(y, graph),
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

    @property
    def feature_names_in_(self) -> NDArray[np.object_]:
        """The features' names, if they are all strings."""
        if not all(isinstance(name, str) for name in self.attributes_):
            raise AttributeError("feature_names_in_ needs features that are named by strings")
        return np.array(self.attributes_, object)

    @property
    def classes_(self) -> NDArray[Any]:
        """The labels, in the order of a table's columns, or else sorted."""
        return np.array(self._label_form.columns or [*self._state().contrast.holders])

    def get_feature_names_out(self, input_features: Any = None) -> NDArray[np.object_]:
        """Return a name for each column of `transform`."""
        dimensions = range(self._state().space.coordinates.shape[1])
        return np.array([f"surprisesearch{n}" for n in dimensions], object)

    def vectorize(self, texts: Iterable[str]) -> csr_array:
        """Return the feature vectors of free texts, one a row; zero where no word is known."""
        return text_vectors(self._state(), as_sequence(texts, "texts"))

    def transform(self, X: Any) -> Floats:
        """Return the queries' points in label space, queries × dimensions.

        `X` is a table of vectors, one vector, a list of titles and texts, or a Collection.
        """
        fitted = self._state()
        return fitted.space.project(query_vectors(fitted, X))

    def label_distances(self, X: Any) -> Floats:
        """Return distances in label space, queries × objects; NaN to an unlabelled object."""
        return self._state().space.distances(np.asarray(self.transform(X)))

    def predict(self, X: Any, space: str = "regression") -> Any:
        """Return each query's likely labels.

        They take the form that `fit` was given: a 0/1 table, one label a query, or else a tuple
        for each query, likeliest first. By default a ridge regression gives each label a
        chance, and those of 0.35 or more join the likeliest.

        With ``space="labels"`` the query's neighbours in label space vote, as in the
        paper, and with "features" those in feature space, as in `search`.
        """
        index = X.index if hasattr(X, "columns") else None
        return self._label_form.written(self._predicted(X, space), index)

    def score(self, X: Any, y: Any = None) -> float:
        """Return the micro-averaged F1 of `predict`. The arguments are as for `fit`."""
        rows = self._predicted(X, "regression")
        if isinstance(X, Collection) and y is None:
            truth = X.label_graph()
        else:
            names, _ = table_names(X, (len(rows), self.n_features_in_))
            truth = as_graph(aligned(y, X), len(rows), names)
        rows = [row[:1] for row in rows] if self._label_form.kind == "one each" else rows
        pairs = zip(rows, truth.objects, strict=True)
        right = sum(len(set(row).intersection(truth.labels_of(name))) for row, name in pairs)
        return 2 * right / (sum(map(len, rows)) + truth.matrix.nnz)

    def locate(
        self,
        q: Any = None,
        *,
        text: str | None = None,
        labels: Iterable[Name] | None = None,
        about: str | None = None,
    ) -> Location:
        """Return the query's place and labels, and its distances to every object.

        Give `text` in place of `q` for free text that could pass for a title, and `labels` to
        state the query's known labels. The words of `about` weigh as much as the whole query.
        """
        return locate_query(self._state(), q, text, labels, about)

    def concepts(
        self,
        q: Any,
        delta_m: float,
        delta_l: float,
        *,
        relaxed: bool = False,
        min_extent: int = 1,
        min_intent: int = 0,
        limit: int | None = None,
    ) -> Concepts:
        """Return the paper's complete answer: every concept that holds a relevant, far object.

        An object is relevant within `delta_m` in feature space, and far beyond `delta_l` in label
        space. Concepts are those of the relevant objects' context or, if `relaxed`, of the whole
        context. The other parameters are those of `meetlab.concepts`.
        """
        sizes = min_extent, min_intent, limit
        return complete_answer(self._state(), self.locate(q), delta_m, delta_l, relaxed, *sizes)

    def search(
        self,
        q: Any = None,
        top: int = 10,
        delta_m: float | None = None,
        delta_l: float | None = None,
        objective: str = "telling",
        *,
        min_extent: int | None = None,
        min_intent: int | None = None,
        text: str | None = None,
        labels: Iterable[Name] | None = None,
        about: str | None = None,
        difference: float = DIFFERENCE,
        far_share: float | None = None,
        relaxed: bool = False,
        check_labels: bool = True,
    ) -> SearchResult:
        """Return the best concepts of the answer that `concepts` gives, as groups.

        A member is marked surprising if it is relevant and far, shares an attribute with the
        query, and has labels that clearly differ from the query's known or else predicted ones.

        Parameters
        ----------
        q, text, labels, about
            The query, as for `locate`.
        top : int
            The most groups to return.
        delta_m, delta_l : float, optional
            The thresholds of `concepts`. By default `delta_m` reaches the 50 nearest objects, and
            `delta_l` follows from `far_share`.
        objective : {"telling", "nearest", "max-min"}
            "telling" ranks the surprising objects by `strength`, and "nearest" by their feature
            distance alone; each comes in the group of those that share its words. "max-min" is
            the paper's top-N search: it ranks concepts by the least label distance in the extent,
            whether or not a member surprises, and equal ones by their weakest member's strength.
        min_extent, min_intent : int, optional
            The fewest members and shared words: 1 and 1, or for "max-min" 3 and 2.
        difference : float
            How much other labels count against a close text. 0 ranks by closeness alone.
        far_share : float, optional
            Without `delta_l`, the share of the collection that is far: 0.85, or for "max-min" 1.
        relaxed : bool
            Draw extents from the whole collection. Only a surprise must then be relevant.
        check_labels : bool
            False trusts label space alone, as the paper does, and never looks at the labels.
        """
        where = self.locate(q, text=text, labels=labels, about=about)
        return ranked_search(
            self._state(),
            where,
            top,
            delta_m,
            delta_l,
            objective,
            min_extent=min_extent,
            min_intent=min_intent,
            far_share=far_share,
            difference=difference,
            relaxed=relaxed,
            check_labels=check_labels,
        )

    def __setstate__(self, state: dict[str, Any]) -> None:
        fitted, collection = state.get("_fitted"), state.get("collection_")
        if fitted and "texts" not in vars(fitted):
            # A search pickled by 0.1.0 lacks `texts` and `alpha`, so they are filled in.
            texts = collection.texts if collection else ()
            state["_fitted"] = replace(fitted, texts=texts, alpha=state["alpha"])
        super().__setstate__(state)

    def __sklearn_tags__(self) -> Tags:
        tags = super().__sklearn_tags__()
        tags.input_tags.sparse = tags.target_tags.required = True
        # Cross-validation stratifies its folds only for a classifier.
        tags.estimator_type, tags.classifier_tags = "classifier", ClassifierTags(multi_label=True)
        return tags

    def _predicted(self, X: Any, space: str) -> list[tuple[Name, ...]]:
        check_choice(space, "space", ["regression", "labels", "features"])
        fitted = self._state()
        vectors = query_vectors(fitted, X)
        if space == "regression":
            return fitted.regressed(vectors)
        if space == "labels":
            points = fitted.space.project(vectors)
            return [fitted.vote(fitted.space.distances(point[None])[0]) for point in points]
        rows = (vectors[[i]] for i in range(vectors.shape[0]))
        # If no object shares a feature with a query, there are no voters, so regression decides.
        return [
            fitted.vote(fitted.features.distances(row), fitted.sharing(row.indices))
            or fitted.regressed(row)[0]
            for row in rows
        ]

    def _check_parameters(self) -> None:
        as_count(self.n_components, "n_components", 1)
        if self.reduce_to is not None:
            as_count(self.reduce_to, "reduce_to", 1)
        check_choice(self.recipe, "recipe", ["robust", "paper"])
        if not 0 < as_number(self.alpha, "alpha") < np.inf:
            raise InputError(f"must be a positive number, not {self.alpha!r}", argument="alpha")

    def _state(self) -> Fitted:
        if "_fitted" not in vars(self):
            raise NotFittedError("call fit first, or use SurpriseSearch.from_collection")
        return self._fitted

    # scikit-learn's own display holds a counter, so it differs from run to run.
    def _repr_html_(self) -> str:
        note = "Not fitted"
        if "_fitted" in vars(self):
            sizes = plural(len(self.names_), "object"), plural(self.n_features_in_, "feature")
            labels = self._fitted.contrast.holders
            note = f"Fitted on {', '.join(sizes)} and {plural(len(labels), 'label')}"
        return html_table([repr(self)], [[note]])

    def _repr_mimebundle_(self, **_: Any) -> dict[str, str]:
        return {"text/plain": repr(self), "text/html": self._repr_html_()}
