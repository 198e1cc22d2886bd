"""The tables in `packs/words/voices.json`."""

from __future__ import annotations

import json
from functools import cache
from typing import Any

from ...packs_folder import PACKS


@cache
def table(name: str) -> dict[str, Any]:
    found: dict[str, Any] = json.loads((PACKS / "words" / "voices.json").read_bytes())[name]
    return found
