"""The examples of each release's manual give what it said. `programs.py` collected them."""

import doctest
import shlex
from pathlib import Path

import pandas as pd
import pytest

import meetlab as ml
from meetlab.cli import main
from tests.stored.programs import is_in_changelog, of_each_release
from tests.stored.values import JAPANESE

EXAMPLES, COMMANDS = of_each_release("examples"), of_each_release("commands")
# These still run, and give something else on purpose. Each has words of its changelog entry.
CHANGED = {
    ("0.1.0/families.md", "result"): "`Comparison` prints",
    ("0.2.0/families.md", "result"): "`Comparison` prints",
    ("0.2.0/search.md", "result"): "`search` finds other groups: by default",
    ("0.1.0/search.md", "result"): "`search`",
    ("0.1.0/search.md", "result[0].words"): "`search`",
}


@pytest.mark.parametrize("page", EXAMPLES)
def test_the_examples_of_a_page(page, tmp_path, monkeypatch):
    if "ja" in EXAMPLES[page].split('"'):
        pytest.importorskip("fugashi")
    monkeypatch.chdir(tmp_path)
    test = doctest.DocTestParser().get_doctest(EXAMPLES[page], {}, page, None, None)
    for example in test.examples:
        if words := CHANGED.get((page, example.source.strip())):
            assert is_in_changelog(words)
            example.want = "..."
    flags = doctest.ELLIPSIS | doctest.NORMALIZE_WHITESPACE | doctest.IGNORE_EXCEPTION_DETAIL
    failed, attempted = doctest.DocTestRunner(verbose=False, optionflags=flags).run(test)
    assert attempted and not failed


@pytest.fixture(scope="module")
def inputs(tmp_path_factory):
    """A folder with a file for each name that the commands use."""
    folder, films = tmp_path_factory.mktemp("commands"), ml.datasets.load_films()
    (folder / "baskets.csv").write_text("customer,basket,item\nAnn,1,tea\nAnn,1,jam\nBo,2,tea\n")
    (folder / "instance.gr").write_text("p ocr 2 2 2\n1 4\n2 3\n")
    ml.write_context(ml.datasets.load_planets(), folder / "planets.cxt")
    tables = {
        "posts.csv": {"author": list("ABCDEFGH"), "topic": list("xy" * 4), "text": JAPANESE * 2},
        "films.csv": {
            "title": films.names,
            "genres": list(map("|".join, films.labels)),
            "plot": films.texts,
        },
    }
    for name, columns in tables.items():
        pd.DataFrame(columns).to_csv(folder / name, index=False)
    return folder


@pytest.mark.parametrize("name", COMMANDS)
def test_a_command_runs(name, inputs, monkeypatch, capsys):
    _, *words = shlex.split(COMMANDS[name])
    if "ja" in words:
        pytest.importorskip("fugashi")
    monkeypatch.chdir(inputs)
    if "survey.xlsx" in words:
        survey = {"name": list("ABCDEFGHIJKL"), "colour": ["red"] * 11 + ["blue"]}
        ages = {"age": range(20, 32)} if "age=" in COMMANDS[name] else {}
        pd.DataFrame(survey | ages).to_excel("survey.xlsx", index=False)
    assert main(words) == 0
    outputs = [Path(words[i + 1]) for i, word in enumerate(words) if word == "-o"]
    assert all(path.stat().st_size for path in outputs) if outputs else capsys.readouterr().out
