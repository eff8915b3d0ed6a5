import pandas as pd
import pytest

from meetlab import Family, InputError, read_families
from meetlab.io import read_groups

SHOP = {"007": Family([{"milk", "NA"}, {"tea"}]), "None": Family([{"tea"}])}


@pytest.mark.parametrize(
    "text",
    [
        "owner,set,item\n007,1,milk\nNone,1,tea\n007,2,tea\n007,1,NA\n",
        "Sales\n\nInvoiceNo;Product;Qty;CustomerID\n1;milk;2;007\n1;NA;1;007\n2;tea;1;007\n3;tea;1;None",
        "customer,items\n007,milk|NA\n007,tea\nNone,tea\n",
        'customer,basket,items\n007,1,"milk, NA"\n007,2,tea\nNone,3,tea\n',
    ],
)
def test_layouts(upload, text):
    assert read_families(upload("f.csv", text)) == SHOP


def test_named_columns_of_a_data_frame():
    rows = [("milk", "007", 1), ("NA", "007", 1), ("tea", "007", 2), ("tea", "None", 2)]
    frame = pd.DataFrame(rows, columns=list("abc"))
    assert read_families(frame, "b", "c", "a") == SHOP
    with pytest.raises(InputError, match="which of 'a', 'b', 'c'"):
        read_families(frame)


def test_commas_in_a_long_table_and_empty_sets(upload):
    text = 'owner,set,item\nA,1,"tea, green"\nA,1,jam\nA,2,\n'
    assert read_families(upload("f.csv", text)) == {"A": Family([{"tea, green", "jam"}, set()])}


def test_a_set_is_a_sentence_or_else_a_post(upload):
    lone = "author,text\nAnn,Cats nap. Dogs run.\nBo,Mice hide.\n"
    split, whole = [{"cats", "nap"}, {"dogs", "run"}], [{"cats", "nap", "dogs", "run"}]
    for text, sentences, expected in [
        (lone, None, split),
        (lone, False, whole),
        (lone + "Bo,Rain.\n", None, split),
        (lone + "Bo,Rain.\n", False, whole),
    ]:
        assert read_families(upload("f.csv", text), sentences=sentences)["Ann"] == Family(expected)


def test_tokenizer_and_common_items(upload):
    file = upload("f.csv", "author,text\nAnn,a b\nBo,a c\n")
    found = read_families(file, tokenizer=str.split, max_share=0.5)
    assert found == {"Ann": Family("{b}"), "Bo": Family("{c}")}


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("owner,set,item\nA,1,x\n,1,y\n", "f.csv, line 3: the owner is missing"),
        ("owner,set,item\nA,1,x\nA,,y\n", "line 3: the set is missing"),
        ("owner,item\nA,x\nA,y\n", "'owner', 'item' holds the set; name it with set="),
        ('owner,visit,item\nA,1,"tea, green"\n', "holds the set"),
        ("customer,invoice,description\nA,1,x\n", "item='description', or text='description'"),
    ],
)
def test_errors(upload, text, message):
    with pytest.raises(InputError, match=message):
        read_families(upload("f.csv", text))


def test_groups(upload):
    text = "author,group,text\nAnn,,a\nAnn,cooks,b\nBo,NA,c\nBo,,d\n"
    assert read_groups(upload("f.csv", text)) == {"Ann": "cooks", "Bo": "NA"}
    with pytest.raises(InputError, match="line 6: 'Bo' is in 'NA' and in 'cooks'"):
        read_groups(upload("f.csv", text + "Bo,cooks,e\n"))
    with pytest.raises(InputError, match="line 6: the group of 'Cy' is missing"):
        read_groups(upload("f.csv", text + "Cy,,e\n"))


def test_real_baskets_and_nouns_equal_pandas(data):
    def frame(name):
        return pd.read_csv(data / "text" / name, dtype=str, keep_default_na=False)

    expected = {}
    for (who, _), rows in frame("baskets.csv.gz").groupby(["customer", "basket"])["item"]:
        expected.setdefault(who, []).append(set(rows))
    found = read_families(data / "text/baskets.csv.gz")
    assert found == {who: Family(sets) for who, sets in expected.items()}
    found = read_families(data / "text/kyoto.csv.gz", item="nouns", separator=" ")
    assert found == {
        who: Family(row.split() for row in rows)
        for who, rows in frame("kyoto.csv.gz").groupby("author")["nouns"]
    }
