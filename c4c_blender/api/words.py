"""Captions, subtitles and sounds, from the timelines of the scene and of its cast."""

from __future__ import annotations

from collections import Counter
from collections.abc import Callable, Iterator, Mapping
from contextlib import ExitStack
from dataclasses import replace
from functools import cache, partial

import bpy
from bpy.types import Mesh, Object, Scene

from ..engine.cast.colours import parse_colour
from ..engine.problems import refuse
from ..engine.speech.diction import word_times
from ..engine.staging import subtitles
from ..engine.staging.srt import to_srt
from ..engine.staging.subtitles import Card
from ..engine.suggest import quote
from ..engine.timeline.entries import frames_between
from ..engine.timeline.recipes import LineRecipe
from ..engine.timeline.scene import Playing, Rewording, Words
from ..output.pictures import png_bytes
from ..output.render.lettering import Letterer, letterer
from ..scene.stage import captions
from ..scene.stage.camera import raised_captions
from ..scene.stage.captions import Part, keep_subtitles
from ..scene.stage.keys import set_keys
from ..scene.stage.overlays import popping
from ..scene.stage.render_settings import aspect_of
from ..scene.stage.screen import drop_bare_screen, hang, screen_of
from ..scene.stage.sound import lay_sounds
from ..scene.stage.upkeep import Upkeep, is_made, key_on, remove_objects
from ..scene.stage.visibility import show_during
from ..scene.timing import scene_rate
from ..scene.typed import custom_properties
from ..timeline.scene import store_timeline, timeline_of
from .performers import Performer, cast_of

_Which = tuple[str, int]  # a caption's words as written, and its number among those like it
_COLOURS = {False: parse_colour("#ffffff"), True: parse_colour("#ffe37a")}  # if it is large
_SHARP_ENOUGH = 1000  # in a smaller picture, captions that are pictures have twice the pixels
_BASELINE, _ASCENT = 0.42, 1.13  # in letter sizes, from a card's foot and from its top
_WIDEST = 0.96  # of the picture


def cards_in(scene: Scene, cast: Mapping[str, Performer], aspect: float = 0.0) -> list[Card]:
    shown = _worded(_written(scene, cast), _rewordings(scene))
    return subtitles.cards_of(shown.values(), aspect or aspect_of(scene))


def stage_words(scene: Scene, cast: Mapping[str, Performer] | None = None) -> list[str]:
    """Lists what the user had changed. It frames nothing, so it is quick enough for each edit."""
    cast, timeline = cast_of(scene) if cast is None else cast, timeline_of(scene)
    written, reworded = _written(scene, cast), _rewordings(scene)
    worded = _worded(written, reworded)
    hung = {k: v for k, v in worded.items() if v.text and (timeline.captions or v.on_screen)}
    kept = [Rewording(*k, text, k in hung) for k, text in reworded.items() if k in written]
    if tuple(kept) != timeline.reworded:
        store_timeline(scene, replace(timeline, reworded=tuple(kept)))
    spoken = (each for each in worded.values() if not each.is_large)
    lines = ((at, line) for at, _, line in _lines(scene, cast) if line.recording)
    voices = [Playing(at, line.recording, line.volume, is_speech=True) for at, line in lines]
    return [
        *(_reworded_note(which, text, which in written) for which, text in reworded.items()),
        *_hang(scene, hung),
        *keep_subtitles(scene, to_srt(subtitles.cards_of(spoken, 16 / 9))),
        *lay_sounds(scene, [*timeline.all(Playing), *voices]),
    ]


def take_up_rewording(scene: Scene) -> None:
    """Brings the subtitles, and captions that are pictures, up to what was typed in Blender."""
    stored = {(each.written, each.number): each.text for each in timeline_of(scene).reworded}
    if any(stored.get(which) != text for which, text in _rewordings(scene).items()):
        stage_words(scene)


def captions_at(scene: Scene, time: float) -> dict[_Which, Words]:
    """With the user's words. Those that are spoken come first."""
    worded = _worded(_written(scene, cast_of(scene)), _rewordings(scene))
    now = (it for it in worded.items() if it[1].start - 1e-6 <= time < it[1].end - 1e-6)
    return dict(sorted(now, key=lambda it: it[1].is_large))


def reword(scene: Scene, time: float, text: str) -> list[str]:
    """Gives the caption that shows at this time other words."""
    take_up_rewording(scene)
    which, timeline = next(iter(captions_at(scene, time)), None), timeline_of(scene)
    if which is None:
        raise refuse("no-caption", "no caption shows on this frame", "go to a frame that has one")
    others = (each for each in timeline.reworded if (each.written, each.number) != which)
    new = [Rewording(*which, text)] * (text != which[0])
    store_timeline(scene, replace(timeline, reworded=(*others, *new)))
    return stage_words(scene)


def hide_captions(scene: Scene) -> None:
    take_up_rewording(scene)
    timeline = timeline_of(scene)
    unhung = tuple(replace(each, hung=False) for each in timeline.reworded)
    store_timeline(scene, replace(timeline, captions=False, reworded=unhung))
    for obj in filter(is_caption, scene.objects[:]):
        for home in obj.users_collection:
            home.objects.unlink(obj)


def is_caption(obj: Object) -> bool:
    """Or the title. On-screen text is part of the picture."""
    hangs = obj.parent is not None and (obj.parent.type == "CAMERA" or is_made(obj.parent))
    return (
        hangs and captions.WORDS in custom_properties(obj) and not key_on(obj).startswith("text ")
    )


def _lines(
    scene: Scene, cast: Mapping[str, Performer]
) -> Iterator[tuple[float, float, LineRecipe]]:
    for role in filter(None, (each.role for each in cast.values())):
        for entry, end in role.ends.items():
            if isinstance(entry.recipe, LineRecipe):
                yield entry.time(scene_rate(scene)), end, entry.recipe


def _written(scene: Scene, cast: Mapping[str, Performer]) -> dict[_Which, Words]:
    said = (
        Words(at, end - at, line.text, timing=word_times(line.diction))
        for at, end, line in _lines(scene, cast)
        if line.text
    )
    chorus: dict[object, Words] = {}  # those who say the same at once share the longest caption
    for words in sorted(said, key=lambda each: each.seconds):
        chorus[round(words.start, 6), words.text] = words
    counts, found = Counter[str](), {}
    for words in sorted(
        dict.fromkeys([*timeline_of(scene).all(Words), *chorus.values()]), key=lambda e: e.start
    ):
        counts[words.text] += 1
        found[words.text, counts[words.text]] = words
    return found


def _worded(written: Mapping[_Which, Words], texts: Mapping[_Which, str]) -> dict[_Which, Words]:
    return {
        which: replace(it, text=texts[which], timing=()) if which in texts else it
        for which, it in written.items()
    }


def _rewordings(scene: Scene) -> dict[_Which, str]:
    """Those that are stored, and those that were typed into the captions since."""
    cards: dict[_Which, tuple[list[str], list[str]]] = {}
    # A copy that the user made of a caption comes after it by name, and is not the caption.
    for obj in sorted(filter(is_made, scene.objects), key=lambda each: each.name, reverse=True):
        if part := captions.part_of(obj):
            _, now = cards.setdefault((part.written, part.number), (part.texts, list(part.texts)))
            now[part.card : part.card + 1] = [captions.words_on(obj, part)]
    stored = timeline_of(scene).reworded
    texts = {
        (e.written, e.number): e.text
        for e in stored
        if not e.hung or (e.written, e.number) in cards
    }
    texts |= {
        which: subtitles.unwrapped(now) for which, (made, now) in cards.items() if now != made
    }
    return {which: text for which, text in texts.items() if text != which[0]}


def _reworded_note(which: _Which, text: str, applies: bool) -> str:
    if applies:
        return f"your words {quote(text)} for the caption {quote(which[0])}"
    return f"nothing of your words `{text}`, as no line says {quote(which[0])} now"


def _hang(scene: Scene, shown: Mapping[_Which, Words]) -> list[str]:
    upkeep, aspect = Upkeep(scene, "caption", "text "), aspect_of(scene)
    cards = subtitles.cards_for_each(shown.values(), aspect)
    screen, is_raised = cache(partial(screen_of, scene)), raised_captions(scene)
    with ExitStack() as stack:
        pen = cache(lambda: stack.enter_context(letterer()))
        for (written, number), words in shown.items():
            texts = [card.text for card in cards[words]]
            for index, planned in enumerate(cards[words]):
                frames = frames_between(planned.start, planned.end, scene_rate(scene))
                card = replace(planned, raised=not planned.row and is_raised(sum(frames) / 2))
                hung = _Caption(upkeep, card, Part(written, number, index, texts), words, pen)
                key = f"{'text' if words.on_screen else 'caption'} {number} {written}"
                place = partial(hung.place, screen())
                found = upkeep.have(key + f"\n{index}" * bool(index), hung.source, hung.make, place)
                for obj in filter(captions.part_of, found):  # also one that the user has moved
                    hung.letter(obj)
                show_during(found, [frames])
    kept = upkeep.close()
    drop_bare_screen(scene)
    return kept


class _Caption:
    """One card. Its origin is on the baseline of its last line, or of its first if at the top."""

    def __init__(
        self, upkeep: Upkeep, card: Card, part: Part, words: Words, pen: Callable[[], Letterer]
    ) -> None:
        self._upkeep, self._card, self._part, self._words, self._pen = (
            upkeep,
            card,
            part,
            words,
            pen,
        )
        self._scene, self._aspect = upkeep.scene, aspect_of(upkeep.scene)
        self._size = subtitles.letter_size(self._aspect) * card.scale
        self._is_text = captions.can_be_text(card.text)
        kind = "Text" if words.on_screen else "Caption"
        self._name = "Title" if words.is_title else f"{kind} {' '.join(card.text[:14].split())}"
        self._from_top = card.title or card.raised
        pixels = 0 if self._is_text else self._scene.render.resolution_y
        self.source = (round(self._aspect, 4), pixels, card.scale, card.title, card.raised)

    def make(self) -> list[Object]:
        style = self._size, _WIDEST * self._aspect, _COLOURS[self._card.title], self._from_top
        data = captions.text_curve(self._name, *style) if self._is_text else self._picture()
        caption = bpy.data.objects.new(self._name, data)
        captions.note_part(caption, self._part)
        home = "Overlays" if self._words.on_screen else "Captions"
        self._upkeep.collection(home).objects.link(caption)
        return [caption]

    def place(self, screen: Object, caption: Object) -> None:
        card, fps = self._card, scene_rate(self._scene)
        up = subtitles.foot_of(card, self._aspect) - 0.5 + self._origin()
        hang(caption, screen, "words", (0.0, up))
        set_keys(caption, popping(card.start, fps) if card.title and card.start else {})
        self.letter(caption)

    def letter(self, caption: Object) -> None:
        made = captions.part_of(caption)
        if made and made.texts[made.card] != self._card.text:
            caption.name = self._name
            if isinstance(old := caption.data, Mesh):
                caption.data = self._picture()
                remove_objects([bpy.data.objects.new(old.name, old)])  # with its picture
        captions.note_part(caption, self._part)

    def _origin(self) -> float:
        """How far above the card's foot."""
        if self._from_top:
            return subtitles.height_of(self._card, self._aspect) - _ASCENT * self._size
        return _BASELINE * self._size

    def _picture(self) -> Mesh:
        render, card = self._scene.render, self._card
        detail = 2 if min(render.resolution_x, render.resolution_y) < _SHARP_ENOUGH else 1
        letters = max(detail * render.resolution_y * self._size, 4.0)
        picture = self._pen().outlined(card.text, letters, _COLOURS[card.title])
        pixel = min(_WIDEST * self._aspect / picture.shape[1], self._size / letters)
        size = picture.shape[1] * pixel, picture.shape[0] * pixel
        return captions.lettered_mesh(self._name, png_bytes(picture), size, -self._origin())
