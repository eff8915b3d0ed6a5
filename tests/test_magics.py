import pytest

import meetlab as ml
from meetlab import magics


def test_meet_echoes_what_it_read(capsys):
    widget = magics.meet('--words {milk, tea}, {{milk, "a}"}}')
    assert (ml.Family([{"milk"}, {"tea"}]), ml.Family([{"milk", "a}"}])) == (widget.F, widget.G)
    assert "F = {{milk}, {tea}}" in capsys.readouterr().out


def test_fcfind_reads_letters_and_far_objects():
    widget = magics.fcfind("--letters --far 1,2", "1: ab\n2: a c\n\n3: abc\n4: bd\n")
    assert (widget.context, widget.far) == (ml.FCFindStepper().context, ("1", "2"))


def test_names_may_hold_colons_and_commas():
    graph = magics.crossings("", '2001: A Space Odyssey: SF, "slow, long"\nUp:\n').graph
    assert graph.labels_of("2001: A Space Odyssey") == ("SF", "slow, long")
    assert graph.labels_of("Up") == ()


@pytest.mark.parametrize(
    ("magic", "texts", "cause"),
    [
        (magics.meet, ["{ab}"], "two families"),
        (magics.meet, ["{milk, eggs} {a}"], "could be a word"),
        (magics.crossings, ["", "Alien SF"], "line 1"),
        (magics.crossings, ["--method best", "a: b"], "invalid choice"),
        (magics.fcfind, ["", "a: b\na: c"], "line 2"),
        (magics.fcfind, ["--far z", "a: b"], "no object named 'z'"),
    ],
)
def test_mistakes_are_named(magic, texts, cause):
    with pytest.raises(ml.InputError, match=cause):
        magic(*texts)


def test_japanese_punctuation_separates_names():
    context = magics.fcfind("", '千と千尋： アニメ、冒険，"愛、家族"').context
    assert (context.objects, context.attributes) == (("千と千尋",), ("アニメ", "冒険", "愛、家族"))
