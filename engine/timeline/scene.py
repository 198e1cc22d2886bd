"""A scene's own timeline: its cuts, captions, sounds and backdrops. Times are in seconds."""

from __future__ import annotations

from dataclasses import dataclass, field
from typing import ClassVar, Literal, TypeVar

from ..speech.diction import WordTimes

ShotKind = Literal["wide", "two", "close"]
Light = Literal["day", "evening", "night"]
Shape = Literal["wide", "vertical", "square"]
CameraMoveKind = Literal["push_in", "pull_out", "pan", "follow"]
Direction = Literal["left", "right", "up", "down"]
_SHOT_NAMES = {"wide": "Wide", "two": "Two-shot", "close": "Close-up"}


@dataclass(frozen=True)
class SceneEntry:
    kind: ClassVar[str]  # as it is stored

    start: float
    planned: bool = field(default=True, kw_only=True)  # by a script, whose update replaces it

    @property
    def title(self) -> str:
        raise NotImplementedError


@dataclass(frozen=True)
class SceneStart(SceneEntry):
    """One of a cartoon's scenes, and the part of the stage that its wide shot holds."""

    kind = "scene"

    name: str = ""
    left: float = 0.0
    right: float = 0.0

    @property
    def title(self) -> str:
        return f"Scene {self.name}".strip()


@dataclass(frozen=True)
class PlaceChange(SceneEntry):
    kind = "place"

    place: str  # a name, or a file
    light: Light = "day"

    @property
    def title(self) -> str:
        return self.place.capitalize()


@dataclass(frozen=True)
class PropPlaced(SceneEntry):
    """A thing that is on stage until `end`. It stands at `at` until someone takes it."""

    kind = "prop"

    end: float
    key: str
    name: str
    model: str = ""  # one of our props; with no `file` either, it is a labelled stand-in
    file: str = ""
    colour: str = ""
    size: float | None = None
    at: tuple[float, float, float] | None = None  # with none, it is first seen in a hand
    heading: float = 0.0

    @property
    def title(self) -> str:
        return self.name


@dataclass(frozen=True)
class DoorOpen(SceneEntry):
    """It starts to open at `start`, and is shut again by the end."""

    kind = "door"

    seconds: float
    door: str  # the name of a place's furnishing, or the key of a prop

    @property
    def title(self) -> str:
        return "Door"


@dataclass(frozen=True)
class CameraCut(SceneEntry):
    """The start of a shot. One that pushes, pulls or pans sets off from the shot before it."""

    kind = "cut"

    shot: ShotKind = "wide"
    on: tuple[str, ...] = ()  # keys of actors and things; none in a wide shot
    asked: bool = False  # by the writer, so it is not merged with a shot like it
    move: CameraMoveKind | None = None
    seconds: float = 0.0  # of its move or dissolve; with none, it follows until the next cut
    side: Direction | None = None  # of a pan to nobody

    @property
    def glides(self) -> bool:
        return self.move not in (None, "follow")

    @property
    def title(self) -> str:
        name = "Medium" if (self.shot, len(self.on)) == ("two", 1) else _SHOT_NAMES[self.shot]
        name = self.move.replace("_", " ").capitalize() if self.move else name
        return f"{name} {self.side or ', '.join(self.on)}".strip()


@dataclass(frozen=True)
class Lasting(SceneEntry):
    seconds: float

    @property
    def end(self) -> float:
        return self.start + self.seconds


@dataclass(frozen=True)
class Shake(Lasting):
    kind = "shake"

    @property
    def title(self) -> str:
        return "Shake"


@dataclass(frozen=True)
class Fade(Lasting):
    """After a fade out, its colour stays until a fade in."""

    kind = "fade"

    way: Literal["in", "out"]
    colour: str = "#000000"

    @property
    def title(self) -> str:
        return f"Fade {self.way}"


@dataclass(frozen=True)
class Dissolve(Lasting):
    """From the last picture before `start`."""

    kind = "dissolve"

    @property
    def title(self) -> str:
        return "Dissolve"


@dataclass(frozen=True)
class ShownPicture(Lasting):
    """An insert: the user's picture, on a card over the shot."""

    kind = "picture"

    file: str

    @property
    def title(self) -> str:
        return _file_name(self.file)


@dataclass(frozen=True)
class Words(Lasting):
    """A caption, the title or on-screen text. The actors' timelines have the spoken lines."""

    kind = "caption"

    text: str
    is_title: bool = False
    on_screen: bool = False  # part of the picture, so it shows even with no captions
    centred: bool = False  # in a picture that has faded out
    timing: WordTimes = ()  # where its words were heard

    @property
    def is_large(self) -> bool:
        return self.is_title or self.on_screen

    @property
    def title(self) -> str:
        return self.text


@dataclass(frozen=True)
class Playing(SceneEntry):
    """A sound. With an `end` it is music, which repeats until then."""

    kind = "sound"

    file: str
    volume: float = 1.0
    end: float | None = None
    is_speech: bool = False

    @property
    def title(self) -> str:
        return _file_name(self.file)


def named(key: str) -> str:
    """A thing's key as its word. An actor's stays as it is."""
    return key.partition(" ")[2] if key.startswith("@") else key


def _file_name(file: str) -> str:
    return file.replace("\\", "/").rpartition("/")[2]


@dataclass(frozen=True)
class Rewording:
    """The user's words for the `number`th caption that says `written`."""

    written: str
    number: int
    text: str
    hung: bool = False  # in the picture, where deleting it undoes this


_Filmed = CameraCut | Shake | Fade | Dissolve | ShownPicture | Words
Staged = SceneStart | PlaceChange | PropPlaced | DoorOpen | _Filmed | Playing
_Kind = TypeVar("_Kind", bound=SceneEntry)


@dataclass(frozen=True)
class SceneTimeline:
    entries: tuple[Staged, ...] = ()
    seconds: float = 0.0  # as planned; with none it is as long as what its characters play
    captions: bool = True  # if not, the words are only in the subtitles
    shape: Shape | None = None  # that its script last asked for
    reworded: tuple[Rewording, ...] = ()

    def all(self, kind: type[_Kind]) -> list[_Kind]:
        """In order of time."""
        return sorted((e for e in self.entries if isinstance(e, kind)), key=lambda e: e.start)
