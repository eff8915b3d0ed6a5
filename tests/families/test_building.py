import pandas as pd
import pytest

import meetlab as ml
from meetlab.families import families_from_table
from meetlab.text import sentences


@pytest.mark.parametrize(
    "parts",
    [
        ["Dr. J. Smith paid $3.50, e.g. in the U.S. Senate.", '"Why?"', "Nobody knew."],
        ["all lower case.", "still two"],
        ["A heading\n\n", "When they. . . are ready, we go!"],
        ["寺がある。", "「本当か？」", "はい"],
    ],
)
def test_sentences(parts):
    assert sentences(" ".join(parts)) == [part.strip() for part in parts]


def test_posts_are_not_split_and_empty_ones_add_nothing():
    assert ml.family_from_text(["Cats nap. Dogs bark.", "It is.", ""]) == ml.Family(
        "{{cats, nap, dogs, bark}}"
    )
    assert ml.family_from_text("") == ml.Family()


def test_japanese_keeps_nouns_with_the_papers_filters():
    pytest.importorskip("fugashi")
    family = ml.family_from_text(
        "これは京都の寺です。そこでiPhoneとｗｗｗの本を買った。", language="ja"
    )
    assert family == ml.Family("{{京都, 寺}, {本}}")


def test_text_that_would_be_misread_is_refused():
    with pytest.raises(ml.InputError, match="language='ja'"):
        ml.family_from_text("これは京都の寺です。")
    with pytest.raises(ml.InputError, match="tokenizer"):
        ml.family_from_text("bonjour", language="fr")
    with pytest.raises(TypeError, match="Ann"):
        ml.families_from_texts({"Ann": ["tea", float("nan")]})
    with pytest.raises(TypeError, match="tokenizer= returns"):
        ml.family_from_text("tea", tokenizer=str.lower)
    with pytest.raises(TypeError, match="families_from_texts"):
        ml.family_from_text({"Ann": "tea"})


def test_common_items():
    families = {"p": "{ab, a}", "q": "{abc}", "r": "{ad}", "s": "{∅}"}
    kept = ml.drop_common_items(families, max_share=0.5)
    assert {name: str(F) for name, F in kept.items()} == {
        "p": "{b}",
        "q": "{bc}",
        "r": "{d}",
        "s": "{∅}",
    }
    assert ml.drop_common_items(["{ab}"]) == [ml.Family("{ab}")]
    with pytest.raises(ml.InputError, match="max_share"):
        ml.drop_common_items(families, 50)


def test_long_table():
    rows = [("z", 1, "a"), ("y", 1, "b"), ("z", 1, "b"), ("z", 1, "b"), ("z", 2, None)]
    table = pd.DataFrame(rows, columns=["owner", "set", "item"])
    assert repr(families_from_table(table)) == "{'z': {∅, ab}, 'y': {b}}"
    with pytest.raises(ml.InputError, match="'owner', 'set', 'item'"):
        families_from_table(table, item="product")
    with pytest.raises(ml.InputError, match="missing in 1 row"):
        families_from_table(table, set="item", item="set")
