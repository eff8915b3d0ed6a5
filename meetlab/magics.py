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
    chosen = _parser("%meet").parse_args(_words(flags))
    if not texts:
        return MeetExplorer(predict=chosen.predict)
    if len(texts) != 2:
        raise InputError("write two families, each in braces: %meet {abc, ac} {ab, cf}")
    F, G = (Family.parse(text, chosen.mode) for text in texts)
    print(f"Read F = {F.notation('words')} and G = {G.notation('words')}")
    return MeetExplorer(F, G, predict=chosen.predict)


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
    parser = _parser("%%crossings")
    parser.add_argument("--method", choices=METHODS, default="barycenter")
    parser.add_argument("--play", action="store_true")
    chosen = parser.parse_args(_words(line))
    graph = LabelGraph(_rows(cell, chosen.mode, "label"))
    return CrossingExplorer(graph, chosen.method, play=chosen.play, predict=chosen.predict)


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
    parser = _parser("%%fcfind")
    parser.add_argument("--far", nargs="+")
    parser.add_argument("--printed", action="store_true")
    parser.add_argument("--lattice", action="store_true")
    chosen = parser.parse_args(_words(line))
    context = Context(_rows(cell, chosen.mode, "attribute"))
    far = chosen.far and [
        name
        for word in chosen.far
        for name in ([word] if word in context.objects else named_lines.split_names(word))
    ]
    return FCFindStepper(
        context, far, printed=chosen.printed, lattice=chosen.lattice, predict=chosen.predict
    )


class _Parser(argparse.ArgumentParser):
    def error(self, message: str) -> NoReturn:
        raise InputError(f"{message}; run {self.prog}? for help")


def _parser(name: str) -> _Parser:
    parser = _Parser(name, add_help=False)
    parser.add_argument("--words", dest="mode", action="store_const", const="words")
    parser.add_argument("--letters", dest="mode", action="store_const", const="letters")
    parser.add_argument("--predict", action="store_true")
    return parser


def _words(line: str) -> list[str]:
    """Cut flags at spaces, up to any comment. A quotation mark inside a word is an apostrophe."""
    found = re.findall(r"""(?<!\S)#.*|"([^"]*)"|'([^']*)'(?!\S)|(\S+)""", line)
    return ["".join(parts) for parts in found if any(parts)]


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
