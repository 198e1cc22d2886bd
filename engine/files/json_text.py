"""JSON as people save and type it, with a depth limit and located errors."""

from __future__ import annotations

import json
import math
import re
from typing import Any

from ..language.spelling import DASHES, DECIMAL_COMMA_FIX, INVISIBLE, SPACES
from ..limits import MAX_JSON_DEPTH
from ..problems import InputError, refuse
from ..suggest import quote
from .decoding import position

_COMMENT = r"(?:\#|//)[^\n]*+"
_TOKEN = re.compile(
    rf"""(?P<string>"(?:[^"\\\n]|\\.)*+"?)(?P<colon>[\s{INVISIBLE}]*+:)?
    | (?P<open>[\[{{]) | (?P<close>[\]}}])
    | (?P<blank>{_COMMENT} | [{SPACES}{INVISIBLE}]++ | ,(?=(?:\s|{_COMMENT})*+[\]}}]))
    | (?P<minus>[{DASHES}])
    | (?P<number>NaN | Infinity | [0-9]++(?:\.[0-9]++)?+(?:[eE][-+]?[0-9]++)?+)""",
    re.VERBOSE,
)
_SURROGATE = re.compile("[\ud800-\udfff]")


def load_json(text: str, source: str = "") -> Any:
    """The parsed value. Comments, trailing commas, no-break spaces and `−` are accepted.

    Every number in it is finite, and no object had the same key twice.
    """
    try:
        clean = _TOKEN.sub(_Cleaner(text).replace, text)
        return json.loads(clean)
    except InputError as error:
        raise error.within(source) from None
    except json.JSONDecodeError as error:
        says, fix = _explain(error)
        raise refuse("bad-json", says, fix, position(text, error.pos), source) from None


class _Cleaner:
    """Replaces each token with strict JSON of the same length, so that positions hold."""

    def __init__(self, text: str) -> None:
        self._text = text
        self._keys: list[set[str]] = []  # one for each open bracket

    def replace(self, token: re.Match[str]) -> str:
        if token["string"]:
            self._check_string(token)
            return token["string"] + ":".rjust(len(token["colon"])) if token["colon"] else token[0]
        if token["open"]:
            self._keys.append(set())
            if len(self._keys) > MAX_JSON_DEPTH:
                says = f"the JSON is nested deeper than the limit of {MAX_JSON_DEPTH}"
                raise self._refuse(token, "too-deep", says, "nest it less deeply")
        elif token["close"]:
            del self._keys[-1:]
        elif token["number"]:
            if not math.isfinite(float(token[0])):
                says = "this number is not finite"
                raise self._refuse(token, "not-finite", says, "write an ordinary one")
        else:
            return "-" if token["minus"] else " " * len(token[0])
        return token[0]

    def _check_string(self, token: re.Match[str]) -> None:
        word = token["string"][1:-1]
        if "\\" in word:
            try:
                word = json.loads(token["string"])
            except json.JSONDecodeError:
                return  # reported in its turn, when the whole text is parsed
            if _SURROGATE.search(word):
                says = "this string holds half of a `\\u` pair"
                raise self._refuse(token, "bad-json", says, "remove it or add the other half")
        if token["colon"] and self._keys:
            if word in self._keys[-1]:
                says = f"the key {quote(word)} is in this object twice"
                raise self._refuse(token, "duplicate", says, "keep one of them")
            self._keys[-1].add(word)

    def _refuse(self, token: re.Match[str], code: str, says: str, fix: str) -> InputError:
        return refuse(code, says, fix, position(self._text, token.start()))


def _explain(error: json.JSONDecodeError) -> tuple[str, str]:
    before, rest = error.doc[: error.pos], error.doc[error.pos :].rstrip()
    if not error.doc.strip():
        return "the file is empty", "save the JSON in it"
    if error.msg == "Extra data":
        return "there is more text after the JSON ends", "keep one JSON value in a file"
    if error.msg.startswith("Unterminated") or re.fullmatch(r"[\w.+\\-]*", rest):
        return "the JSON is cut off here", "copy or save the whole file again"
    if rest[0] in "'‘’“”„":
        return f"JSON does not take the quote mark {rest[0]}", 'use straight double quotes (")'
    if rest[0].isdigit() and re.fullmatch(r"[0-9],|,", before[-2:]):
        return "this looks like a decimal comma", DECIMAL_COMMA_FIX
    cause = error.msg.removesuffix(" at").replace("Expecting", "expected")
    says = f"this is not valid JSON ({cause[0].lower()}{cause[1:]})"
    return says, "check the commas, quotes and brackets just before this place"
