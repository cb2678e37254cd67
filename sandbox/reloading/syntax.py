"""What can be learnt about a module's file without running it."""

import ast
from functools import lru_cache
from typing import NamedTuple


class Syntax(NamedTuple):
    tree: ast.Module
    imports: frozenset[str]  # Of the files beside it.
    attributes: frozenset[str]  # Every name after a dot.
    actions_read: frozenset[str]  # By name, as in `motor.input.held("jump")`.

    def line_of(self, name: str) -> int | None:
        for node in ast.walk(self.tree):
            match node:
                case ast.ClassDef(name=found) | ast.FunctionDef(name=found) | ast.Name(id=found):
                    if found == name:
                        return node.lineno
        return None


@lru_cache(maxsize=40)  # Each rehearsal and each lap of a playtest loads every module afresh.
def parse(text: str, filename: str) -> Syntax:
    tree = ast.parse(text, filename)
    imports, attributes, actions = set[str](), set[str](), set[str]()
    for node in ast.walk(tree):
        match node:
            case ast.Attribute(attr=name):
                attributes.add(name)
            case ast.ImportFrom(level=1):
                imports.update([node.module] if node.module else (a.name for a in node.names))
            case ast.Call(
                func=ast.Attribute(value=ast.Attribute(attr="input")),
                args=[ast.Constant(value=str(action)), *_],
            ):
                actions.add(action)
    return Syntax(tree, frozenset(imports), frozenset(attributes), frozenset(actions))
