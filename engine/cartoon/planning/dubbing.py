"""Plans a cartoon aloud: casts its voices, speaks the lines, and times it by them."""

from __future__ import annotations

from collections.abc import Callable, Iterable
from dataclasses import replace

from ...cast.describing.naming import suggested_by
from ...cast.describing.people import sex_of
from ...problems import NOWHERE, InputError, Problem, Where, refuse, warning
from ...speech.voices.casting import Speaker, cast_voices
from ...speech.voices.catalogue import ENGLISH, Listed, family_of, language_in, language_name
from ...speech.voices.delivery import Delivery
from ...speech.voices.shelf import Shelf
from ...speech.voices.utterances import (
    Utterance,
    kept_utterance,
    new_utterance,
    require_piper,
    usual_pitch,
)
from ...speech.voices.wishes import Wish
from ...speech.voices.wording import is_in_another_alphabet, sayable
from ...suggest import quote
from ..model import NARRATOR, Cartoon, Member
from ..reading.vocabulary import FIRST_NAMES, plain_words
from .plan import Plan
from .soundtrack import Request, Soundtrack

_HIGHEST_MAN = 160.0  # hertz


def plan_aloud(
    cartoon: Cartoon, sound: Soundtrack, shelf: Shelf, plan_with: Callable[[Soundtrack], Plan]
) -> Plan:
    """The silent plan comes first: it is refused quickly, and it knows each line's mood."""
    plan, warnings = plan_with(sound), list[Problem]()
    try:
        dubbing = _Dubbing(cartoon, shelf, warnings) if sound.wanted else None
        while dubbing and sound.wanted:  # the real lengths can move a line past a change of mood
            sound.spoken |= dubbing.speak(sound.wanted)
            sound.wanted.clear()
            plan = plan_with(sound)
    except InputError as error:
        raise error.within(cartoon.source) from None
    plan.warnings += [replace(each, source=cartoon.source) for each in dict.fromkeys(warnings)]
    return plan


def language_of(cartoon: Cartoon) -> str | None:
    """None for one that has no voice."""
    return language_in(cartoon.language) if cartoon.language else ENGLISH


class _Dubbing:
    def __init__(self, cartoon: Cartoon, shelf: Shelf, warnings: list[Problem]) -> None:
        require_piper()
        self._cartoon, self._shelf, self._warnings = cartoon, shelf, warnings
        self._language = language_of(cartoon) or cartoon.language
        self._known = shelf.listing()
        self._pool = self._usual_voices()
        speakers = {key: _speaker(member) for key, member in cartoon.cast.items()}
        speakers[NARRATOR] = Speaker("")
        self._speakers = {
            key: replace(each, wish=self._named(cartoon.voices.get(key, Wish())))
            for key, each in speakers.items()
        }

    def speak(self, wanted: dict[Request, Where]) -> dict[Request, Utterance | None]:
        said = [it for it, where in wanted.items() if self._is_sayable(it.text, where)]
        deliveries = self._deliveries(said, wanted)
        self._note_licences(map(self._voice, deliveries.values()))
        # In a chorus, the others keep time with the first.
        firsts = {(wanted[it], it.text): it for it in reversed(said)}
        leaders = {it: firsts[wanted[it], it.text] for it in said}
        utterances = self._utterances(
            {it: deliveries[it] for it in said if leaders[it] == it}, wanted
        )
        following = {
            it: replace(deliveries[it], seconds=round(utterances[leader].seconds, 2))
            for it, leader in leaders.items()
            if leader != it
        }
        return {**dict.fromkeys(wanted), **utterances, **self._utterances(following, wanted)}

    def _utterances(
        self, deliveries: dict[Request, Delivery], places: dict[Request, Where]
    ) -> dict[Request, Utterance]:
        kept = ((it, kept_utterance(it.text, to, self._voice(to))) for it, to in deliveries.items())
        utterances = {request: utterance for request, utterance in kept if utterance}
        # One voice after another, as only a few stay loaded.
        new = sorted(
            (it for it in deliveries if it not in utterances), key=lambda it: deliveries[it].voice
        )
        for done, request in enumerate(new):
            self._shelf.report("Speaking", done, len(new))
            asked = request.text, deliveries[request], self._voice(deliveries[request])
            try:
                utterances[request] = kept_utterance(*asked) or new_utterance(*asked)
            except InputError as error:
                raise _at(places[request], error) from None
        if new:
            self._shelf.report("Speaking", len(new), len(new))
        return utterances

    def _voice(self, delivery: Delivery) -> Listed:
        return self._known[delivery.voice.partition("#")[0]]

    def _usual_voices(self) -> list[Listed]:
        """Those in the user's folder, if it has any in the language. The region's come first."""
        family = family_of(self._language)
        own = [it for it in self._shelf.own().values() if it.family == family]
        listed = [it for it in self._known.values() if it.family == family]
        voices = own or [it for it in listed if it.usual] or listed
        if not voices:
            says = f"there is no voice for the language {quote(self._cartoon.language)}"
            fix = "write a code such as `de`, from those that `c4c voices` lists"
            raise refuse("unknown-language", says, fix, self._cartoon.language_where)
        order = list(self._known)
        voices = self._sexed(sorted(voices, key=lambda it: order.index(it.key)))
        local = [it for it in voices if it.language == self._language]
        return [*local, *(it for it in voices if it.sex not in {each.sex for each in local})]

    def _sexed(self, voices: Iterable[Listed]) -> list[Listed]:
        """A voice of the user's own is told by its pitch."""
        return [
            replace(it, sex="male" if usual_pitch(it, it.key) < _HIGHEST_MAN else "female")
            if it.file and not it.path
            else it
            for voice in voices
            for it in voice.each_speaker()
        ]

    def _named(self, wish: Wish) -> Wish:
        name = wish.name and self._shelf.find(wish.name, self._language, wish.where)
        return replace(wish, name=name)

    def _deliveries(
        self, said: list[Request], places: dict[Request, Where]
    ) -> dict[Request, Delivery]:
        """Every voice among them is on this machine."""
        cast = cast_voices(self._speakers, self._pool)
        deliveries = {it: self._delivery(it, cast[it.who]) for it in said}
        for request, delivery in deliveries.items():
            if (voice := self._voice(delivery)).file:
                continue
            try:
                self._known[voice.key] = self._shelf.fetch(voice.key)
            except InputError as error:
                here = [it for it in self._known.values() if it.file and it.family == voice.family]
                if not (here and delivery.hertz):  # it was asked for by name
                    raise _at(places[request], error) from None
                says = f"{error.problems[0].says}, so {', '.join(it.key for it in here)} stands in"
                self._warnings.append(warning("stand-in-voice", says, error.problems[0].fix))
                self._pool = self._sexed(here)
                return self._deliveries(said, places)
        return deliveries

    def _delivery(self, request: Request, usual: Delivery) -> Delivery:
        wish = self._named(request.wish)
        if wish.name or wish.kind:  # a voice that is put on for one line
            usual = cast_voices({"": Speaker("", wish=Wish(wish.name, wish.kind))}, self._pool)[""]
        return replace(usual, mood=request.mood + wish.manner)

    def _is_sayable(self, text: str, where: Where) -> bool:
        if not sayable(text, self._language):
            says = f"{quote(text)} has no word to speak, so it is only a caption"
            fix = "add a word or a recording, or write a wait"
            self._warnings.append(warning("no-words", says, fix, where))
        elif not self._cartoon.language and is_in_another_alphabet(text):
            says = f"{quote(text)} is not in {language_name(ENGLISH)}, so it is only a caption"
            fix = "name its language at the top, as in `Language: ru`"
            self._warnings.append(warning("other-language", says, fix, where))
        else:
            return True
        return False

    def _note_licences(self, voices: Iterable[Listed]) -> None:
        for voice in (it for it in dict.fromkeys(voices) if it.path and not it.free):
            says = f"the voice {voice.key} has the licence {voice.licence or 'of its model card'}"
            fix = "read its terms before you publish or sell the film, or choose another"
            self._warnings.append(warning("voice-licence", says, fix))


def _speaker(member: Member) -> Speaker:
    """Its body says if it is a man or a woman, or else its name does."""
    titled = suggested_by(member.name).rpartition(" ")[2]
    named = FIRST_NAMES.get(plain_words(member.name).partition(" ")[0])
    return Speaker(member.template, sex_of(member.template) or sex_of(titled) or named or "")


def _at(where: Where, error: InputError) -> InputError:
    return InputError(
        replace(it, where=where) if it.where == NOWHERE else it for it in error.problems
    )
