"""A cartoon as written: a cast, and scenes of blocks. Scripts and JSON both read into this."""

from __future__ import annotations

from collections.abc import Callable, Iterator, Mapping
from dataclasses import dataclass, field
from pathlib import Path
from typing import Literal

from ..cast.description import Description
from ..language.program import Located, Move
from ..problems import NOWHERE, Problem, Where
from ..speech.voices.wishes import Wish
from ..timeline.recipes import CAMERA as CAMERA
from ..timeline.recipes import Gesture
from ..timeline.scene import Light, ShotKind

Side = Literal["left", "right"]
CutKind = ShotKind | Literal["auto"]
VERSION = 2
MUSIC_VOLUME = 0.3
GROUND = 0.92  # the share of the stage's height at which the cast stands
# These stand where a character's key does, as CAMERA may.
EVERYONE, NARRATOR = "@everyone", "@narrator"
PICTURE, UP, DOWN = "@picture", "@up", "@down"  # to look at or point at
THING = "@thing "  # starts the key of a prop or a piece of furniture
Shape = Literal["wide", "vertical", "square"]
Handling = Literal["hold", "pick_up", "put_down", "drop", "give", "take", "throw", "eat", "drink"]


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
class Thing(Located):
    """A prop or a piece of furniture that the cartoon names. The place's own serves if it fits."""

    key: str
    name: str  # the script's word for it
    model: str = ""  # one of our props; with no `file` either, it is a labelled stand-in
    file: Path | None = None  # the user's own model
    colour: str = ""  # as "#rrggbb"
    size: float | None = None  # its longest side, in metres


@dataclass(frozen=True)
class Spot:
    """Somewhere to stand: by a character or a thing, or at shares of the stage; or anywhere."""

    beside: str | None = None
    x: float | None = None
    y: float = GROUND
    away: bool = False  # away from `beside`, instead of up to them
    way: Literal["beside", "behind", "before"] = "beside"


@dataclass(frozen=True)
class ByActor(Located):
    but: tuple[str, ...] = field(default=(), kw_only=True)  # those whom EVERYONE leaves out


@dataclass(frozen=True)
class Say(ByActor):
    who: str
    text: str
    to: str | None = None
    recording: Path | None = None
    seconds: float | None = None
    unseen: bool = False  # a voice from outside the picture
    # What happens during the line, each from a share of the way through it.
    during: tuple[tuple[float, SceneBody], ...] = ()
    wish: Wish = field(default_factory=Wish)  # how this line is spoken


@dataclass(frozen=True)
class Does(ByActor):
    who: str
    move: Move
    seconds: float | None = None
    times: int = 1
    speed: float = 1.0
    mirror: bool = False
    toward: str | None = None  # a character, a thing, CAMERA, PICTURE, UP or DOWN
    on: str | None = None  # the furniture to sit or lie on, or the table to sit at
    any_seat: bool = field(default=False, compare=False)  # no seat is named, nor the floor
    already: bool = False  # a posture that the character is in when first seen, if it can be


@dataclass(frozen=True)
class Go(ByActor):
    who: str
    to: Spot
    gait: Move
    speed: float = 1.0


@dataclass(frozen=True)
class Enter(ByActor):
    who: str
    gait: Move
    side: Side | None = None
    to: Spot = Spot()
    speed: float = 1.0
    through: str | None = None  # a door


@dataclass(frozen=True)
class Exit(ByActor):
    who: str
    gait: Move
    side: Side | None = None
    speed: float = 1.0
    through: str | None = None  # a door


@dataclass(frozen=True)
class Put(ByActor):
    """Stands a character somewhere at once, with no walk."""

    who: str
    at: Spot


@dataclass(frozen=True)
class FaceToward(ByActor):
    who: str
    toward: str | None = None  # as in Does; with no side either, it turns round
    side: Side | None = None
    away: bool = False


@dataclass(frozen=True)
class Mood(ByActor):
    who: str
    look: str
    strength: float = 1.0


@dataclass(frozen=True)
class Handle(ByActor):
    """ "hold" is a state: a thing that nobody has seen yet was in that hand all along."""

    who: str
    action: Handling
    thing: str | None = None  # by default what the character holds, or for "take" what `other` does
    other: str | None = None  # given or thrown to, or taken from; or the furniture that it goes on
    side: Side | None = None  # of a throw at nobody
    seconds: float | None = None  # of eating or drinking


@dataclass(frozen=True)
class Touch(ByActor):
    """One block plays both parts. Hands stay held until "let_go", or until one goes off alone."""

    who: str
    gesture: Gesture
    other: str | None = None  # by default whoever was spoken to, or is nearest
    seconds: float | None = None


@dataclass(frozen=True)
class Lay(Located):
    """Says where a thing is: on furniture, or on the floor by a character, a thing or a spot."""

    thing: str
    on: str | None = None
    at: Spot = Spot()


@dataclass(frozen=True)
class Swing(ByActor):
    """Opens or shuts a door."""

    who: str
    door: str
    opens: bool = True


@dataclass(frozen=True)
class Backdrop(Located):
    place: str  # a name, a place's file or a picture's
    light: Light = "day"


@dataclass(frozen=True)
class Cut(Located):
    shot: CutKind
    on: tuple[str, ...] = ()  # characters or things


@dataclass(frozen=True)
class CameraMove(Located):
    kind: Literal["push_in", "pull_out", "pan", "follow", "shake"]
    on: tuple[str, ...] = ()  # characters or things
    side: Literal["left", "right", "up", "down"] | None = None  # of a pan to nobody
    seconds: float | None = None
    speed: float = 1.0


@dataclass(frozen=True)
class Transition(Located):
    """A dissolve leads into the next shot or scene."""

    kind: Literal["fade_in", "fade_out", "dissolve"]
    seconds: float | None = None
    colour: str = "#000000"


@dataclass(frozen=True)
class Insert(Located):
    """The user's picture, shown over the shot. With no file, it takes the last one away."""

    file: Path | None
    seconds: float | None = None


@dataclass(frozen=True)
class OnScreen(Located):
    """Large words that are part of the picture, and no subtitle."""

    text: str
    seconds: float | None = None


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


Acted = Say | Does | Go | Enter | Exit | Put | FaceToward | Mood | Handle | Touch | Swing
Filmed = Cut | CameraMove | Transition | Insert | OnScreen | Caption
SceneBlock = Acted | Filmed | Lay | Backdrop | Sound | SceneWait | SceneRepeat | SceneTogether
SceneBody = tuple[SceneBlock, ...]


@dataclass(frozen=True)
class CartoonScene(Located):
    name: str
    place: str
    body: SceneBody
    music: Sound | None = None
    light: Light = "day"


@dataclass(frozen=True)
class Cartoon:
    title: str
    cast: Mapping[str, Member]
    scenes: tuple[CartoonScene, ...]
    source: str = field(default="", compare=False)
    warnings: tuple[Problem, ...] = field(default=(), compare=False)
    things: Mapping[str, Thing] = field(default_factory=dict)
    shape: Shape | None = None  # of the picture, where no size is given
    voices: Mapping[str, Wish] = field(default_factory=dict)  # by key, or NARRATOR
    language: str = ""  # as it was written
    language_where: Where = field(default=NOWHERE, compare=False)
    recordings: Mapping[str, Move] = field(default_factory=dict, compare=False)  # as it names them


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


def keys_in(block: SceneBlock) -> Iterator[str]:
    """The keys of the characters and things that a block itself names."""
    for name in ("who", "to", "at", "toward", "on", "other", "thing", "through", "door"):
        value = getattr(block, name, None)
        value = value.beside if isinstance(value, Spot) else value
        if value:
            yield from (value,) if isinstance(value, str) else value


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


def without(body: SceneBody, is_dropped: Callable[[SceneBlock], bool]) -> SceneBody:
    """Also drops them from blocks that play together."""
    kept: list[SceneBlock] = []
    for block in body:
        if isinstance(block, SceneTogether):
            kept += side_by_side([without(branch, is_dropped) for branch in block.branches])
        elif not is_dropped(block):
            kept.append(block)
    return tuple(kept)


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
