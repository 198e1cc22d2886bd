"""What both readers keep as they go: the cast so far, and every problem found."""

from __future__ import annotations

import re
import unicodedata
from collections.abc import Iterator, Mapping, Sequence
from contextlib import contextmanager
from dataclasses import replace
from functools import partial
from pathlib import Path

from ... import limits
from ...cast.describing.naming import body_called, suggested_by
from ...cast.describing.people import could_be_called
from ...cast.describing.reading import Reading, read_description
from ...cast.describing.terms import terms_of
from ...cast.description import Description
from ...files.inputs import note_input
from ...files.pictures import PICTURE_SUFFIXES, read_picture_file
from ...language.library import library_move
from ...language.program import Move
from ...language.reading import read_move_file
from ...language.recording_files import RECORDING_SUFFIXES, Reference, read_recorded, reference_in
from ...language.spelling import VISIBLE_ONLY
from ...language.tweaks import with_settings
from ...problems import NOWHERE, InputError, Problem, Where, refuse, warning
from ...speech.voices.wishes import Wish
from ...staging.places import find_place, place_names
from ...suggest import nearest, quote
from ..model import NARRATOR, Cartoon, CartoonScene, Member, Shape, count_played, walk
from .settings import place_in, place_named
from .things import Things, prop_called, stand_in_warnings
from .vocabulary import FIRST_NAMES, PLURALS

DEFAULT_PLACE, INDOORS = "meadow", "room"
SOUND_SUFFIXES = (".wav", ".mp3", ".ogg", ".flac", ".m4a", ".oga", ".opus")
RIG_SUFFIXES = (".blend", ".glb", ".gltf", ".vrm", ".fbx")
MODEL_SUFFIXES = (".glb", ".gltf", ".fbx", ".obj", ".blend")
MOVE_SUFFIXES = (".txt", ".json")


def key_of(name: str) -> str:
    """A name as it is matched: in any letter case, spacing or Unicode form."""
    folded = unicodedata.normalize("NFKC", name).casefold().replace("’", "'")
    return " ".join(folded.translate(VISIBLE_ONLY).split()).lstrip("@")


def quoted(value: object) -> str:
    return quote(" ".join(str(value).split()))


def clean_text(text: str, where: Where) -> str:
    """Words to show: on one line, with nothing that a font or a file cannot hold."""
    if len(text) > limits.MAX_LINE_CHARACTERS:
        says = f"this text has {len(text):,} characters"
        fix = f"split it into lines of at most {limits.MAX_LINE_CHARACTERS:,}"
        raise refuse("line-too-long", says, fix, where)
    shown = "".join(" " if unicodedata.category(c) in ("Cc", "Cs") else c for c in text)
    return " ".join(unicodedata.normalize("NFC", shown).split())


def set_up(move: Move, settings: Mapping[str, str | float], where: Where) -> Move:
    try:
        return with_settings(move, settings) if settings else move
    except InputError as error:
        located = (replace(each, where=where, source="") for each in error.problems)
        raise InputError(located) from error


class CartoonBuilder:
    def __init__(self, source: str, folder: Path) -> None:
        self.source = source
        self.folder = folder
        self.cast: dict[str, Member] = {}
        self.cast_is_given = False
        self.things = Things()
        self.shape: Shape | None = None
        self.language = "", NOWHERE
        self._wishes: list[tuple[str, Wish]] = []
        self._pictures: set[Path] = set()
        self.problems: list[Problem] = []
        self._keys: dict[str, str] = {}
        self._moves: dict[str, Move] = {}
        self.kept: dict[str, Move] = {}

    def warn(self, code: str, says: str, fix: str, where: Where) -> None:
        self.problems.append(warning(code, says, fix, where))

    @contextmanager
    def noting(self) -> Iterator[None]:
        """Keeps an error for the end, so that one run reports them all."""
        try:
            yield
        except InputError as error:
            self.problems += error.problems

    def known(self, name: str) -> str | None:
        key = key_of(name)
        return self._keys.get(key) or self._keys.get(key.rstrip(".,!"))

    @property
    def names(self) -> tuple[str, ...]:
        return tuple(self._keys)

    def add(self, member: Member) -> str:
        if not member.key or len(member.name) > limits.MAX_NAME_CHARACTERS:
            fix = f"use a name of 1 to {limits.MAX_NAME_CHARACTERS} characters"
            raise refuse("bad-name", f"{quoted(member.name)} is not a name", fix, member.where)
        if member.key in self.cast:
            says = f"{member.name} is in the cast twice, and the later entry is used"
            self.warn("cast-twice", says, "give each character its own name", member.where)
        elif len(self.cast) >= limits.MAX_CAST:
            says = f"{quoted(member.name)} is one character too many"
            fix = f"keep the cast to the limit of {limits.MAX_CAST}"
            raise refuse("cast-too-large", says, fix, member.where)
        self.cast[member.key] = member
        self._keys[member.key] = member.key
        self._keys.setdefault(key_of(member.name), member.key)
        return member.key

    def wish_for(self, name: str, wish: Wish) -> None:
        """The voice of a character, who may not be cast yet, or of NARRATOR."""
        self._wishes += [(name, wish)] * (wish != Wish())

    def forget(self, keys: Sequence[str]) -> None:
        if keys:
            self.cast = {key: member for key, member in self.cast.items() if key not in keys}
            self._keys = {name: key for name, key in self._keys.items() if key not in keys}

    def alias(self, name: str, key: str) -> None:
        self._keys.setdefault(key_of(name), key)

    def alias_short_names(self) -> None:
        """Anna Smith also answers to Anna and to Smith, where nobody else could."""
        names = ((key, member.name.split()) for key, member in self.cast.items())
        ends = [(key_of(words[at]), key) for key, words in names if words[1:] for at in (0, -1)]
        for word, key in ends:
            is_a_title = suggested_by(f"{word} Smith")
            is_a_word = is_a_title or prop_called(word) or _describes(word)
            is_a_name = word.isalpha() and len(word) > 2 and (word in FIRST_NAMES or not is_a_word)
            if is_a_name and sum(it == word for it, _ in ends) == 1:
                self.alias(word, key)

    def character(self, name: str, where: Where) -> str:
        """The key for a name. One that is not in the cast joins it as a person."""
        if key := self.known(name):
            return key
        article, _, noun = key_of(name).partition(" ")
        if self.cast_is_given and article == "the" and (key := self.called(noun)):
            return key
        name = clean_text(name, where)
        listed = [each.name for each in self.cast.values() if len(each.name) > 2]
        if len(name) > 2 and (meant := _one_slip_from(name, listed)):
            says = f"{quoted(name)} is not in the cast, and becomes a new person"
            self.warn("new-name", says, f"write {meant} if you meant them, or cast both", where)
        elif self.cast_is_given:
            says = f"{quoted(name)} is not in the cast, and joins it"
            self.warn("new-name", says, "add them to the cast, or use a name from it", where)
        return self.add(self.member(name, self.describe("", where, name), where))

    def describe(
        self, text: str, where: Where, name: str = "", base: Description | None = None
    ) -> Reading:
        """`where` is the text's first letter."""
        find_file = partial(self.file, suffixes=(".json",), where=where)
        reading = read_description(text, where, name=name, base=base, find_file=find_file)
        self.problems += reading.warnings
        return reading

    def member(self, name: str, reading: Reading, where: Where) -> Member:
        others = (each.description for each in self.cast.values() if each.rig is None)
        return Member(key_of(name), name, reading.beside(others), where=where)

    def with_rig(self, member: Member, file: Path, armature: str | None, asked: Reading) -> Member:
        if asked.description.wears or asked.description.colours:
            says = (
                f"{member.name} is a rig of your own, so its clothes and colours stay as they are"
            )
            self.warn("left-out", says, "change them in its file", member.where)
        return replace(member, rig=file, armature=armature)

    def called(self, word: str) -> str | None:
        """Who "the dog" is, where there is only one."""
        if (body := body_called(word)) is None or word in PLURALS:
            return None
        bodies = {key: member.template for key, member in self.cast.items()}
        alike = [key for key in bodies if bodies[key] == body]
        alike = alike or [key for key in bodies if could_be_called(bodies[key], body)]
        return alike[0] if len(alike) == 1 else None

    def group(self, word: str) -> list[str]:
        """Who "the kids" are, where there are several."""
        if word not in PLURALS or self.known(word) or self.known(f"the {word}"):
            return []
        body = body_called(word) or ""
        keys = [key for key, member in self.cast.items() if could_be_called(member.template, body)]
        return keys if len(keys) > 1 else []

    def place(
        self, name: str, where: Where, usual: str = DEFAULT_PLACE, indoors: bool | None = None
    ) -> str:
        """The place that a phrase names, which may have to be `indoors`. A file gives its path."""
        if re.search(r"\.[a-zA-Z]{3,4}$", name := name.strip("\"'“”‘’ ")):
            if not name.lower().endswith(".json"):
                return str(self.picture(name, where))
            file = str(self.file(name, (".json",), where))
            self.problems += find_place(file).warnings
            return file
        phrase = key_of(name).rpartition(":")[2]
        found = place_in(phrase)
        is_its_name = found and place_named(" ".join(phrase.split()[-1:])) == found
        if found and (indoors in (None, find_place(found).indoors) or (indoors and is_its_name)):
            return found
        used = (None if indoors is not None else nearest(phrase, place_names())) or usual
        says = f"there is no place called {quoted(name)}, so the {used} is used"
        fix = f"use a picture, or one of: {', '.join(place_names())}"
        self.warn("unknown-place", says, fix, where)
        return used

    def picture(self, name: str, where: Where) -> Path:
        file = self.file(name, PICTURE_SUFFIXES, where)
        if file not in self._pictures:
            try:
                read_picture_file(file)
            except InputError as error:
                found = (replace(it, says=f"{file.name}: {it.says}") for it in error.problems)
                raise InputError(replace(it, where=where, source="") for it in found) from error
            self._pictures.add(file)
        return file

    def check_length(self, lines: Sequence[Where]) -> None:
        if len(lines) > limits.MAX_SCRIPT_LINES:
            says = f"the script has more lines than the limit of {limits.MAX_SCRIPT_LINES:,}"
            fix, where = "split it into several cartoons", lines[limits.MAX_SCRIPT_LINES]
            raise refuse("too-large", says, fix, where, self.source)

    def file(self, name: str, suffixes: tuple[str, ...], where: Where) -> Path:
        """A file that the cartoon names, found from the cartoon's own folder."""
        name = name.strip().strip("\"'“”‘’").replace("\\", "/")
        if not name.lower().endswith(suffixes):
            fix = f"name a file that ends in {', '.join(suffixes)}"
            raise refuse("file-type", f"{quoted(name)} cannot be used here", fix, where)
        path = self.folder / name
        try:
            if path.is_file():
                note_input(path)
                return path.absolute()
        except OSError:  # a name that the file system cannot hold
            pass
        fix = "put it beside the cartoon, or give its path from there"
        raise refuse("missing-file", f"there is no file {quoted(name)}", fix, where)

    def move(self, name: str, where: Where) -> Move:
        """A move of the library, or one in a file beside the cartoon."""
        if name not in self._moves:
            try:
                if found := reference_in(name.replace("\\", "/"), self.folder):
                    move = self._recording(name, found, where)
                elif name.lower().endswith(MOVE_SUFFIXES):
                    move = read_move_file(self.file(name, MOVE_SUFFIXES, where))
                else:
                    move = library_move(name)
            except InputError as error:
                raise InputError(_located(each, where) for each in error.problems) from error
            self.problems += [_located(each, where) for each in move.warnings]
            self._moves[name] = move
        return self._moves[name]

    def _recording(self, name: str, found: Reference, where: Where) -> Move:
        try:
            file = self.file(found.path, RECORDING_SUFFIXES, where)
        except InputError:
            if name not in self.kept:
                raise
            return self.kept[name]
        return read_recorded(f"{file}#{found.clip}".removesuffix("#"))

    def finish(self, title: str, scenes: list[CartoonScene]) -> Cartoon:
        """The cartoon, or an error that holds every problem."""
        played = 0
        for scene in scenes:
            played += count_played(scene.body)
            if played > limits.MAX_CARTOON_BLOCKS:
                says = f"the cartoon plays more than {limits.MAX_CARTOON_BLOCKS:,} blocks"
                fix = "repeat less, or split it into several cartoons"
                self.problems.append(Problem("too-many-blocks", says, fix, scene.where))
                break
        if not played and all(each.severity == "warning" for each in self.problems):
            says, fix = "nothing happens in this cartoon", 'add a line, such as "Mia: Hello!"'
            self.problems.append(Problem("empty-cartoon", says, fix, _start_of(scenes)))
        things = self.things.used_in(block for scene in scenes for block in walk(scene.body))
        self.problems += stand_in_warnings(things.values())
        problems = [replace(each, source=each.source or self.source) for each in self.problems]
        problems = sorted(dict.fromkeys(problems), key=lambda each: each.where.line)
        problems = _first_few(problems)
        if any(each.severity == "error" for each in problems):
            raise InputError(problems)
        voices: dict[str, Wish] = {}
        for name, wish in self._wishes:
            key = name if name == NARRATOR else self.known(name) or name
            voices[key] = voices.get(key, Wish()) + wish
        played_as = tuple(scenes), self.source, tuple(problems), things, self.shape
        recordings = {name: it for name, it in self._moves.items() if it.program.recording}
        return Cartoon(title, self.cast, *played_as, voices, *self.language, recordings)


def _describes(word: str) -> bool:
    return not all(term.is_unknown for term in terms_of(word))


def _first_few(problems: list[Problem]) -> list[Problem]:
    """Says once that the cast is full, and stops at the limit on errors."""
    crowded = next((each for each in problems if each.code == "cast-too-large"), None)
    problems = [each for each in problems if each.code != "cast-too-large" or each is crowded]
    errors = [index for index, each in enumerate(problems) if each.severity == "error"]
    if len(errors) <= limits.MAX_ERRORS:
        return problems
    end = errors[limits.MAX_ERRORS]
    says, fix = f"stopped after {limits.MAX_ERRORS} errors", "fix these and try again"
    return [*problems[:end], replace(problems[end], code="too-many-errors", says=says, fix=fix)]


def _start_of(scenes: list[CartoonScene]) -> Where:
    return scenes[0].where if scenes else Where(1, 1)


def _located(problem: Problem, where: Where) -> Problem:
    """A problem that is in another file stays there; one that has no place gets ours."""
    elsewhere = problem.source and str(problem.where)
    return problem if elsewhere else replace(problem, where=where, source="")


def _one_slip_from(name: str, others: list[str]) -> str | None:
    """A name that differs by one letter more or fewer, or by two that changed places."""
    ours = key_of(name)
    for other in others:
        short, long = sorted((ours, key_of(other)), key=len)
        swaps = (long[:i] + long[i + 1] + long[i] + long[i + 2 :] for i in range(len(long) - 1))
        drops = (long[:i] + long[i + 1 :] for i in range(len(long)))
        if short.isalpha() and short in (*swaps, *drops):
            return other
    return None
