#!/usr/bin/env python
"""Fails if a Python or TypeScript function has more than 30 code lines.

A code line is any from the signature to the end that is not blank, a comment or a docstring.
Usage: uv run scripts/check_function_length.py [FILE_OR_FOLDER ...]
"""

import ast
import io
import sys
import tokenize
from collections.abc import Iterator
from pathlib import Path
from typing import NamedTuple

import tree_sitter_typescript
from tree_sitter import Language, Node, Parser

LIMIT = 30
ROOT = Path(__file__).resolve().parent.parent
NOT_OURS = {"node_modules", "static", "console", "datas", "dist", "__pycache__"}

GRAMMARS = {".ts": tree_sitter_typescript.language_typescript, ".tsx": tree_sitter_typescript.language_tsx}
GRAMMARS[".js"] = GRAMMARS[".tsx"]
SCRIPT_FUNCTIONS = {
    "arrow_function",
    "function_declaration",
    "function_expression",
    "generator_function",
    "generator_function_declaration",
    "method_definition",
}
NOT_CODE = {tokenize.COMMENT, tokenize.NL, tokenize.NEWLINE, tokenize.INDENT, tokenize.DEDENT}


class Function(NamedTuple):
    name: str
    first: int
    last: int


def parse_python(source: str) -> tuple[list[Function], set[int]]:
    """Return the functions, and the numbers of the lines that hold code."""
    tokens = (t for t in tokenize.generate_tokens(io.StringIO(source).readline) if t.type not in NOT_CODE)
    code = {line for token in tokens for line in range(token.start[0], token.end[0] + 1)}
    functions = []
    for node in ast.walk(ast.parse(source)):
        if isinstance(node, ast.FunctionDef | ast.AsyncFunctionDef | ast.Lambda):
            functions.append(Function(getattr(node, "name", "lambda"), node.lineno, node.end_lineno or 0))
        if isinstance(node, ast.FunctionDef | ast.AsyncFunctionDef | ast.ClassDef) and ast.get_docstring(
            node
        ):
            code -= set(range(node.body[0].lineno, (node.body[0].end_lineno or 0) + 1))
    return functions, code


def parse_script(source: str, suffix: str) -> tuple[list[Function], set[int]]:
    tree = Parser(Language(GRAMMARS[suffix]())).parse(source.encode())
    functions, code = [], set[int]()
    for node in _descendants(tree.root_node):
        first, last = node.start_point[0] + 1, node.end_point[0] + 1
        if node.is_named and node.type in SCRIPT_FUNCTIONS:
            functions.append(Function(_script_name(node), first, last))
        elif node.child_count == 0 and node.type != "comment":
            code.update(range(first, last + 1))
    return functions, code


def _descendants(root: Node) -> Iterator[Node]:
    waiting = [root]
    while waiting:
        node = waiting.pop()
        waiting.extend(node.children)
        yield node


def _script_name(function: Node) -> str:
    name = function.child_by_field_name("name") or (
        function.parent and function.parent.child_by_field_name("name")
    )
    return name.text.decode() if name and name.text else "(anonymous)"


def offences(path: Path) -> Iterator[str]:
    source = path.read_text(encoding="utf-8")
    functions, code = parse_script(source, path.suffix) if path.suffix in GRAMMARS else parse_python(source)
    code -= {number for number, line in enumerate(source.split("\n"), start=1) if not line.strip()}
    for function in sorted(functions, key=lambda function: function.first):
        length = len(code.intersection(range(function.first, function.last + 1)))
        if length > LIMIT:
            yield f"{path}:{function.first}: {function.name} has {length} code lines; the limit is {LIMIT}"


def sources(path: Path) -> Iterator[Path]:
    if path.is_dir():
        for child in sorted(path.iterdir()):
            if not child.name.startswith(".") and child.name not in NOT_OURS:
                yield from sources(child)
    elif path.suffix in (".py", *GRAMMARS) or (not path.suffix and _runs_python(path)):
        yield path


def _runs_python(path: Path) -> bool:
    with path.open("rb") as file:
        first_line = file.readline(200)
    return first_line.startswith(b"#!") and b"python" in first_line


def main(arguments: list[str]) -> int:
    paths = [Path(argument) for argument in arguments] or [ROOT]
    if absent := [path for path in paths if not path.exists()]:
        sys.exit(f"There is no {absent[0]}.")
    checked = [source for path in paths for source in sources(path)]
    found = [offence for source in checked for offence in offences(source)]
    print("\n".join(found) or f"No function in {len(checked)} files has more than {LIMIT} code lines.")
    return 1 if found else 0


if __name__ == "__main__":
    sys.exit(main(sys.argv[1:]))
