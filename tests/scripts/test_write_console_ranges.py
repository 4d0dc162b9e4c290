from scripts.write_console_ranges import FILE, fresh_ranges


def test_the_consoles_ranges_are_the_apis():
    assert FILE.read_text() == fresh_ranges(), "run `uv run scripts/write_console_ranges.py`"
