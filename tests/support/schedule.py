"""Which tests are slow, which share a worker, and which go first."""

import pytest

# These need no training, so a server of their own costs little, and the console's tests end sooner.
PAGES_ALONE = ("test_pages.py", "test_player.py", "test_pretrained.py")
LONGEST = ("console", "served", "pages")


def group_of(item):
    """A server's workers take seconds to load torch, so the tests that share a server share a worker."""
    if "console_server" in item.fixturenames:
        return "pages" if item.path.name in PAGES_ALONE else "console"
    return "served" if "shared_server" in item.fixturenames else item.nodeid.partition("::")[0]


def arrange(items):
    long_groups = set()
    for item in items:
        item.add_marker(pytest.mark.xdist_group(group_of(item)))
        if "browser" in item.fixturenames:
            item.add_marker("browser")
        elif item.nodeid.startswith("tests/system/"):
            item.add_marker("slow")
        if item.get_closest_marker("browser") or item.get_closest_marker("slow"):
            long_groups.add(group_of(item))

    def place(item):
        """The longest go first, or one core would be left to finish them alone."""
        group = group_of(item)
        rank = LONGEST.index(group) if group in LONGEST else len(LONGEST)
        return rank, group not in long_groups, item.get_closest_marker("last") is not None

    items.sort(key=place)
