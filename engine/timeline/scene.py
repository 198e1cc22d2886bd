"""A scene's own timeline: its cuts, captions, sounds and backdrops. Times are in seconds."""

from __future__ import annotations

from dataclasses import dataclass, field
from typing import ClassVar, Literal, TypeVar

ShotKind = Literal["wide", "two", "close"]
Light = Literal["day", "evening", "night"]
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
    kind = "cut"

    shot: ShotKind = "wide"
    on: tuple[str, ...] = ()  # actors' keys; none in a wide shot
    asked: bool = False  # by the writer, so it is not merged with a shot like it

    @property
    def title(self) -> str:
        name = "Medium" if (self.shot, len(self.on)) == ("two", 1) else _SHOT_NAMES[self.shot]
        return f"{name} {', '.join(self.on)}".strip()


@dataclass(frozen=True)
class Words(SceneEntry):
    """A caption, or the title. Those of spoken lines come from the actors' timelines."""

    kind = "caption"

    seconds: float
    text: str
    is_title: bool = False

    @property
    def end(self) -> float:
        return self.start + self.seconds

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

    @property
    def title(self) -> str:
        return self.file.replace("\\", "/").rpartition("/")[2]


Staged = SceneStart | PlaceChange | PropPlaced | DoorOpen | CameraCut | Words | Playing
_Kind = TypeVar("_Kind", bound=SceneEntry)


@dataclass(frozen=True)
class SceneTimeline:
    entries: tuple[Staged, ...] = ()
    seconds: float = 0.0  # as planned; with none it is as long as what its characters play
    captions: bool = True  # if not, the words are only in the subtitles

    def all(self, kind: type[_Kind]) -> list[_Kind]:
        """In order of time."""
        return sorted((e for e in self.entries if isinstance(e, kind)), key=lambda e: e.start)
