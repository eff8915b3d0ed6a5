"""The canonical basis by Close-by-One, with every set as the bits of an integer.

The walk meets each set that respects the implications found so far, and after all its subsets.
Such a set is either an intent, or the premise of a new implication. The loops over bits are
written out, since a call for each bit would double the time.
"""

from collections.abc import Iterator, Sequence
from functools import reduce
from operator import or_

from meetlab.common.bits import members


class Found:
    """The implications so far. Bit n of `needing[a]` says that the n-th has a in its premise."""

    def __init__(self, n_attributes: int) -> None:
        self.attributes = (1 << n_attributes) - 1
        self.needing = [0] * n_attributes
        self.closures: list[int] = []
        # The earliest attribute in any premise so far, so that `follow` can skip those before it.
        # The walk reaches the early attributes last.
        self.first = n_attributes

    def add(self, premise: int, closure: int) -> None:
        bit = 1 << len(self.closures)
        self.closures.append(closure)
        self.first = min(self.first, (premise & -premise).bit_length() - 1)
        while premise:
            a = premise.bit_length() - 1
            premise ^= 1 << a
            self.needing[a] |= bit

    def follow(self, settled: int, grown: int, bound: int, forbidden: int) -> int:
        """Add to `grown` what follows from it, which lies in `bound`. Stop at `forbidden`.

        Nothing new follows from its subset `settled`.
        """
        needing, closures, waiting = self.needing, self.closures, 0
        while new := grown ^ settled:
            settled = grown
            while new:
                a = new.bit_length() - 1
                new ^= 1 << a
                waiting |= needing[a]
            if not waiting:
                break
            lacking = (self.attributes ^ grown) >> self.first
            blocked = waiting & reduce(or_, members(lacking, needing[self.first :]), 0)
            applying, waiting = waiting ^ blocked, blocked
            while applying:
                n = applying.bit_length() - 1
                applying ^= 1 << n
                grown |= closures[n]
                if grown & forbidden or grown == bound:
                    return grown
        return grown


def closed_sets(rows: Sequence[int], columns: Sequence[int]) -> Iterator[tuple[int, int, int]]:
    """Yield (set, its closure, its extent) for every intent and pseudo-intent."""
    m, objects = len(columns), (1 << len(rows)) - 1
    found, lacking = Found(m), [objects ^ column for column in columns]

    def intent(extent: int, known: int) -> int:
        if not extent:
            return found.attributes
        trying = rows[extent.bit_length() - 1] ^ known
        while trying:
            a = trying.bit_length() - 1
            if without := extent & lacking[a]:
                # An object lacks a, so keep trying only the attributes that this object has.
                trying &= rows[without.bit_length() - 1]
            else:
                trying ^= 1 << a
                known |= 1 << a
        return known

    top = intent(objects, 0)
    yield 0, top, objects
    # Adding attribute b to the current intent is known to add `brings[b]` and `paired[b]` too. The
    # first comes from trying b higher up this branch, the second from trying b together with only
    # the attribute that was added last.
    nothing = [0] * m
    pairs = [nothing] * m
    # If adding b also adds an earlier attribute c, another branch reaches that set. So b is not
    # tried again until c is in the intent: `wakes[c]` holds the attributes that wait for c.
    wakes = [0] * m
    stack = [(top, objects, found.attributes ^ top, 0, [1 << b for b in range(m)], nothing)]
    while stack:
        current, extent, untried, awake, brings, paired = stack.pop()
        while untried:
            a = untried.bit_length() - 1
            bit = 1 << a
            untried ^= bit
            grown, earlier = current | brings[a] | paired[a], (bit - 1) & ~current
            if not grown & earlier:
                narrower = extent & columns[a]
                closed = intent(narrower, grown)
                if closed != grown:
                    grown = found.follow(current, grown, closed, earlier)
            if early := grown & earlier:
                # Store `grown`, not `closed`: a subset of `closed` may be a premise that is yet to
                # be found.
                brings[a] = grown
                wakes[(early & -early).bit_length() - 1] |= bit
                continue
            if grown != closed:
                found.add(grown, closed)
            yield grown, closed, narrower
            brings[a] = closed
            awake |= bit
            if closed & earlier:
                continue
            later, new = awake, closed ^ current
            while new:
                c = new.bit_length() - 1
                new ^= 1 << c
                later |= wakes[c]
            if later := later >> a << a & ~closed:
                stack.append((current, extent, untried, awake, brings, paired))
                current, extent, untried, awake = closed, narrower, later, 0
                brings, paired = brings.copy(), pairs[a]
                if len(stack) == 1:
                    pairs[a] = brings
