"""The forms refuse what the API refuses. This needs no browser."""

from scripts.write_console_ranges import FILE, fresh_ranges


def test_the_consoles_ranges_are_the_apis():
    assert FILE.read_text() == fresh_ranges(), "Run scripts/write_console_ranges.py."
