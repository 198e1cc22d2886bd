"""Spoken lines as files, kept by their text and delivery, so that each is spoken once."""

from __future__ import annotations

import hashlib
import io
import json
import re
import wave
from dataclasses import dataclass, replace
from pathlib import Path
from tempfile import TemporaryDirectory

import numpy as np
import platformdirs

from ...files.fields import Fields
from ...files.records import read_record, record_data
from ...files.room import WriteError, needing_room
from ...problems import InputError, refuse
from ..diction import Diction
from ..libraries import HOW_TO_GET_SPEECH, has
from ..timing import Speech, levels_text, speech_from_levels, speech_from_samples
from ..visemes import diction_of_phones
from .catalogue import Listed
from .delivery import Delivery
from .wording import sayable

_METHOD = 1  # raise it when the same request would now give another sound or other shapes


@dataclass(frozen=True)
class Utterance:
    """The sound of one line: a recording, or a voice's."""

    file: str
    seconds: float
    levels: str
    diction: Diction | None = None
    volume: float = 1.0
    delivery: Delivery | None = None  # of a voice's

    @property
    def speech(self) -> Speech:
        return speech_from_levels(self.levels, self.seconds, self.diction)


def utterances_folder() -> Path:
    return platformdirs.user_cache_path("c4c", appauthor=False) / "lines"


def require_piper() -> None:
    if not has("piper"):
        raise refuse("no-speech", "this copy of C4C has no voices", HOW_TO_GET_SPEECH)


def kept_utterance(text: str, delivery: Delivery, voice: Listed) -> Utterance | None:
    try:
        utterance = read_record(
            Utterance, Fields(json.loads(_note(voice, text, delivery).read_bytes()))
        )
    except (OSError, ValueError, InputError):
        return None
    file = utterances_folder() / utterance.file
    return replace(utterance, file=str(file)) if file.is_file() else None


def new_utterance(text: str, delivery: Delivery, voice: Listed) -> Utterance:
    """`voice` has its file, and the text something to say."""
    require_piper()
    from .synthesis import speak

    assert voice.file is not None
    usual = usual_pitch(voice, delivery.voice)
    spoken = speak(sayable(text, voice.language), voice.file, delivery, usual)
    speech = speech_from_samples(spoken.samples[:, None], spoken.rate)
    diction = diction_of_phones(spoken.phones, text, speech.voice, voice.family)
    sound = io.BytesIO()
    with wave.open(sound, "wb") as file:
        file.setparams((1, 2, spoken.rate, 0, "NONE", ""))
        file.writeframes(np.rint(spoken.samples * 32767).astype("<i2").tobytes())
    # A voice never says a line the same way twice, so the name holds a digest of the sound.
    words = "-".join(re.findall("[a-z0-9]+", text.lower())[:4])[:24]
    name = f"{words or 'line'}-{hashlib.sha256(sound.getvalue()).hexdigest()[:12]}.wav"
    heard = diction if spoken.phones else None
    utterance = Utterance(name, speech.seconds, levels_text(speech), heard, delivery=delivery)
    _keep(utterances_folder() / name, sound.getvalue())
    _keep(_note(voice, text, delivery), json.dumps(record_data(utterance)).encode())
    return replace(utterance, file=str(utterances_folder() / name))


def usual_pitch(voice: Listed, key: str) -> float:
    """In hertz. `key` may name one of its speakers."""
    note = _note(voice, key)
    try:
        return float(note.read_bytes())
    except (OSError, ValueError):
        require_piper()
    from .synthesis import pitch_of_voice

    assert voice.file is not None
    _keep(note, str(hertz := pitch_of_voice(voice.file, key)).encode())
    return hertz


def _note(voice: Listed, *request: object) -> Path:
    assert voice.file is not None
    version = voice.md5 or (voice.file.stat().st_size, voice.file.stat().st_mtime_ns)
    digest = hashlib.sha256(repr((_METHOD, version, request)).encode()).hexdigest()
    return utterances_folder() / f"{digest[:24]}.json"


def _keep(file: Path, data: bytes) -> None:
    try:
        with needing_room(file):
            file.parent.mkdir(parents=True, exist_ok=True)
            with TemporaryDirectory(prefix=".part-", dir=file.parent) as scratch:
                (part := Path(scratch) / file.name).write_bytes(data)
                part.replace(file)
    except WriteError:
        raise
    except OSError as error:
        says = f"spoken lines cannot be kept in `{file.parent}` ({error.strerror})"
        raise refuse("no-cache", says, "allow writing to it") from error
