"""A plain script as lines, without what is only decoration: comments, fences and bullets."""

from __future__ import annotations

import re
from collections.abc import Iterator
from dataclasses import dataclass, replace

from .... import limits
from ....cast.describing.naming import suggested_by
from ....files.typography import SPACES
from ....language.spelling import LINE_BREAK
from ....problems import Where
from .. import vocabulary as english
from ..directions.verbs import is_verb
from ..settings import place_in

HEADINGS: dict[str, str] = english.meanings("headings")
_LIST_HEADINGS, _NOTE_ENDINGS = english.listed("list headings"), english.listed("notes end in")
_SECTIONS = english.listed("sections")
BRACKETED = r"(?:[^()]|\([^()]*\))*+"  # may hold one more pair, as "Take (2).wav" does
HIDDEN = "\0"  # stands for a letter that is not shown, so that columns hold
# A name, directions in brackets before the colon if any, and the rest of the line.
_LABELLED = re.compile(r"([^:()\[\]]{1,80}?)\s*((?:\([^()]*\)\s*)*):(?!//|(?<=\d:)\d\d)\s*(.*)")
_EMPHASIS = re.compile(
    r"(?<![^\W_])(?<![*\\])(\*{1,3})(?!\s)((?:[^*\\]|\\.)++)(?<!\s)\1(?![^\W_])"
    r"|(?<![\w\\])(_{1,3})(?!\s)((?:[^_\\]|\\.)++)(?<!\s)\3(?!\w)"
)
# As in a chat: "*waves* Hello".
_STARRED_ACT = re.compile(r"(?:(?<=[:.!?] )|(?<=:))\*([a-z]+s\b[^*()]{0,60})\*(?![\w*])")
_BLANKS = HIDDEN + " \t\u200b\ufeff" + SPACES
_MARKS = str.maketrans("：（）［］【】", ":()[][]") | dict.fromkeys(map(ord, _BLANKS), " ")
_DECORATION = re.compile(r"^(?:[-*•>]|\d{1,4}[.)])\s+|^\*\*|\*\*(?=\s*:)|(?<=:)\*\*")
_BARE_LIST = re.compile(r"(?:##[^\w:]{1,12}([\w ]{1,30}?) *:|[# ]{0,8}([\w ]{1,30}))")
# One `#` starts a comment. More of them, before such words, are a heading in Markdown.
_MARKDOWN_HEADING = re.compile(
    r"(?i)\s*##[^\w\[(]{1,12}(?=(scene|setting|int|ext)\b|cast:|characters:)"
)
_IN_ITALICS = re.compile(r"([*_])(?![\s\[(])([^*_:\[\]]+)(?<!\s)\1\s*")
_TIMECODE = re.compile(
    r"[\[(]?\d\d?:\d\d(?: ?[-–] ?\d\d?:\d\d)?[\])]? +(?:[-–] )?(?=\[|[A-Z][^:.,]{0,40}: )"
)
_FENCES = ("```", "~~~")
_COMMENT = re.compile(r"(?<=[\])]) {0,80}#| #(?: |$)")
# Words that are shown may hold a `#` of their own, so a comment there is set further apart.
_COMMENT_AFTER_WORDS = re.compile(r"(?<=[^:\s])(?:\s{2,80}|\t)#(?:\s|$)")


@dataclass(frozen=True)
class ScriptLine:
    """`marked` is `text` with look-alike colons and brackets made plain, letter for letter."""

    number: int
    text: str
    marked: str
    indented: bool
    is_words: bool = False  # what stands before its colon is no name
    goes_on: bool = False  # from the line above

    def at(self, index: int | None = None) -> Where:
        start = len(self.marked) - len(self.marked.lstrip())
        return Where(self.number, 1 + (start if index is None else index))


def shown(text: str) -> str:
    return text.replace(HIDDEN, "")


def script_line(number: int, raw: str) -> ScriptLine:
    """With the marks of emphasis hidden."""
    text = raw
    for _ in range(3 if len(raw) <= 2 * limits.MAX_LINE_CHARACTERS else 0):  # they may nest
        text = _EMPHASIS.sub(_without_marks, text)
    text = re.sub(r"\\(?=[*_])(?!\S*\.\w)", HIDDEN, text)
    return ScriptLine(number, text, text.translate(_MARKS).rstrip(), raw[:1] in tuple(_BLANKS[1:]))


def _without_marks(found: re.Match[str]) -> str:
    marks = HIDDEN * len(found[1] or found[3])
    return marks + (found[2] or found[4]) + marks


def split_lines(text: str) -> Iterator[ScriptLine]:
    """The lines that say something. Bullets and bold marks are blanked, so columns hold."""
    awaits_words = False
    for number, raw in enumerate(LINE_BREAK.split(text), 1):
        if not any(c.isalnum() for c in raw):
            continue
        line = _without_markdown(number, raw.replace(HIDDEN, " "), awaits_words)
        awaits_words = line.marked.endswith(":")
        body = line.marked.lstrip()
        if not body.startswith(("#", "//", *_FENCES)):
            label, colon, rest = body.partition(":")
            head = _DECORATION.sub(lambda found: " " * len(found[0]), label + colon + rest[:2])
            marked = (head + rest[2:]).rjust(len(line.marked))
            yield _uncommented(replace(line, marked=marked))


def _without_markdown(number: int, raw: str, awaits_words: bool) -> ScriptLine:
    """A whole line in italics is a direction, and a heading may start a list or a scene."""
    if not awaits_words and (italics := _IN_ITALICS.fullmatch(raw)):
        raw = f"[{italics[2]}]"
    line = script_line(number, _STARRED_ACT.sub(_as_brackets, raw))
    bare = _BARE_LIST.fullmatch(line.marked)
    if bare and english.plain_words(bare[1] or bare[2]) in _LIST_HEADINGS:
        return script_line(number, (bare[1] or bare[2]) + ":")
    marks = _MARKDOWN_HEADING.match(line.marked)
    if not marks or (marks[1] and not place_in(line.marked)):
        marks = _TIMECODE.match(line.marked)
    return rewritten(line, 0, marks.end(), " " * marks.end()) if marks else line


def rewritten(line: ScriptLine, start: int, end: int, words: str) -> ScriptLine:
    text, marked = (each[:start] + words + each[end:] for each in (line.text, line.marked))
    return replace(line, text=text, marked=marked)


def _as_brackets(found: re.Match[str]) -> str:
    return f"({found[1]})" if is_verb(found[1].split()) else found[0]


def fenced_lines(text: str) -> set[int]:
    """The numbers of the lines that are inside Markdown fences."""
    rows = enumerate(LINE_BREAK.split(text), 1)
    fences = [number for number, row in rows if row.lstrip().startswith(_FENCES)]
    pairs = zip(fences[::2], fences[1::2], strict=False)
    return {number for first, last in pairs for number in range(first + 1, last)}


def labelled(line: ScriptLine) -> re.Match[str] | None:
    """The parts of a "Name: words" line."""
    start = line.at().column - 1
    found = _LABELLED.fullmatch(line.marked, start)
    return found if found and len(found[1].split()) <= 8 and not line.is_words else None


def heading_of(label: str) -> str | None:
    words = re.sub(r" (\d+|one|two|three|four|five|six)$", "", english.plain_words(label))
    is_a_note = len(words.split()) == 2 and words.split()[1] in _NOTE_ENDINGS  # "Teacher's note"
    return HEADINGS.get(words) or ("note" if is_a_note and not suggested_by(label) else None)


def is_a_section(text: str) -> bool:
    """A title such as "Script", which says only what follows."""
    return english.plain_words(text) in _SECTIONS


def _uncommented(line: ScriptLine) -> ScriptLine:
    if "#" not in line.marked:
        return line
    found = labelled(line)
    if found:
        is_shown = heading_of(found[1]) in (None, "title", "caption", "text")
    else:
        is_shown = not line.marked.lstrip().startswith(("[", "("))
    comment = _COMMENT_AFTER_WORDS.search(line.text) if is_shown else _COMMENT.search(line.marked)
    if comment is None:
        return line
    end = comment.start()
    return replace(line, text=line.text[:end], marked=line.marked[:end].rstrip())
