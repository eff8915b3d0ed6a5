"""The students' copy of a master: an instructor's notebook, which may hold her answers."""

import ast
import re
from collections.abc import Mapping, Sequence
from copy import deepcopy
from typing import Any
from urllib.parse import unquote

from meetlab.exercises import catalogue, exercise

from .reading import tags
from .statements import Check, Program, Statement, names_read

__all__ = ["COMMENT", "KEEP", "is_master", "personal_copy", "without_answers"]

#: A cell with this tag is handed out as it is.
KEEP = "keep"
COMMENT = re.compile(r"(?s)<!--.*?-->")
_MARKED = re.compile(r"(?ims)^([ \t]*)#+ *BEGIN SOLUTION\b.*?(?:#+ *END SOLUTION\b[^\n]*|\Z)")
_SIGNS_OF_HOMEWORK = re.compile(r"\bexercise\(.*\bpoints=|\bprose\(|^homework\(")


def is_master(notebook: Any) -> bool:
    """Say whether a notebook is homework: it holds answers, gives points, or was handed out.

    A worked example counts as an answer, unless its cell has the tag ``keep``.
    """
    if any(_SIGNS_OF_HOMEWORK.search(s.code) for s in Program(notebook).statements):
        return True
    pairs = zip(notebook.cells, without_answers(notebook).cells, strict=True)
    return any(before.source != after.source for before, after in pairs)


def personal_copy(notebook: Any, seed: object = ..., **identity: str) -> Any:
    """Return a copy that calls `homework` with `identity`, and has `seed` if one is given."""
    notebook = deepcopy(notebook)
    statements = Program(notebook).statements
    arguments = ", ".join(f"{key}={value!r}" for key, value in identity.items())
    call = f"homework({arguments})  # Leave this line as it is."
    homework = ["from meetlab.exercises import homework", "", call]
    setting = next((s for s in statements if s.binds == {"SEED"}), None)
    # The call must come before the first exercise, or that one's solution could be shown.
    is_early = setting is next((s for s in statements if s is setting or s.makes_exercise), None)
    if setting:
        cell, first, last = setting.cell, setting.tree.lineno - 1, setting.tree.end_lineno
        lines = notebook.cells[cell].source.split("\n")
        own = [] if seed is ... else [f"SEED = {seed!r}  # These problems are yours."]
        # If the SEED line holds other statements too, it is kept, and the seed is set below it.
        is_alone = sum((s.cell, s.tree.lineno) == (cell, first + 1) for s in statements) == 1
        start = first if own and is_alone else last
        lines[start:last] = [*own, "", *homework] if is_early else own
        notebook.cells[cell].source = "\n".join(lines)
    cells = [c for c in notebook.cells if c.cell_type == "code" and c.source[:2] != "%%"]
    if cells and not (setting and is_early):
        cells[0].source = "\n".join([*homework, "", cells[0].source])
    for text in (c for c in notebook.cells if c.cell_type == "markdown"):
        text.source = COMMENT.sub("", text.source)
        # A picture that was pasted into a solution or a comment goes with it.
        for name in list(text.get("attachments", ())):
            if f"attachment:{name}" not in unquote(text.source):
                del text.attachments[name]
    return notebook


def without_answers(notebook: Any) -> Any:
    """Return a copy, cell for cell, in which each answer is the exercise's starter again."""
    notebook = deepcopy(notebook)
    notebook.metadata.pop("widgets", None)
    kept = {i for i, cell in enumerate(notebook.cells) if KEEP in tags(cell)}
    for cell in notebook.cells:
        cell.source = _MARKED.sub(r"\1...", cell.source)
        if cell.cell_type == "code":
            cell.update(outputs=[], execution_count=None)
    program = Program(notebook)
    new_code = _blanked_answers(program, kept)
    for statement in program.statements:
        if statement.cell not in kept and _blank_solutions(statement.tree):
            new_code[statement] = ast.unparse(statement.tree)
    for index in {statement.cell for statement in new_code}:
        cell = notebook.cells[index]
        codes = (new_code.get(s, _text(s, cell)) for s in program.statements if s.cell == index)
        cell.source = "\n".join(filter(None, codes)).strip()
    return notebook


def _blanked_answers(program: Program, kept: set[int]) -> dict[Statement, str]:
    """Return the new code of each statement that is part of an answer."""
    new_code: dict[Statement, str] = {}
    working: set[Statement] = set()
    checks = [c for c in program.checks() if _maker(program, c)]
    for check in (c for c in checks if c.statement.cell not in kept):
        sources = program.sources(check.statement, names_read(check.answer))
        name = check.answer.id if isinstance(check.answer, ast.Name) else None
        own = [s for s in sources if name in s.binds | s.changes]
        stub = _stub(_maker(program, check), name, own)
        if _is_starter([check.answer, *(s.tree for s in own)], stub):
            continue
        working |= {check.statement, *sources}
        if own:
            new_code |= dict.fromkeys(own, "") | {own[-1]: stub}
        elif name:
            new_code[check.statement] = f"{stub}\n{check.statement.code}"
        else:
            code = new_code.get(check.statement, check.statement.code)
            answer = rf"check\((answer=)?{re.escape(ast.unparse(check.answer))}"
            new_code[check.statement] = re.sub(answer, "check(...", code)
    given = {check.statement for check in checks}
    given |= {s for s in program.statements if s.cell in kept}
    return dict.fromkeys(_only_for_answers(program, working, new_code, given), "") | new_code


def _only_for_answers(
    program: Program,
    working: set[Statement],
    answers: Mapping[Statement, str],
    given: set[Statement],
) -> set[Statement]:
    """Return the statements in the answers' and `working`'s cells that nothing else needs."""
    makers = {s for s in program.statements if s.makes_exercise}
    # The last statement of a cell that makes an exercise shows the question, or its widget.
    shown = {s.cell: s for s in program.statements if s.cell in {m.cell for m in makers}}
    fixed = {s for s in shown.values() if isinstance(s.tree, ast.Expr)} - given | makers
    fixed |= {s for s in program.statements if s.is_import or "SEED" in s.binds}
    cells: set[int] = set()
    while (smaller := {s.cell for s in working - fixed} | {s.cell for s in answers}) != cells:
        cells = smaller
        for user in [s for s in program.statements if s.cell not in cells or s in fixed]:
            checked = [c.answer for c in program.checks() if c.statement is user]
            names = names_read(user.tree).difference(*map(names_read, checked))
            fixed.update(program.sources(user, names, answers))
    return {s for s in program.statements if s.cell in cells} - fixed - given


def _maker(program: Program, check: Check) -> Any:
    """Return the statement that makes the exercise, or None if another kind of thing is checked."""
    statements = [check.statement, *program.sources(check.statement, names_read(check.exercise))]
    return next((s for s in statements if s.makes_exercise), None)


def _stub(maker: Statement, name: str | None, own: list[Statement]) -> str:
    known = re.search(r"exercise\('([\w-]+)'", maker.code)
    if name and known and known[1] in catalogue().names:
        stub, _, variable = exercise(known[1]).starter.rpartition("ex.check(")
        stub = stub.strip().replace(variable.removesuffix(")"), name, 1)
    elif own and isinstance(function := own[-1].tree, ast.FunctionDef):
        stub = f"def {name}({ast.unparse(function.args)}):\n    return ..."
    else:
        stub = f"{name or 'answer'} = ..."
    return stub + "\n\n" * stub.startswith("def ")


def _is_starter(trees: Sequence[ast.AST], stub: str) -> bool:
    """Say whether code is the stub, or has a gap to fill. The dots of a type hint are no gap."""
    nodes = [node for tree in trees for node in ast.walk(tree)]
    hints = {part for node in nodes if isinstance(node, ast.Subscript) for part in ast.walk(node)}
    has_gap = any(getattr(node, "value", None) is ... for node in nodes if node not in hints)
    return has_gap or ast.unparse(ast.parse(stub)) in map(ast.unparse, trees)


def _blank_solutions(tree: ast.AST) -> bool:
    """Empty the working and the solution of each `Problem`, and say whether any held one."""
    before = ast.dump(tree)
    for call in (node for node in ast.walk(tree) if isinstance(node, ast.Call)):
        if ast.unparse(call.func).rpartition(".")[2] == "Problem":
            blanks = {"working": ast.List([], ast.Load()), "solution": ast.Constant("")}
            call.args[3:5] = list(blanks.values())[: len(call.args[3:5])]
            for keyword in call.keywords:
                keyword.value = blanks.get(keyword.arg or "", keyword.value)
    return ast.dump(tree) != before


def _text(statement: Statement, cell: Any) -> str:
    """Return a statement as it was typed, even a magic, which was parsed as ``pass``."""
    tree = statement.tree
    if hasattr(tree, "body") or isinstance(tree, ast.Pass):
        first = min(node.lineno for node in [tree, *getattr(tree, "decorator_list", [])])
        return "\n".join(cell.source.split("\n")[first - 1 : tree.end_lineno])
    return ast.get_source_segment(cell.source, tree) or ""
