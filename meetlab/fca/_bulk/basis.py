"""The canonical basis by Close-by-One, with every set as the bits of an integer.

The walk meets each set that respects the implications found so far, and after all its subsets.
Such a set is either an intent, or the premise of a new implication.
"""

from collections.abc import Iterator, Sequence

from meetlab.common.bits import positions

_CHUNK = 12  # attributes whose implications are looked up together


class Found:
    """The implications so far. For each attribute, bit n says whether the n-th involves it."""

    def __init__(self, n_attributes: int) -> None:
        self.every = 0
        self.needing, self.giving = [0] * n_attributes, [0] * n_attributes
        self.shifts = range(0, n_attributes, _CHUNK)
        self.remembered: list[dict[int, int]] = [{} for _ in self.shifts]
        self.attributes = (1 << n_attributes) - 1

    def add(self, premise: int, conclusion: int) -> None:
        bit = self.every + 1
        self.every |= bit
        for a in positions(premise):
            self.needing[a] |= bit
            self.remembered[a // _CHUNK].clear()
        for a in positions(conclusion):
            self.giving[a] |= bit

    def closure(self, start: int, bound: int, forbidden: int = 0) -> int:
        """Add to `start` what follows from it, which lies in `bound`. Stop at `forbidden`."""
        while missing := bound & ~start:
            blocked, absent = 0, self.attributes ^ start
            for shift, remembered in zip(self.shifts, self.remembered, strict=False):
                part = absent >> shift & (1 << _CHUNK) - 1
                if (needing := remembered.get(part)) is None:
                    needing = 0
                    for a in positions(part):
                        needing |= self.needing[shift + a]
                    remembered[part] = needing
                blocked |= needing
            applying, before = self.every ^ blocked, start
            while missing:
                bit = missing & -missing
                missing ^= bit
                if self.giving[bit.bit_length() - 1] & applying:
                    start |= bit
                    if bit & forbidden:
                        return start
            if start == before:
                break
        return start


def closed_sets(rows: Sequence[int], columns: Sequence[int]) -> Iterator[tuple[int, int, int]]:
    """Yield (set, its closure, its extent) for every intent and pseudo-intent."""
    found = Found(len(columns))
    everything = found.attributes

    def intent(extent: int, known: int) -> int:
        if not extent:
            return everything
        # Only the attributes of any two of its objects need to be tried.
        trying = rows[extent.bit_length() - 1] & rows[(extent & -extent).bit_length() - 1] & ~known
        while trying:
            bit = trying & -trying
            trying ^= bit
            if columns[bit.bit_length() - 1] & extent == extent:
                known |= bit
        return known

    # An entry is an intent, its extent, the attributes yet to try with it, and for each attribute
    # an earlier one that it is known to bring along, which makes it a duplicate.
    extent = (1 << len(rows)) - 1
    top = intent(extent, 0)
    yield 0, top, extent
    found.add(0, top)
    stack = [(top, extent, everything ^ top, [0] * len(columns))]
    while stack:
        current, extent, untried, brings = stack.pop()
        while untried:
            a = untried.bit_length() - 1
            bit = 1 << a
            untried ^= bit
            if brings[a] & ~current:
                continue
            narrower, grown, earlier = extent & columns[a], current | bit, (bit - 1) & ~current
            closed = intent(narrower, grown)
            if closed != grown:
                grown = found.closure(grown, closed, earlier)
                if grown & earlier:
                    brings[a] = grown & earlier
                    continue
                if grown != closed:
                    found.add(grown, closed ^ grown)
            yield grown, closed, narrower
            if not closed & earlier and (later := everything >> a << a & ~closed):
                stack.append((current, extent, untried, brings))
                current, extent, untried, brings = closed, narrower, later, brings.copy()
