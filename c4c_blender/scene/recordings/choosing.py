"""Which of a file's clips a name means."""

from __future__ import annotations

from collections import Counter
from collections.abc import Callable, Sequence

from ...engine.language.spelling import words_of
from ...engine.problems import refuse
from ...engine.suggest import nearest, quote
from .importing import FileClip

_MOST_LISTED = 200


def short_name(clip: str) -> str:
    return clip.rpartition("|")[2].strip() or clip


def labels_of(clips: Sequence[FileClip]) -> list[str]:
    """A clip that several armatures play is named with each."""
    counts = Counter(it.name for it in clips)
    return [f"{it.performer}|{it.name}" if counts[it.name] > 1 else it.name for it in clips]


def chosen(labels: Sequence[str], wanted: str, file: str) -> int:
    if not labels:
        says = "this file has no clip that moves a skeleton"
        raise refuse("no-clip", says, "export it with its animation, or give it to `--rig`")
    if not wanted and len(labels) == 1:
        return 0
    if not wanted:
        raise refuse("several-clips", f"this file has {len(labels)} clips", _choose(labels, file))
    spellings: tuple[Callable[[str], str], ...] = (str, str.casefold, words_of)
    pairs = [(spell(wanted), list(map(spell, labels))) for spell in spellings]
    shorts = [short_name(it) for it in labels]
    pairs += [(it(short_name(wanted)), list(map(it, shorts))) for it in spellings]
    for name, names in pairs:
        if name and names.count(name) == 1:
            return names.index(name)
        if name and name in names:
            alike = [label for label, it in zip(labels, names, strict=True) if it == name]
            says = f"{len(alike)} clips of this file are called {quote(wanted)}"
            raise refuse("several-clips", says, _choose(alike, file))
    starting = (it for it in shorts if words_of(it).startswith(words_of(short_name(wanted))))
    guess = min(starting, key=len, default=None) or nearest(short_name(wanted), shorts)
    hint = f"did you mean {quote(guess)}? Or " if guess else ""
    says = f"this file has no clip called {quote(wanted)}"
    raise refuse("unknown-clip", says, hint + _choose(labels, file))


def _choose(labels: Sequence[str], file: str) -> str:
    shorts = [short_name(it) for it in labels]
    names = shorts if len(set(shorts)) == len(shorts) else labels
    more = f" and {len(names) - _MOST_LISTED:,} more" * (len(names) > _MOST_LISTED)
    choices = ", ".join(map(quote, names[:_MOST_LISTED])) + more
    return f"name one, as in {quote(f'{file}#{names[0]}')}: {choices}"
