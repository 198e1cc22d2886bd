"""What an entry of a character's timeline plays, wherever it is placed.

Places are in metres. The camera looks along +Y, and a heading is in degrees from facing it,
positive toward the right of the picture.
"""

from __future__ import annotations

from dataclasses import dataclass, field, replace
from typing import ClassVar, Literal, Self, TypedDict, Unpack

from ..body.pose import PoseOptions
from ..language.program import Move
from ..playback.mix import Cue, layered, seconds_of
from ..playback.schedule import measure
from ..speech.diction import Diction
from ..speech.timing import Speech, speech_from_levels, speech_from_text
from ..speech.voices.delivery import Delivery
from ..speech.voices.utterances import Utterance

Keys = Literal["every", "fewest"]
Point = tuple[float, float]
Point3 = tuple[float, float, float]
Hand = Literal["L", "R"]
Action = Literal[
    "hold", "produce", "pick_up", "receive", "catch",  # these take a prop
    "put_down", "give", "throw", "drop", "lose",  # these part with it
    "eat", "drink",
]  # fmt: skip
Gesture = Literal["hug", "shake_hands", "high_five", "pat", "hold_hands", "let_go"]
CAMERA = "@camera"  # it stands where a character's key does, and no key starts with "@"


class CueChanges(TypedDict, total=False):
    move: Move
    seconds: float | None
    speed: float
    mirror: bool
    parts: tuple[str, ...] | None
    add: bool
    fade: float


@dataclass(frozen=True)
class Recipe:
    kind: ClassVar[str]  # as it is stored
    has_keys: ClassVar[bool] = True  # if not, it only shows in the keys of the entries around it

    cues: tuple[Cue, ...] = ()  # their starts are worked out from their order
    options: PoseOptions = field(default_factory=PoseOptions)
    keys: Keys = "every"

    @property
    def title(self) -> str:
        return self.kind.capitalize()

    @property
    def slug(self) -> str:
        """The name of its action."""
        return self.title

    @property
    def is_layer(self) -> bool:
        return False

    def with_cue(self, number: int, **changes: Unpack[CueChanges]) -> Self:
        cue = replace(self.cues[number], **changes)
        return replace(self, cues=(*self.cues[:number], cue, *self.cues[number + 1 :]))


@dataclass(frozen=True)
class MoveRecipe(Recipe):
    """A move, a layer, or several moves chained and layered into one action."""

    kind = "move"

    name: str = ""  # of its clip, where that is not to be its slug

    @property
    def title(self) -> str:
        return self.name or ", ".join(cue.move.name for cue in self.cues)

    @property
    def slug(self) -> str:
        return self.name or "_".join(cue.move.slug for cue in self.cues)

    @property
    def is_layer(self) -> bool:
        return all(cue.parts is not None for cue in self.cues)

    def placed(self, legs: int) -> list[Cue]:
        """The cues in time, from 0."""
        bases = [cue for cue in self.cues if cue.parts is None]
        layers = [cue for cue in self.cues if cue.parts is not None]
        return layered(bases, layers, legs) if bases else layers

    def seconds(self, legs: int) -> float:
        return max(cue.start + seconds_of(cue, legs) for cue in self.placed(legs))

    def loops(self, legs: int) -> bool:
        return len(self.cues) == 1 and measure(self.cues[0].move.program, legs).loops


@dataclass(frozen=True)
class WalkRecipe(Recipe):
    """From wherever the actor stands to a spot, in the gait of its one cue."""

    kind = "walk"

    to: Point = (0.0, 0.0)
    via: tuple[Point, ...] = ()  # the corners of a way round others
    heading: float | None = None  # to end in; by default the way that it walked

    @property
    def title(self) -> str:
        return f"{self.cues[0].move.name} to {_spot(self.to)}"


@dataclass(frozen=True)
class TurnRecipe(Recipe):
    kind = "turn"

    heading: float = 0.0

    @property
    def title(self) -> str:
        return f"Turn to {round(self.heading)}°"


@dataclass(frozen=True)
class StepRecipe(Recipe):
    """A short way in small steps, in any direction."""

    kind = "step"

    to: Point = (0.0, 0.0)
    heading: float = 0.0

    @property
    def title(self) -> str:
        return f"Step to {_spot(self.to)}"


@dataclass(frozen=True)
class PerchRecipe(Recipe):
    """Takes the body onto a seat or a bed, or off it again, with a hop if it is far."""

    kind = "perch"

    on: str = ""  # the furniture's name; with none, it gets off
    to: Point = (0.0, 0.0)
    height: float = 0.0  # below 0, a long-legged sitter sinks onto a low seat
    heading: float = 0.0
    seconds: float = 0.5

    @property
    def title(self) -> str:
        return f"Onto {self.on}" if self.on else "Get off"


@dataclass(frozen=True)
class Grip:
    """How a prop is held. Sizes are in metres."""

    carry: Literal["hand", "both", "hang"] = "hand"
    size: Point3 = (0.1, 0.1, 0.1)
    point: Point3 = (0.0, 0.0, 0.05)  # from the middle of its base
    girth: float = 0.03
    sip: Point3 = (0.0, 0.0, 0.1)  # what goes to the mouth
    upright: bool = True
    at_rest: Point3 = (0.0, 0.0, 0.05)  # from the spot where it is set down to its grip


@dataclass(frozen=True)
class HandleRecipe(Recipe):
    """Something done with a prop, by a hand or else by the mouth. A throw has its move as a cue."""

    kind = "handle"

    action: Action = "hold"
    prop: str = ""  # its key
    name: str = ""
    grip: Grip = field(default_factory=Grip)
    hand: Hand = "R"
    at: Point3 | None = None  # where its base stands, or lands
    other: str = ""  # the actor who gives it, is given it or catches it
    seconds: float | None = None
    finishes: bool = False  # it is eaten up

    @property
    def title(self) -> str:
        return f"{self.action.replace('_', ' ').capitalize()} {self.name}"


@dataclass(frozen=True)
class TouchRecipe(Recipe):
    """One actor's part in a contact. The other has an entry like it, at the same time."""

    kind = "touch"

    gesture: Gesture = "hug"
    other: str = ""
    leads: bool = True
    seconds: float = 2.0

    @property
    def title(self) -> str:
        return f"{self.gesture.replace('_', ' ').capitalize()}: {self.other.title()}"


@dataclass(frozen=True)
class PointRecipe(Recipe):
    """Aims an arm at somewhere, over the move that points."""

    kind = "point"

    at: Point3 = (0.0, 0.0, 0.0)
    hand: Hand = "R"
    seconds: float = 1.0


@dataclass(frozen=True)
class MarkRecipe(Recipe):
    """Stands the actor on a spot at once, and on stage."""

    kind, has_keys = "mark", False

    at: Point = (0.0, 0.0)
    heading: float = 0.0
    floor: float = 0.0  # how high the stage is; the first mark's counts
    appears: bool = False  # the actor is not seen before its first mark

    @property
    def title(self) -> str:
        return f"{'Enter' if self.appears else 'Stand'} at {_spot(self.at)}"


@dataclass(frozen=True)
class ExitRecipe(Recipe):
    """The actor is not seen until its next mark. One that starts with this is only heard."""

    kind, has_keys = "exit", False


@dataclass(frozen=True)
class MoodRecipe(Recipe):
    kind, has_keys = "mood", False

    look: str = "normal"
    strength: float = 1.0

    @property
    def title(self) -> str:
        return f"Look {self.look}" + f" {self.strength:.0%}" * (self.strength != 1)


@dataclass(frozen=True)
class GazeRecipe(Recipe):
    kind, has_keys = "gaze", False

    target: str = ""  # another actor's key, or CAMERA; with none, the actor looks ahead
    at: Point3 | None = None  # a place to watch, which `target` then only names

    @property
    def title(self) -> str:
        return f"Watch {self.target.lstrip('@').title()}" if self.target else "Look ahead"


@dataclass(frozen=True)
class LineRecipe(Recipe):
    """Spoken words. They move the mouth and the hands, and staging captions and plays them."""

    kind = "line"

    text: str = ""
    seconds: float | None = None  # by default as long as the words or the recording take
    unseen: bool = False  # a voice from outside the picture
    recording: str = ""  # a file
    recorded: float = 0.0  # its length
    levels: str = ""  # its loudness, kept here so that a re-bake needs no file
    diction: Diction | None = None  # of the recording
    volume: float = 1.0
    delivery: Delivery | None = None  # where a voice spoke the recording
    strip: str = ""  # a sound strip that the lips follow, in place of a recording
    language: str = ""  # of that strip, where it is not the scene's

    @property
    def title(self) -> str:
        if self.strip:
            return f"Lips: {self.strip}"
        return f"“{self.text[:28]}{'…' * (len(self.text) > 28)}”"

    @property
    def speech(self) -> Speech:
        if self.levels:
            return speech_from_levels(self.levels, self.recorded, self.diction)
        return speech_from_text(self.text, self.seconds)

    def with_utterance(self, utterance: Utterance) -> Self:
        heard = replace(
            self, recording=utterance.file, recorded=utterance.seconds, levels=utterance.levels
        )
        return replace(
            heard, diction=utterance.diction, volume=utterance.volume, delivery=utterance.delivery
        )


@dataclass(frozen=True)
class RestRecipe(Recipe):
    """A gap between an actor's entries, in which it breathes. The timeline adds these itself."""

    kind = "rest"

    frames: int = 1


@dataclass(frozen=True)
class PathRecipe(Recipe):
    """An actor's whole way across the stage, on the object. The timeline adds this itself."""

    kind = "path"


@dataclass(frozen=True)
class KeysRecipe(Recipe):
    """Keys that came with no recipe. They can be placed and exported, and are never re-baked."""

    kind = "keys"

    name: str = "Keys"

    @property
    def title(self) -> str:
        return self.name


def _spot(point: Point) -> str:
    return ", ".join(f"{round(each, 1) + 0:g}" for each in point)
