from pathlib import Path

import pytest

FIXTURES = Path(__file__).parents[1] / "fixtures" / "moves"


@pytest.fixture(scope="session")
def page():
    """A page of our own that is laid out like a published one, and uses every block."""
    return (FIXTURES / "shiver-page.txt").read_text(encoding="utf-8")


@pytest.fixture(scope="session")
def listing(page):
    return page[page.index("settings:") : page.index("\nshow the side view —")]


@pytest.fixture(scope="session")
def pack():
    """The same move in version 1 of the pack format, with described settings."""
    return (FIXTURES / "shiver-v1.json").read_text(encoding="utf-8")
