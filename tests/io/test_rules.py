"""Adding a row changes the reading of no other, and no row that could be data is dropped."""

import csv
import random
from contextlib import suppress
from io import StringIO

import pytest

import meetlab as ml

MARKS = ["X", "", "1", "0", "x", "yes", "no", "✓", "✗", "○", "×", "2", "0.5", "red"]
LISTS = ["a", "b", "a|b", "a, c", "b;c", "a&amp;b, c", "[a, b]", "['c']", "a\nb", "", "1", "X"]
TEXTS = ["Cats purr. Dogs bark.", "Tea", '"Stop', 'size 27"', "", "one\ntwo words", "a, b; c"]
NAMES = ["Ann", "Bo", "Cy", "Di, Jr", "Sum", "Total", "1", "2", "x", "Ed: 2", "name"]


def context(file, **options):
    K = ml.read_context(file, **options)
    return {name: K.intent([name]) for name in K.objects}


def graph(file, **options):
    g = ml.read_label_graph(file, **options)
    rows = zip(g.objects, g.matrix.toarray().tolist(), strict=True)
    return {name: {(x, w) for x, w in zip(g.labels, row, strict=True) if w} for name, row in rows}


def families(file, **options):
    return {name: family.sets for name, family in ml.read_families(file, **options).items()}


def collection(file, **options):
    found = ml.read_collection(file, **options)
    return dict(zip(found.names, zip(found.texts, found.labels, strict=True), strict=True))


SHAPES = [
    *(
        (read, header, [NAMES, LISTS])
        for read in (context, graph)
        for header in ("title,genres", "name,label", "student,course", "name,sweet", ",a", "")
    ),
    *(
        (read, header, [NAMES, MARKS, MARKS])
        for read in (context, graph)
        for header in (",a,b", "name,a,b", "animal,a,b", "name,has tag,b", "")
    ),
    (graph, "name,label,weight", [NAMES, LISTS, MARKS]),
    (graph, "title,genres,weight", [NAMES, LISTS, MARKS]),
    (families, "author,text", [NAMES, TEXTS]),
    (families, "customer,items", [NAMES, LISTS]),
    (families, "customer,basket,item", [NAMES, ["1", "2"], LISTS]),
    (families, "customer,basket,items", [NAMES, ["1", "2"], LISTS]),
    (collection, "title,genres,plot", [NAMES, LISTS, TEXTS]),
]


@pytest.mark.parametrize(("read", "header", "pools"), SHAPES)
def test_both_rules(upload, read, header, pools):
    rng, n_compared = random.Random(0), 0

    def reading(rows, delimiter):
        out = StringIO()
        csv.writer(out, delimiter=delimiter).writerows([header.split(",")] * bool(header) + rows)
        return read(upload("t.csv", out.getvalue()), **({} if header else {"header": False}))

    for _ in range(1000):
        # Few kinds of cell in one table, so that it is often valid.
        kinds = [rng.sample(pool, min(len(pool), rng.randint(1, 3))) for pool in pools[1:]]
        # Only a name that is no mark comes twice, or the first column would be an attribute.
        names = rng.sample(NAMES, rng.randint(1, 3))
        names += [name for name in names[:1] if len(name) > 1] * rng.randint(0, 1)
        rows = [[name, *map(rng.choice, kinds)] for name in names]
        new = [rng.choice([one for one in NAMES if one not in names])]
        new += [rng.choice(rng.choice(both)) for both in zip(kinds, pools[1:], strict=True)]
        at, delimiter = rng.randint(0, len(rows)), rng.choice(",;\t")
        with suppress(ml.InputError):
            before = reading(rows, delimiter)
            assert all(any(key.startswith(name) for key in before) for name in names), rows
            after = reading([*rows[:at], new, *rows[at:]], delimiter)
            assert {name: after.get(name) for name in before} == before, (rows, new)
            assert new[0] in after, (rows, new)
            n_compared += 1
    assert n_compared or header == "student,course"
