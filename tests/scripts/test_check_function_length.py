import pytest

from scripts.check_function_length import main

PYTHON = 'def long():\n    """A docstring\n    of two lines."""\n\n    # a comment\n{body}'
FORMS = {
    # The file's name: its text, a line of its body, and the code lines that the text has of its own.
    "function.py": (PYTHON, "    x = 1  # one\n", 1),
    "method.py": ("class A:\n    @staticmethod\n    async def long(\n    ):\n{body}", "        x = 1\n", 2),
    "script": ("#!/usr/bin/env python\n" + PYTHON, "    x = '# not a comment'\n", 1),
    "function.ts": (
        "function long(): void {\n  /* a comment\n  of two lines */\n\n{body}}\n",
        "  x++; // one\n",
        2,
    ),
    "method.ts": ("class A {\n  long<T>(x: T) {\n{body}  }\n}\n", '    f("// not a comment");\n', 2),
    "component.tsx": ("const long = () => (\n  <p>\n\n{body}  </p>\n);\n", "    <b>it's</b>\n", 4),
}


@pytest.mark.parametrize("name", FORMS)
@pytest.mark.parametrize(("length", "status"), [(30, 0), (31, 1)])
def test_a_function_of_31_code_lines_fails_and_one_of_30_passes(tmp_path, capsys, name, length, status):
    text, line, own = FORMS[name]
    (tmp_path / name).write_text(text.replace("{body}", line * (length - own)))
    assert main([str(tmp_path)]) == status
    assert ("long has 31 code lines" in capsys.readouterr().out) == bool(status)


def test_a_path_that_is_not_there_does_not_pass(tmp_path):
    with pytest.raises(SystemExit, match="absent"):
        main([str(tmp_path / "absent")])
