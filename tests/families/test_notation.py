import pickle

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from meetlab import Family, InputError
from meetlab.families.notation import format_set

AWKWARD = st.text(st.sampled_from("ab1 {},\"\\∅'\n\u00a0、卵(;") | st.characters(), max_size=4)


@pytest.mark.parametrize(
    ("text", "mode", "sets"),
    [
        ("{abc, bd}", None, ["abc", "bd"]),
        (" ba,ab , c", None, ["ab", "c"]),
        ("{}", None, []),
        ("∅", None, []),
        ("{∅}", None, [""]),
        ("{{}, ab}", None, ["", "ab"]),
        ("{{milk, eggs}, {tea}}", None, [["milk", "eggs"], ["tea"]]),
        ("{milk, eggs}, {tea}", None, [["milk", "eggs"], ["tea"]]),
        ('{{"green tea", don\'t, 007}}', None, [["green tea", "don't", "007"]]),
        ("{milk, eggs}", "words", [["milk"], ["eggs"]]),
        ('｛｛牛乳、卵｝，　｛"茶、水"｝｝', None, [["牛乳", "卵"], ["茶、水"]]),
        ("{12, 3}", "letters", ["12", "3"]),
    ],
)
def test_parses(text, mode, sets):
    assert Family.parse(text, mode) == set(map(frozenset, sets))


@pytest.mark.parametrize(
    ("text", "mode", "advice"),
    [
        ("{milk, eggs}", None, "{{milk}, {eggs}}"),
        ("{milk, eggs}", "letters", "{{milk}, {eggs}}"),
        ("{牛乳, 卵}", None, "{{牛乳}, {卵}}"),
        ("{12, 3}", None, "{{12}, {3}}"),
        ("{milk eggs, tea}", "words", '{milk, eggs} for separate items, or {"milk eggs"}'),
        ("{{milk eggs}}", None, "comma or quotes"),
        ("{{milk}, tea}", None, "{tea} or {t, e, a}"),
        ("{{牛乳；卵}}", None, "plain commas"),
        ("{{'a', 'b'}}", None, "double quotes"),
        ("{ab", None, "never closed"),
        ("ab}", None, "closes nothing"),
        ('{"ab}', None, "never closed"),
        ("{a,,b}", None, "comma"),
        ("{{a}{b}}", None, "commas"),
        ("{{{a}}}", None, "two deep"),
        ("{{∅}}", None, "not an item"),
        ("", None, "empty family"),
        ("{a}", "word", "mode"),
    ],
)
def test_refuses_with_advice(text, mode, advice):
    with pytest.raises(InputError) as error:
        Family.parse(text, mode)
    assert advice in str(error.value)


@settings(max_examples=200)
@given(st.frozensets(st.frozensets(AWKWARD, max_size=3), max_size=4))
def test_any_strings_survive_printing(sets):
    F = Family(sets)
    assert Family(str(F)) == Family.parse(F.notation(), F.mode) == sets
    assert Family.parse(F.notation("words"), "words") == Family(F.notation("words")) == sets


@settings(max_examples=400)
@given(
    st.text('{{}},, ab"\\∅1', max_size=12) | st.text(max_size=8),
    st.sampled_from([None, "letters", "words"]),
)
def test_malformed_text_gives_a_family_or_our_error(text, mode):
    try:
        F = Family.parse(text, mode)
    except InputError:
        return
    assert Family(str(F)) == F


def test_deep_nesting_is_refused():
    with pytest.raises(InputError):
        Family("{" * 20_000 + "}" * 20_000)


def test_order_and_printing():
    F = Family("{b, cb, ∅, ca, abc}")
    assert repr(F) == str(F) == "{∅, abc, ac, b, bc}"
    assert str(Family([{10, 9}, {"a", 2}])) == "{{2, a}, {9, 10}}"
    assert [format_set("ba", mode) for mode in ("letters", "words")] == ["ab", "{a, b}"]


def test_display_is_short_and_escaped():
    F = Family({f"<b>{i}", *range(i)} for i in range(500))
    assert len(repr(F)) < 600
    assert repr(F).endswith("more}")
    assert "<b>" not in Family([{"<b>"}])._repr_html_()


def test_is_an_immutable_set():
    F = Family("{abc, bd, cd}")
    assert (F.total_items, F.items, len(F)) == (7, set("abcd"), 3)
    assert {"b", "d"} in F
    assert Family("{abc, bd, cd, e}") == F | "{e}"
    assert F - Family("{bd}") == F & Family("{abc, cd, x}") < F
    assert {F: 1}[pickle.loads(pickle.dumps(F))] == 1
    assert Family("{}") != Family("{∅}")
    with pytest.raises(AttributeError):
        F.total_items = 0


@pytest.mark.parametrize("sets", [["ab"], [1], [[["a"]]], 3, None, {"x": {"a"}}])
def test_members_must_be_sets(sets):
    with pytest.raises(TypeError, match="set"):
        Family(sets)


def test_letters_out_of_order_are_offered_in_order():
    with pytest.raises(InputError, match=r"For letters write \{abc, ac\}"):
        Family("{bac, ca}")
    assert Family(str(mixed := Family([{"A", "B", "a"}]))) == mixed
