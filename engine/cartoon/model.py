"""A cartoon as written: a cast, and scenes of blocks. Scripts and JSON both read into this."""

from __future__ import annotations

from collections.abc import Iterator, Mapping
from dataclasses import dataclass, field
from pathlib import Path
from typing import Literal

from ..cast.description import Description
from ..language.program import Located, Move
from ..problems import Problem
from ..timeline.recipes import CAMERA as CAMERA
from ..timeline.scene import ShotKind

Side = Literal["left", "right"]
CutKind = ShotKind | Literal["auto"]
VERSION = 1
MUSIC_VOLUME = 0.3
GROUND = 0.92  # the share of the stage's height at which the cast stands
EVERYONE = "@everyone"  # it stands where a character's key does, as CAMERA may


@dataclass(frozen=True)
class Member(Located):
    """One of the cast. Blocks name it by its key."""

    key: str
    name: str
    description: Description = field(default_factory=Description)
    rig: Path | None = None  # the user's own character, which takes only the described height
    armature: str | None = None  # which one, where the rig's file has several

    @property
    def template(self) -> str:
        """The name of its body."""
        return self.description.body


@dataclass(frozen=True)
class Spot:
    """Somewhere to stand: beside a character, or at shares of the stage. Empty is anywhere."""

    beside: str | None = None
    x: float | None = None
    y: float = GROUND
    away: bool = False  # away from `beside`, instead of up to them


@dataclass(frozen=True)
class Say(Located):
    who: str
    text: str
    to: str | None = None
    recording: Path | None = None
    seconds: float | None = None
    unseen: bool = False  # a voice from outside the picture
    # What happens during the line, each from a share of the way through it.
    during: tuple[tuple[float, SceneBody], ...] = ()


@dataclass(frozen=True)
class Does(Located):
    who: str
    move: Move
    seconds: float | None = None
    times: int = 1
    speed: float = 1.0
    mirror: bool = False
    toward: str | None = None


@dataclass(frozen=True)
class Go(Located):
    who: str
    to: Spot
    gait: Move
    speed: float = 1.0


@dataclass(frozen=True)
class Enter(Located):
    who: str
    gait: Move
    side: Side | None = None
    to: Spot = Spot()
    speed: float = 1.0


@dataclass(frozen=True)
class Exit(Located):
    who: str
    gait: Move
    side: Side | None = None
    speed: float = 1.0


@dataclass(frozen=True)
class Put(Located):
    """Stands a character somewhere at once, with no walk."""

    who: str
    at: Spot


@dataclass(frozen=True)
class FaceToward(Located):
    who: str
    toward: str | None = None  # a character or CAMERA; with no side either, turns round
    side: Side | None = None
    away: bool = False


@dataclass(frozen=True)
class Mood(Located):
    who: str
    look: str
    passing: bool = False  # lasts only until the character's next line
    strength: float = 1.0


@dataclass(frozen=True)
class Backdrop(Located):
    place: str


@dataclass(frozen=True)
class Cut(Located):
    shot: CutKind
    on: tuple[str, ...] = ()


@dataclass(frozen=True)
class Caption(Located):
    text: str
    seconds: float | None = None


@dataclass(frozen=True)
class Sound(Located):
    """An effect. It takes none of the scene's time."""

    file: Path
    volume: float = 1.0


@dataclass(frozen=True)
class SceneWait(Located):
    seconds: float


@dataclass(frozen=True)
class SceneRepeat(Located):
    times: int
    body: SceneBody


@dataclass(frozen=True)
class SceneTogether(Located):
    branches: tuple[SceneBody, ...]


Acted = Say | Does | Go | Enter | Exit | Put | FaceToward | Mood
SceneBlock = Acted | Backdrop | Cut | Caption | Sound | SceneWait | SceneRepeat | SceneTogether
SceneBody = tuple[SceneBlock, ...]


@dataclass(frozen=True)
class CartoonScene(Located):
    name: str
    place: str
    body: SceneBody
    music: Sound | None = None


@dataclass(frozen=True)
class Cartoon:
    title: str
    cast: Mapping[str, Member]
    scenes: tuple[CartoonScene, ...]
    source: str = field(default="", compare=False)
    warnings: tuple[Problem, ...] = field(default=(), compare=False)


def bodies_of(block: SceneBlock) -> tuple[SceneBody, ...]:
    if isinstance(block, SceneTogether):
        return block.branches
    if isinstance(block, Say):
        return tuple(body for _, body in block.during)
    return (block.body,) if isinstance(block, SceneRepeat) else ()


def walk(body: SceneBody) -> Iterator[SceneBlock]:
    """Every block once, in the order written."""
    for block in body:
        yield block
        for inner in bodies_of(block):
            yield from walk(inner)


def count_played(body: SceneBody) -> int:
    """How many blocks play, with each pass of a repeat counted."""
    total = 0
    for block in body:
        inside = sum(count_played(inner) for inner in bodies_of(block))
        total += 1 + (max(inside, 1) * block.times if isinstance(block, SceneRepeat) else inside)
    return total


def side_by_side(branches: list[SceneBody]) -> SceneBody:
    """The branches as one body that plays them at the same time."""
    branches = [branch for branch in branches if branch]
    if len(branches) < 2:
        return branches[0] if branches else ()
    return (SceneTogether(tuple(branches), where=branches[0][0].where),)


def sounds_of(cartoon: Cartoon) -> Iterator[tuple[Path, Located]]:
    """Each sound file that the cartoon names, and what names it."""
    for scene in cartoon.scenes:
        if scene.music:
            yield scene.music.file, scene.music
        for block in walk(scene.body):
            if isinstance(block, Sound):
                yield block.file, block
            elif isinstance(block, Say) and block.recording:
                yield block.recording, block
