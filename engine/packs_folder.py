"""Where the data that ships with the package lives."""

from pathlib import Path

PACKS = Path(__file__).parent.parent / "packs"
