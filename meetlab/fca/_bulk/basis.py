"""The canonical basis by Close-by-One, with every set as the bits of an integer.

The walk meets each set that respects the implications found so far, and after all its subsets.
Such a set is either an intent, or the premise of a new implication. The loops over bits are
written out, since a call for each bit would double the time.
"""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from functools import reduce
from operator import or_

from meetlab.common.bits import members

_BLOCK = 4096
# A unit of work is an operation on a short bit set. These are the fixed costs, as measured.
_WORK_A_BLOCK, _WORK_A_SET = 16, 14
_ATTRIBUTES_A_UNIT, _OBJECTS_A_UNIT = 80, 2500


@dataclass(slots=True)
class _Block:
    """Some implications. Bit n of `needing[a]` says that the n-th has a in its premise."""

    needing: list[int]
    closures: list[int]
    first: int = 0  # the earliest attribute in any premise
    used: int = 0  # the attributes that are in some premise
    firsts: int = 0  # the attributes that some premise begins with


class Found:
    """The implications so far, in blocks, and the work done.

    Premises that are found together begin alike, so a set can skip most blocks.
    """

    def __init__(self, n_attributes: int) -> None:
        self.n_attributes, self.work = n_attributes, 0
        self.blocks: list[_Block] = []

    def add(self, premise: int, closure: int) -> None:
        if not self.blocks or len(self.blocks[0].closures) == _BLOCK:
            self.blocks.insert(0, _Block([0] * self.n_attributes, []))
        block = self.blocks[0]
        bit = 1 << len(block.closures)
        block.closures.append(closure)
        block.used |= premise
        block.firsts |= premise & -premise
        while premise:
            a = premise.bit_length() - 1
            premise ^= 1 << a
            block.needing[a] |= bit
        block.first = (block.firsts & -block.firsts).bit_length() - 1

    def follow(self, settled: int, grown: int, bound: int, forbidden: int) -> int:
        """Add to `grown` what follows from it, which lies in `bound`. Stop at `forbidden`.

        Nothing new follows from its subset `settled`.
        """
        while gained := grown ^ settled:
            settled = grown
            for block in self.blocks:
                if not (block.firsts & grown and (new := gained & block.used)):
                    continue
                needing, applying = block.needing, 0
                while new:
                    a = new.bit_length() - 1
                    new ^= 1 << a
                    applying |= needing[a]
                lacking = (block.used ^ block.used & grown) >> block.first
                applying ^= applying & reduce(or_, members(lacking, needing[block.first :]), 0)
                self.work += _WORK_A_BLOCK + lacking.bit_count()
                while applying:
                    n = applying.bit_length() - 1
                    applying ^= 1 << n
                    grown |= block.closures[n]
                    if grown & forbidden or grown == bound:
                        return grown
        return grown


def closed_sets(rows: Sequence[int], columns: Sequence[int]) -> Iterator[tuple[int, int, int, int]]:
    """Yield (set, its closure, its extent, the work so far) for every intent and pseudo-intent."""
    m, objects = len(columns), (1 << len(rows)) - 1
    found, lacking = Found(m), [objects ^ column for column in columns]
    attributes = (1 << m) - 1
    bits = [1 << a for a in range(m)]
    work_a_set = _WORK_A_SET + m // _ATTRIBUTES_A_UNIT + len(rows) // _OBJECTS_A_UNIT

    work = 0

    def intent(extent: int, known: int) -> int:
        nonlocal work
        if not extent:
            return attributes
        trying = rows[extent.bit_length() - 1] ^ known
        while trying:
            work += 1
            a = trying.bit_length() - 1
            if without := extent & lacking[a]:
                # An object lacks a, so keep trying only the attributes that this object has.
                trying &= rows[without.bit_length() - 1]
            else:
                trying ^= bits[a]
                known |= bits[a]
        return known

    top = intent(objects, 0)
    yield 0, top, objects, 0
    # Adding attribute b to the current intent is known to add `brings[b]` and `paired[b]` too. The
    # first comes from trying b higher up this branch, the second from trying b together with only
    # the attribute that was added last.
    nothing = [0] * m
    pairs = [nothing] * m
    # If adding b also adds an earlier attribute c, another branch reaches that set. So b is not
    # tried again until c is in the intent: `wakes[c]` holds the attributes that wait for c.
    wakes = [0] * m
    stack = [(top, objects, attributes ^ top, 0, bits.copy(), nothing)]
    while stack:
        current, extent, untried, awake, brings, paired = stack.pop()
        outside = attributes ^ current
        while untried:
            a = untried.bit_length() - 1
            bit = bits[a]
            untried ^= bit
            grown, earlier = current | brings[a] | paired[a], (bit - 1) & outside
            if not grown & earlier:
                narrower = extent & columns[a]
                closed = intent(narrower, grown)
                work += work_a_set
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
            yield grown, closed, narrower, work + found.work
            brings[a] = closed
            awake |= bit
            if closed & earlier:
                continue
            later, new = awake, closed ^ current
            while new:
                c = new.bit_length() - 1
                new ^= bits[c]
                later |= wakes[c]
            if later := later >> a << a & ~closed:
                stack.append((current, extent, untried, awake, brings, paired))
                current, extent, untried, awake = closed, narrower, later, 0
                brings, paired = brings.copy(), pairs[a]
                outside = attributes ^ current
                if len(stack) == 1:
                    pairs[a] = brings
