"""A screenplay's cast: whoever speaks, and whoever its action names in capitals."""

from __future__ import annotations

import re
from collections.abc import Iterable
from dataclasses import dataclass, field

from ...cast.describing.naming import body_called, describing_words, suggested_by
from ...problems import Where
from . import vocabulary as english
from .builder import CartoonBuilder, clean_text, key_of
from .cast_lists import add_member
from .things import prop_called
from .verbs import BODY_PARTS, is_verb
from .words import is_lead_in

_CAPITALS = r"(?:(?:MR|MRS|MS|DR|ST|PROF)\. )?[^\W\d_a-z]{2}[^\Wa-z]*(?:['’-][^\Wa-z]+)*"
_NAME = re.compile(rf"(?<![\w'’-]){_CAPITALS}(?: (?:{_CAPITALS}|#?\d\b)){{0,3}}(?![\w-]|['’][A-Z])")
_IN_BRACKETS = re.compile(r" ?\(([^()]{1,200})\)")
_AFTER_A_COMMA = re.compile(r", ([^,.;!?]{1,120})")
_BEFORE = re.compile(r"(?i)\b(?:an?|the|his|her|their) ((?:[a-z-]+,? ){0,4})$")
_FIRST_NAMES: dict[str, str] = english.meanings("first names")
_PRONOUNS: dict[str, str] = english.meanings("subject pronouns") | english.meanings("owners")
_NOT_THINGS = english.listed("not things")
_OWN_BODY = "|".join(BODY_PARTS)


@dataclass
class _Character:
    name: str
    where: Where
    described: list[str] = field(default_factory=list)
    aliases: set[str] = field(default_factory=set)
    is_introduced: bool = False


def usual_case(name: str) -> str:
    """As "Anna" and "Mr. O'Neil", for names that are in capitals."""
    if not re.sub(r"\bMa?c", "", name).isupper():
        return name
    cased = re.sub(r"[^\W_]+", lambda it: it[0] if re.search(r"\d", it[0]) else it[0].title(), name)
    return re.sub(r"(?<=['’])S\b", "s", cased)


class Introductions:
    def __init__(self, builder: CartoonBuilder) -> None:
        self.builder = builder
        self._characters: dict[str, _Character] = {}
        self._action: list[str] = []

    def speaks(self, name: str, where: Where) -> None:
        if not self.builder.known(name):
            self._characters.setdefault(key_of(name), _Character(usual_case(name), where))

    def without_descriptions(self, text: str, where: Where) -> str:
        """Notes whom a paragraph introduces, and blanks what it says of their looks."""
        for found in _NAME.finditer(text):
            if not found[0].isupper() or text[found.start()] == " ":
                continue
            start, end, words = self._description(text, found)
            character = self._character(found[0], words, text[end:], start < found.start(), where)
            if character is None and not self.builder.known(found[0]):
                continue
            if character and not character.is_introduced:
                character.described, character.is_introduced = words, True
            blanks = " " * (found.start() - start), " " * (end - found.end())
            text = text[:start] + blanks[0] + found[0] + blanks[1] + text[end:]
        self._action.append(text)
        return text

    def _description(self, text: str, name: re.Match[str]) -> tuple[int, int, list[str]]:
        """Where the words about a name start and end, and those words."""
        start, end, words = name.start(), name.end(), []
        before = _BEFORE.search(text, max(start - 80, 0), start)
        if before and not any(
            is_verb([it]) or it in english.PREPOSITIONS for it in before[1].split()
        ):
            start, words = before.start(), [before[1]]
        if brackets := _IN_BRACKETS.match(text, end):
            end, words = brackets.end(), [*words, brackets[1]]
        count = len(words)
        while (part := _AFTER_A_COMMA.match(text, end)) and self._only_describes(part[1]):
            end, words = part.end(), [*words, part[1]]
        closes = text[end : end + 1] == "," and (len(words) > count or bool(brackets))
        return start, end + (closes and not _NAME.match(text, end + 2)), words

    def _only_describes(self, part: str) -> bool:
        words = part.split() or [""]
        first = words[0].lower()
        is_someone = bool(_NAME.match(part)) or key_of(first) in self._characters
        is_an_act = is_verb(words) and first.endswith(("s", "ing")) and first != "glasses"
        joins = first in ("and", "then", "who", "as", "while", "is", "has")
        is_a_verb = re.fullmatch("[a-z]+[^s']s", first) and not describing_words(first)
        return not (is_someone or is_an_act or joins or is_a_verb)

    def _character(
        self, name: str, words: list[str], after: str, has_article: bool, where: Where
    ) -> _Character | None:
        """Capitals are also for sounds and things, so a new name must look like someone's."""
        key = key_of(name)
        if self.builder.known(name):
            return None
        if key in self._characters:
            return self._characters[key]
        parts = key.split()
        alike = [it for part, it in self._characters.items() if part in (parts[0], parts[-1])]
        is_titled = suggested_by(name) and len(parts) == 2 and parts[0].endswith(".")
        if (
            len(alike) == 1
            and not alike[0].is_introduced
            and not (is_titled and alike[0].described)
        ):
            alike[0].aliases.add(key)
            words += [suggested_by(name), _FIRST_NAMES.get(parts[0], "")]
            return alike[0]
        following = after.split()[:4]
        acts = bool(following) and bool(is_verb(following) or is_lead_in(following[0]))
        is_a_word = is_verb(parts[-1:]) or prop_called(parts[-1]) or parts[-1] in _NOT_THINGS
        is_a_word = (
            is_a_word or not english.NOT_PEOPLE.isdisjoint(parts) or parts[0] in english.ARTICLES
        )
        has_an_age = not has_article and bool(describing_words(", ".join(words)))
        is_someone = body_called(parts[-1]) or suggested_by(name) or parts[0] in _FIRST_NAMES
        if not (has_an_age or is_someone or (acts and not is_a_word and not has_article)):
            return None
        return self._characters.setdefault(key, _Character(usual_case(name), where))

    def cast(self) -> None:
        """In the order in which they appear."""
        action = "\n".join(self._action)
        places = {key: _first_place(key, action) for key in list(self._characters)[:100]}
        order = sorted(self._characters, key=lambda key: self._characters[key].where.line)
        for key in sorted(order, key=lambda key: places.get(key, len(action))):
            character = self._characters[key]
            described = describing_words(", ".join(filter(None, character.described)))
            sex = (
                ""
                if key not in places or _names_a_body(character.name, described)
                else _sex(key, action)
            )
            with self.builder.noting():
                name, count = (
                    clean_text(character.name, character.where),
                    len(self.builder.problems),
                )
                details = ", ".join(filter(None, (sex, described)))
                added = add_member(self.builder, name, details, character.where, character.where)
                del self.builder.problems[count:]  # prose says much that no body can show
                for alias in character.aliases:
                    self.builder.alias(alias, added)


def _first_place(key: str, action: str) -> int:
    found = re.search(rf"(?i)\b{re.escape(key)}\b", action)
    return found.start() if found else len(action)


def _names_a_body(name: str, described: str) -> bool:
    words: Iterable[str] = re.findall(r"\w+", f"{suggested_by(name)} {described}")
    return any(body_called(word) not in (None, "person", "kid", "baby") for word in words)


def _sex(key: str, action: str) -> str:
    """By the pronouns of sentences that are about nobody else, or else by a common first name."""
    alone = rf"(?i:\b{re.escape(key)}\b)[ ,a-z]{{1,80}}?"
    own = re.findall(
        rf"{alone}(?<!s on )(?<!pats )(?<!takes )\b(his|her) (?:{_OWN_BODY})\b(?<!hand)", action
    )
    next_ones = re.findall(rf"(?m)(?:^|\. ) *{alone}\. +(He|She)\b", action)
    sexes = {_PRONOUNS[word.lower()] for word in (*own, *next_ones)}
    return sexes.pop() if len(sexes) == 1 else _FIRST_NAMES.get(key.split()[0], "")
