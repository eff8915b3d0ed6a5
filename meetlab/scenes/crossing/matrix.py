"""A large label graph drawn as its matrix, with the rows and columns in a drawing's order."""

import numpy as np

from meetlab.common.arrays import Array, places
from meetlab.common.sparse import row_numbers
from meetlab.labels import LabelGraph, OrderingStep

from ..fonts import fit, room_for, text_width
from ..marks import box, image, text
from ..scene import Panel

_HEIGHT, _NAME_PITCH, _FONT = 290, 14.2, 12
_MOST_BANDS = 145  # With no more bands than this, each is at least two units thick.
_INK = (30, 130, 200)  # A bitmap cannot follow the theme; this blue shows on both.
_SHADES = 7


class Matrix:
    """Places the matrices of one graph, with their names, in a given width."""

    def __init__(self, graph: LabelGraph, width: float) -> None:
        self.graph, matrix = graph, graph.matrix
        self.rows, self.shape = row_numbers(matrix), matrix.shape
        degree = np.bincount(matrix.indices, minlength=len(graph.labels))
        self.commonest = np.argsort(-degree, kind="stable")[:100]
        longest = max((text_width(str(graph.labels[j]), _FONT) for j in self.commonest), default=0)
        self.label_room = min(longest + 1, 260)
        # Objects are named if the labels leave room for whole names, and else numbered.
        spare = max(width - _NAME_PITCH * len(graph.labels), width - 520)
        name_room = room_for(graph.objects[:2000], _FONT) + 6
        self.names_objects = name_room <= min(spare, width / 2)
        number_room = text_width(f"{len(graph.objects):,}", _FONT) + 7
        self.left = name_room if self.names_objects else number_room
        self.top = self.label_room + 5
        self.right, self.bottom = width, self.top + _HEIGHT
        self.bands = [max(min(count, _MOST_BANDS), 1) for count in self.shape]

    def draw(self, panel: Panel, step: OrderingStep) -> None:
        """Draw the matrix in a drawing's order, and as many names as fit beside it."""
        n_objects, n_labels = self.shape
        width = self.right - self.left - 1
        area = self.left, self.top, width, _HEIGHT
        marks = [image(*area, self._pixels(step)), box(*area, stroke="line")]
        stride = max(-(-n_objects // (18 if self.names_objects else 5)), 1)
        for place in range((stride - 1) // 2, n_objects, stride):
            row = step.object_order[place]
            name = str(self.graph.objects[row]) if self.names_objects else f"{place + 1:,}"
            y = self.top + (place + 0.5) / n_objects * _HEIGHT
            words = fit(name, self.left - 6, _FONT)
            marks.append(text(self.left - 5, y, words, _FONT, "first", name, anchor="end"))
        panel.keep(*marks, key=f"{panel.name} matrix")
        across = self.left + (places(step.label_order) + 0.5) * width / max(n_labels, 1)
        taken: list[float] = []
        for column in self.commonest:
            x, name = across[column], str(self.graph.labels[column])
            is_free = all(abs(x - other) >= _NAME_PITCH - 0.2 for other in taken)
            label = []
            if is_free and x <= self.right - 7:
                taken.append(x)
                words = fit(name, self.label_room, _FONT)
                label = [text(x, self.top - 5, words, _FONT, "second", name, angle=90, glide=True)]
            panel.keep(*label, key=f"{panel.name} label {column}")

    def note(self, _step: OrderingStep) -> str:
        """Say how to read the matrix."""
        cells = "A filled cell is an edge."
        if max(self.shape) > _MOST_BANDS:
            cells = "Stronger colour means more edges."
        return f"Too large for lines: a row for each object, a column for each label. {cells}"

    def _pixels(self, step: OrderingStep) -> Array:
        down, across = (
            places(order) * bands // max(len(order), 1)
            for order, bands in zip((step.object_order, step.label_order), self.bands, strict=True)
        )
        cell = down[self.rows] * self.bands[1] + across[self.graph.matrix.indices]
        edges = np.bincount(cell, minlength=np.prod(self.bands)).reshape(self.bands)
        density = edges.astype(float)
        if edges.any():
            density /= np.outer(np.bincount(down), np.bincount(across))
            # Full colour is the 90th percentile, so that a few crowded cells do not make the rest
            # pale.
            density /= np.quantile(density[edges > 0], 0.9)
        shade = np.ceil(np.minimum(density, 1) ** 0.75 * _SHADES) / _SHADES
        pixels = np.empty((*self.bands, 4), np.uint8)
        pixels[..., :3], pixels[..., 3] = _INK, 255 * shade
        return pixels
