"""`%load_ext meetlab`: magics that open a widget on an example typed in plain text."""

import argparse
import re
from collections.abc import Callable
from functools import wraps
from typing import Any, NoReturn

from IPython.core.error import UsageError
from IPython.core.magic import no_var_expand

from .common.names import listing, plural
from .errors import InputError
from .families import Family
from .fca import Context
from .io.files import File
from .io.formats import named_lines
from .labels import METHODS, LabelGraph
from .widgets.crossing_explorer import CrossingExplorer
from .widgets.fcfind_stepper import FCFindStepper
from .widgets.meet_explorer import MeetExplorer

__all__ = ["load_ipython_extension"]


def load_ipython_extension(shell: Any) -> None:
    """Add `%meet`, `%%crossings` and `%%fcfind`."""
    for magic, kind in ((meet, "line"), (crossings, "cell"), (fcfind, "cell")):
        shell.register_magic_function(_as_magic(magic), kind)


def meet(line: str) -> MeetExplorer:
    """Open MeetExplorer on two families.

    %meet {abc, ac} {ab, cf}
    %meet --words {milk, tea} {{milk, eggs}, {tea}}

    --words, --letters   read "tea" as one item, or as three
    --predict            ask before each step
    """
    texts, flags = _outer_groups(line)
    mode, chosen = _flags("%meet", flags)
    if not texts:
        return MeetExplorer(**chosen)
    if len(texts) != 2:
        raise InputError("write two families, each in braces: %meet {abc, ac} {ab, cf}")
    F, G = (Family.parse(text, mode) for text in texts)
    print(f"Read F = {F.notation('words')} and G = {G.notation('words')}")
    return MeetExplorer(F, G, **chosen)


def crossings(line: str, cell: str) -> CrossingExplorer:
    """Open CrossingExplorer on lines of "object: label, label".

    %%crossings --method median
    Alien: Horror, SF
    Solaris: SF

    --method NAME        barycenter, median, spectral, sifting, exact or auto
    --play               beat the algorithm
    --words, --letters   read "ab" as one label (the default), or as two
    --predict            ask before each step
    """
    method = {"choices": METHODS, "default": "barycenter"}
    mode, chosen = _flags("%%crossings", line, "play", method=method)
    return CrossingExplorer(LabelGraph(_rows(cell, mode, "label")), **chosen)


def fcfind(line: str, cell: str) -> FCFindStepper:
    """Open FCFindStepper on lines of "object: attribute, attribute".

    %%fcfind --far 1,2 --letters
    1: ab
    2: ac
    3: abc

    --far NAME,NAME      the far objects; by default all
    --printed            run Figure 2 as printed
    --lattice            show the lattice filling in
    --words, --letters   read "ab" as one attribute (the default), or as two
    --predict            ask before each step
    """
    mode, chosen = _flags("%%fcfind", line, "printed", "lattice", far={"nargs": "+"})
    context = Context(_rows(cell, mode, "attribute"))
    if far := chosen["far"]:
        lists = ([one] if one in context.objects else named_lines.split_names(one) for one in far)
        chosen["far"] = [name for names in lists for name in names]
    return FCFindStepper(context, **chosen)


class _Parser(argparse.ArgumentParser):
    def error(self, message: str) -> NoReturn:
        raise InputError(f"{message}; run {self.prog}? for help")


def _flags(magic: str, line: str, *switches: str, **valued: Any) -> tuple[Any, dict[str, Any]]:
    """Return the mode that a magic's flags choose, and the others as its widget's arguments."""
    parser = _Parser(magic, add_help=False)
    for mode in "words", "letters":
        parser.add_argument(f"--{mode}", dest="mode", action="store_const", const=mode)
    for name in "predict", *switches, *valued:
        parser.add_argument(f"--{name}", **valued.get(name, {"action": "store_true"}))
    # Spaces part the flags, up to any comment. A quotation mark inside a word is an apostrophe.
    words = re.findall(r"""(?<!\S)#.*|"([^"]*)"|'([^']*)'(?!\S)|(\S+)""", line)
    chosen = vars(parser.parse_args(["".join(parts) for parts in words if any(parts)]))
    return chosen.pop("mode"), chosen


def _as_magic(function: Callable[..., object]) -> Callable[..., object]:
    # Without no_var_expand, IPython would replace {abc} by the value of a variable abc.
    @no_var_expand
    @wraps(function)
    def magic(*texts: str) -> object:
        try:
            return function(*texts)
        except InputError as error:
            raise UsageError(error.message.worded(lambda argument, value: None)) from None

    return magic


def _outer_groups(text: str) -> tuple[list[str], str]:
    """Return each part that is in outermost braces, and the rest of the text up to any comment."""
    groups, rest, depth, start = [], "", 0, 0
    for token in re.finditer(r'"(?:[^"\\]|\\.)*"|[{}#]', text):
        if depth == 0 and token[0] == "#":
            break
        if depth == 0 and token[0] == "{":
            rest, start = f"{rest} {text[start : token.start()].strip(' ,')}", token.start()
        depth += (token[0] == "{") - (token[0] == "}")
        if depth == 0 and token[0] == "}":
            groups.append(text[start : token.end()])
            start = token.end()
    return ([*groups, text[start:]], rest) if depth else (groups, f"{rest} {text[start:]}")


def _rows(cell: str, mode: str | None, what: str) -> dict[str, list[str]]:
    """Read one object a line, and echo what was read."""
    rows = named_lines.parse(File("the cell", cell.encode()))
    if mode == "letters":
        rows = {name: list("".join("".join(names).split())) for name, names in rows.items()}
    names = list(dict.fromkeys(name for row in rows.values() for name in row))
    print(f"Read {plural(len(rows), 'object')} and {plural(len(names), what)}: ", end="")
    print(listing(map(repr, names), 12))
    return rows
