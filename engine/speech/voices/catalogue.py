"""Piper's published voices and their languages, from `packs/voices.json`."""

from __future__ import annotations

import json
import re
from dataclasses import dataclass, replace
from functools import cache
from pathlib import Path
from typing import Any

from ...packs_folder import PACKS

ENGLISH = "en"


@dataclass(frozen=True)
class Listed:
    key: str  # "en_US-john-medium"
    language: str  # "en_US"
    sex: str = ""  # "male" or "female", where that is known
    licence: str = ""
    free: bool | None = None  # whether a film that uses it may be sold
    usual: bool = False  # it is cast without being asked for
    speakers: int = 1
    cast: tuple[tuple[str, str], ...] = ()  # those of its speakers whose sex is known, with that
    path: str = ""  # its folder on the hub; the user's own voice has none
    size: int = 0
    md5: str = ""
    config_md5: str = ""
    file: Path | None = None  # its model, where that is on this machine

    @property
    def family(self) -> str:
        return family_of(self.language)

    def each_speaker(self) -> list[Listed]:
        named = (replace(self, key=f"{self.key}#{name}", sex=sex) for name, sex in self.cast)
        return [*named] or [self]

    @property
    def name(self) -> str:
        return self.key.split("-")[1] if self.key.count("-") == 2 else self.key


def family_of(language: str) -> str:
    return re.split("[-_]", language)[0].lower()


@cache
def _pack() -> dict[str, Any]:
    pack: dict[str, Any] = json.loads((PACKS / "voices.json").read_bytes())
    return pack


@cache
def published() -> dict[str, Listed]:
    plain = ("sex", "licence", "free", "usual", "speakers", "path", "md5", "config_md5")
    return {
        row["key"]: Listed(
            row["key"],
            row["key"].partition("-")[0],
            size=row["bytes"],
            cast=tuple(row.get("cast", {}).items()),
            **{name: row[name] for name in plain if name in row},
        )
        for row in _pack()["voices"]
    }


def language_name(language: str) -> str:
    return str(_pack()["languages"].get(family_of(language), [language])[0])


def language_in(text: str) -> str | None:
    """The code for "de", "pt-BR", "German" or "simple English (A2)"."""
    languages: dict[str, list[str]] = _pack()["languages"]
    code = re.match(r"(?i)([a-z]{2,3})(?:[-_]([a-z]{2}))?(?:\s*\(.*)?\.?$", text.strip())
    if code and code[1].lower() in languages:
        return code[1].lower() + (f"_{code[2].upper()}" if code[2] else "")
    found = (
        (at.start(), family)
        for family, names in languages.items()
        for name in names
        if (at := re.search(rf"(?<!\w){re.escape(name.casefold())}(?!\w)", text.casefold()))
    )
    return min(found, default=(0, None))[1]
