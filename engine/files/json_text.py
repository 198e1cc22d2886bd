"""JSON as people save and type it, with located errors."""

from __future__ import annotations

import json
import math
import re
from collections import Counter
from typing import Any

from hjson import HjsonDecodeError, HjsonDecoder, decoder

from ..limits import MAX_JSON_BRACES
from ..problems import InputError, refuse
from ..suggest import DECIMAL_COMMA_FIX, quote
from .decoding import START, position
from .typography import DASHES, INVISIBLE, SPACES

decoder.WHITESPACE += SPACES + INVISIBLE  # it has no option for this
_STANDARD = json.JSONDecoder(
    parse_int=lambda digits: int(digits) if len(digits) < 300 else math.inf
)


def load_json(text: str, source: str = "") -> Any:
    """The parsed value. Comments, trailing commas, no-break spaces and `−` are accepted.

    Every number in it is finite, and no object had the same key twice.
    """
    if not text.strip():
        raise refuse("bad-json", "the file is empty", "save the JSON in it", START, source)
    if text.count("{") > MAX_JSON_BRACES:
        says = f"the JSON has more than the limit of {MAX_JSON_BRACES:,} objects"
        raise refuse("too-large", says, "split it into smaller files", START, source)
    try:
        return _Decoder().decode(text)
    except InputError as error:
        raise error.within(source) from None
    except (HjsonDecodeError, json.JSONDecodeError) as error:
        says, fix = _explain(error.msg, text[: error.pos], text[error.pos :].rstrip())
        raise refuse("bad-json", says, fix, position(text, error.pos), source) from None
    except IndexError:  # Hjson's way to say this
        raise refuse("bad-json", "a `/*` comment never ends", "add `*/`", START, source) from None
    except RecursionError:
        says = "the JSON is nested deeper than the limit of what can be read"
        raise refuse("too-deep", says, "nest it less deeply", START, source) from None


class _Decoder(HjsonDecoder):  # type: ignore[misc]
    """Hjson with JSON's own values: its text without quotes would hide mistakes."""

    def __init__(self) -> None:
        super().__init__(object_pairs_hook=list)
        self.parse_object, self.parse_string, self.parse_tfnns = _object, _string, _plain_value
        self.scan_once, self.scan_object_once = decoder.make_scanner(self)


def _object(state: tuple[str, int], *options: object) -> tuple[dict[str, Any], int]:
    pairs, end = decoder.JSONObject(state, *options)
    if len(found := dict(pairs)) < len(pairs):
        ((key, _),) = Counter(key for key, _ in pairs).most_common(1)
        says = f"the key {quote(key)} is in this object twice"
        raise refuse("duplicate", says, "keep one of them", position(state[0], state[1] - 1))
    return found, end


def _string(text: str, at: int, *options: object) -> tuple[str, int]:
    word, end = decoder.scanstring(text, at, *options)
    if re.search("[\ud800-\udfff]", word):
        says = "this string holds half of a `\\u` pair"
        raise refuse("bad-json", says, "remove it or add the other half", position(text, at - 1))
    return word, end


def _plain_value(_: object, text: str, at: int) -> tuple[Any, int]:
    minus = text[at] in DASHES and text[at + 1 : at + 2].isdigit()
    value, end = _STANDARD.raw_decode(text, at + minus)
    if not math.isfinite(value or 0):
        says = "this number is not finite"
        raise refuse("not-finite", says, "write an ordinary one", position(text, at))
    return -value if minus else value, end


def _explain(cause: str, before: str, rest: str) -> tuple[str, str]:
    if cause == "Extra data":
        return "there is more text after the JSON ends", "keep one JSON value in a file"
    if cause.startswith("Unterminated") or re.fullmatch(r"[\w.+\\-]*", rest):
        return "the JSON is cut off here", "copy or save the whole file again"
    if rest[0] in "‘’“”„":
        return f"JSON does not take the quote mark {rest[0]}", 'use straight double quotes (")'
    if rest[0].isdigit() and re.fullmatch(r"[0-9],|,", before[-2:]):
        return "this looks like a decimal comma", DECIMAL_COMMA_FIX
    return "this is not valid JSON", "check the commas, quotes and brackets around this place"
