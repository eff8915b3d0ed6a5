"""A notebook's statements, and which of them an answer comes from. Nothing here runs any code."""

import ast
import re
import warnings
from collections.abc import Callable, Collection, Iterable, Iterator
from contextlib import suppress
from functools import cached_property
from typing import Any, NamedTuple

from .reading import code_cells

__all__ = ["Check", "Program", "Statement", "names_read"]

_DEFINITIONS = ast.FunctionDef, ast.AsyncFunctionDef, ast.ClassDef
# A magic or a shell command, perhaps assigned, or a request for help.
_IPYTHON = re.compile(r"(?m)^([ \t]*)((\w+ *= *)?[%!?].*|[\w.]+\?+ *$)")
_MUTATION = re.compile(
    r"(\w+)(?:\[.*\])?\.(?:add|append|discard|extend|insert|pop|remove|setdefault|sort|update)\("
    r"|(\w+)(?:\[.*\]|\.\w+) [-+|&^]?= "
)


def names_read(tree: ast.AST) -> set[str]:
    """Return the notebook's variables that a piece of code reads.

    >>> sorted(names_read(ast.parse("[f(x) for x in xs]")))
    ['f', 'xs']
    """
    loops = (_names(n.target, ast.Store) for n in ast.walk(tree) if isinstance(n, ast.For))
    return _names(tree, ast.Load).difference(_local_names(tree), *loops)


class Statement:
    """A statement at the top level of the cell whose index is `cell`."""

    def __init__(self, cell: int, tree: ast.stmt) -> None:
        self.cell, self.tree, self.code = cell, tree, ast.unparse(tree)
        self.is_import = isinstance(tree, ast.Import | ast.ImportFrom)
        self.makes_exercise = bool(re.search(r"\b(exercise|prose)\(", self.code))

    @cached_property
    def binds(self) -> set[str]:
        """The variables that it gives a value."""
        if isinstance(self.tree, _DEFINITIONS):
            return {self.tree.name}
        nodes = list(ast.walk(self.tree))
        imports = (n.asname or n.name.split(".")[0] for n in nodes if isinstance(n, ast.alias))
        return (_names(self.tree, ast.Store) - _local_names(self.tree)).union(imports)

    @cached_property
    def changes(self) -> set[str]:
        """The variables whose values it may change in place."""
        found = [] if isinstance(self.tree, _DEFINITIONS) else _MUTATION.findall(self.code)
        return set(map("".join, found))


class Check(NamedTuple):
    """A call of an exercise's ``check``, in `statement`."""

    statement: Statement
    exercise: ast.expr
    answer: ast.expr


class Program:
    """The statements of a notebook's code cells, in order."""

    def __init__(self, notebook: Any) -> None:
        cells = code_cells(notebook).items()
        self.statements = [statement for cell in cells for statement in _statements(*cell)]

    def checks(self) -> Iterator[Check]:
        for statement in (s for s in self.statements if ".check(" in s.code):
            for call in ast.walk(statement.tree):
                match call:
                    case ast.Call(ast.Attribute(exercise, "check"), [answer, *_]):
                        yield Check(statement, exercise, answer)
                    case ast.Call(ast.Attribute(exercise, "check"), [], [first, *_]):
                        yield Check(statement, exercise, first.value)

    def sources(
        self,
        user: Statement,
        names: Iterable[str],
        ends: Collection[Statement] = (),
        read: Callable[[ast.AST], set[str]] = names_read,
    ) -> list[Statement]:
        """Return the statements from which `names` get the values that `user` sees, latest first.

        The search does not go on through those in `ends`. `read` says what a statement uses.
        """
        start, found = self.statements.index(user), set()
        wanted = [(start, name) for name in names]
        for before, name in wanted:
            for i in reversed(range(before)):
                if name in (s := self.statements[i]).binds or name in s.changes:
                    if i not in found and s not in ends:
                        # A function reads its variables when it is called, so they are traced back
                        # from `start`, and not from its definition.
                        at = start if isinstance(s.tree, _DEFINITIONS) else i
                        wanted += [(at, other) for other in read(s.tree)]
                    found.add(i)
                    if name in s.binds and not isinstance(s.tree, ast.AugAssign | ast.If | ast.For):
                        break
        return [self.statements[i] for i in sorted(found, reverse=True)]


def _names(tree: ast.AST, use: type) -> set[str]:
    return {n.id for n in ast.walk(tree) if isinstance(n, ast.Name) and isinstance(n.ctx, use)}


def _local_names(tree: ast.AST) -> set[str]:
    nodes = list(ast.walk(tree))
    scopes = (n for n in nodes if isinstance(n, (ast.comprehension, *_DEFINITIONS)))
    parameters = {n.arg for n in nodes if isinstance(n, ast.arg)}
    return parameters.union(*(_names(scope, ast.Store) for scope in scopes))


def _statements(cell: int, source: str) -> list[Statement]:
    # What only IPython reads becomes "pass", which keeps every line in its place.
    for code in source, _IPYTHON.sub(r"\1pass", source):
        with suppress(SyntaxError, ValueError, RecursionError), warnings.catch_warnings():
            warnings.simplefilter("ignore")
            return [Statement(cell, tree) for tree in ast.parse(code).body]
    return []
