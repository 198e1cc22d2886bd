"""A screenplay's cast: whoever speaks, and whoever its action names in capitals."""

from __future__ import annotations

import re
from dataclasses import dataclass, field

from .... import limits
from ....cast.describing.naming import body_called, describing_words, suggested_by
from ....cast.describing.people import is_person, sex_of
from ....cast.describing.vocabulary import phrases
from ....cast.description import Description
from ....problems import Where
from .. import vocabulary as english
from ..builder import CartoonBuilder, clean_text, key_of
from ..directions.verbs import BODY_PARTS, is_verb
from ..directions.words import is_lead_in
from ..scripts.cast_lists import add_member
from ..things import prop_called

_CAPITALS = r"(?:(?:MR|MRS|MS|DR|ST|PROF)\. )?[^\W\d_a-z]{2}[^\Wa-z]*(?:['’-][^\Wa-z]+)*"
_NAME = re.compile(rf"(?<![\w'’-]){_CAPITALS}(?: (?:{_CAPITALS}|#?\d\b)){{0,3}}(?![\w-]|['’][A-Z])")
_IN_BRACKETS = re.compile(r" ?\(([^()]{1,200})\)")
_AFTER_A_COMMA = re.compile(r", ([^,.;!?]{1,120})")
_BEFORE = re.compile(r"(?i)\b(?:an?|the|his|her|their) ((?:[a-z-]+,? ){0,4})$")
_PRONOUNS: dict[str, str] = english.meanings("subject pronouns") | english.meanings("owners")
_NOT_THINGS = english.listed("not things")
_MOST_NAMES = 3 * limits.MAX_CAST  # some will turn out to do nothing
_MOVES_ITS_OWN = "|".join(english.listed("moves its own"))
_OWN_BODY = "|".join(BODY_PARTS)


@dataclass
class _Character:
    name: str
    where: Where
    speaks: bool = False
    described: list[str] = field(default_factory=list)
    aliases: set[str] = field(default_factory=set)
    is_introduced: bool = False


def usual_case(name: str) -> str:
    """As "Anna" and "Mr. O'Neil", for names that are in capitals."""
    if not re.sub(r"\bMa?c", "", name).isupper():
        return name
    cased = re.sub(r"[^\W_]+", lambda it: it[0] if re.search(r"\d", it[0]) else it[0].title(), name)
    cased = re.sub(r"(?<=\bMc)[a-z]", lambda it: it[0].upper(), cased)
    return re.sub(r"(?<=['’])S\b", "s", cased)


class Introductions:
    def __init__(self, builder: CartoonBuilder) -> None:
        self.builder = builder
        self._characters: dict[str, _Character] = {}
        self._action: list[str] = []

    def speaks(self, name: str, where: Where) -> None:
        if not self.builder.known(name):
            self._characters.setdefault(key_of(name), _Character(usual_case(name), where, True))

    def without_descriptions(self, text: str, where: Where) -> str:
        """Notes whom a paragraph introduces, and blanks what it says of their looks."""
        for found in _NAME.finditer(text):
            if not found[0].isupper():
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
        is_plain = before and english.PREPOSITIONS.keys().isdisjoint(before[1].split())
        if before and is_plain and not any(is_verb([word]) for word in before[1].split()):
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
        key = key_of(name)
        if self.builder.known(name):
            return None
        if key in self._characters or len(self._characters) > _MOST_NAMES:
            return self._characters.get(key)
        # ANNA SMITH is introduced in full, and speaks as ANNA.
        alike = [it for part, it in self._characters.items() if f" {part} " in f" {key} "]
        if len(alike) == 1 and not alike[0].is_introduced:
            alike[0].aliases.add(key)
            words += [suggested_by(name), english.FIRST_NAMES.get(key.split()[0], "")]
            return alike[0]
        if not _is_someone(name, words, after.split()[:4], has_article):
            return None
        return self._characters.setdefault(key, _Character(usual_case(name), where))

    def cast(self) -> None:
        """In the order in which the action names them."""
        action, characters = "\n".join(self._action), self._characters
        is_crowded = len(characters) + len(self.builder.cast) > limits.MAX_CAST
        keys = [key for key in characters if characters[key].speaks or not is_crowded]
        keys = keys[: limits.MAX_CAST + 1]
        for key in sorted(keys, key=lambda key: _first_place(key, action)):
            with self.builder.noting():
                self._add(key, characters[key], action)
        self.builder.alias_short_names()

    def _add(self, key: str, character: _Character, action: str) -> None:
        builder, where = self.builder, character.where
        words = filter(None, (*character.described, _last_word_if_a_person(key)))
        described = describing_words(", ".join(words))
        sex = "" if _names_a_body(character.name, described) else _sex(key, action)
        details, count = ", ".join(filter(None, (sex, described))), len(builder.problems)
        added = add_member(builder, clean_text(character.name, where), details, where, where)
        del builder.problems[count:]  # prose says much that no body can show
        for alias in character.aliases:
            builder.alias(alias, added)


def _is_someone(name: str, described: list[str], following: list[str], has_article: bool) -> bool:
    """Capitals are also for sounds and things, so a name that never speaks must look like one."""
    parts = key_of(name).split()
    if body_called(parts[-1]) or suggested_by(name) or parts[0] in english.FIRST_NAMES:
        return True
    if has_article:
        return described[0].endswith(", ")  # "her dog, REX"
    is_a_word = is_verb(parts[-1:]) or prop_called(parts[-1]) or parts[-1] in _NOT_THINGS
    is_a_word = is_a_word or any(it in english.NOT_PEOPLE or it in english.ARTICLES for it in parts)
    acts = following and (is_verb(following) or is_lead_in(following[0]))
    return bool(describing_words(", ".join(described)) or (acts and not is_a_word))


def _first_place(key: str, action: str) -> int:
    found = re.search(rf"(?i)\b{re.escape(key)}\b", action)
    return found.start() if found else len(action)


def _last_word_if_a_person(key: str) -> str:
    """The "man" of HANDSOME MAN, and not the "fox" of MR FOX, which may be a surname."""
    first, _, word = key.rpartition(" ")
    is_a_person = (body := body_called(word)) and is_person(Description(body))
    return word if first and is_a_person and word not in phrases("also given names") else ""


def _names_a_body(name: str, described: str) -> bool:
    """One that leaves no doubt of its sex, as a dog's or a girl's does."""
    bodies = map(body_called, re.findall(r"\w+", f"{suggested_by(name)} {described}"))
    return any(body and (sex_of(body) or not is_person(Description(body))) for body in bodies)


def _sex(key: str, action: str) -> str:
    """By the pronouns of sentences that are about nobody else, or else by a common first name."""
    alone = (
        rf"(?i:\b{re.escape(key)}\b)(?:(?!\b(?:him|her)\b(?! (?:{_OWN_BODY})\b))[ ,a-z]){{1,80}}?"
    )
    own = re.findall(rf"{alone}\b(?:{_MOVES_ITS_OWN}) (his|her) (?:{_OWN_BODY})\b(?<!hand)", action)
    next_ones = re.findall(rf"(?m)(?:^|\. ) *{alone}\. +(He|She)\b", action)
    sexes = {_PRONOUNS[word.lower()] for word in (*own, *next_ones)}
    return sexes.pop() if len(sexes) == 1 else english.FIRST_NAMES.get(key.split()[0], "")
