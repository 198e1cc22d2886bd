"""A character as its pack describes it. Lengths are metres, and only the left side is given."""

from __future__ import annotations

from collections.abc import Mapping
from dataclasses import dataclass, field

from ..arrays import Floats
from .caps import Cap
from .colours import Colour, mix, parse_colour
from .drawings import Drawing
from .frames import Frame
from .shapes import Blob
from .solids import Field
from .sweeps import Loft, Tube


@dataclass(frozen=True)
class Paint:
    """A fixed colour, or a slot's colour with `share` of a fixed one mixed in."""

    slot: str = ""
    tint: str = "#ffffff"
    share: float = 0.0
    flat: bool = False  # takes no shade

    def colour(self, colours: Mapping[str, str]) -> Colour:
        tint = parse_colour(self.tint)
        return mix(parse_colour(colours[self.slot]), tint, self.share) if self.slot else tint


@dataclass(frozen=True, eq=False)
class Marking:
    region: tuple[Field, ...]
    paint: str
    line: float  # the width of the ink round it


@dataclass(frozen=True, eq=False)
class Part:
    name: str
    shape: Blob | Tube | Loft | Cap
    paint: str
    bones: tuple[str, ...]  # each takes over from the one before it, at its joint
    soft: float  # how far to each side of a joint the two bones share the skin
    patches: tuple[Marking, ...]
    opening: tuple[Field, ...]  # cut away, as hair is round a face
    mirror: bool
    outline: bool
    drawings: tuple[Drawing, ...] = ()
    bareheaded: bool = False  # a hat leaves it out
    skirt: bool = False  # it hangs round both legs
    lips: bool = False  # the mouth is drawn on it, as on a beard


@dataclass(frozen=True, eq=False)
class Eyes:
    """Eyes and brows are drawn on a sphere, so turning about its centre slides them over it."""

    centre: Floats
    radius: float
    toward: Floats  # degrees round from the front, and up
    size: Floats  # half the width and half the height
    iris: float  # its share of the eye's width
    lid: str  # the paint of the skin round the eye
    brow: str
    brow_size: Floats  # half its length, half its thickness, and its gap above the eye
    lashes: bool


@dataclass(frozen=True, eq=False)
class Mouth:
    """A mouth is wrapped round `centre` onto the head."""

    centre: Floats
    up: float  # degrees above the level, as seen from `centre`
    size: Floats  # half its width, and its height when wide open
    cleft: float  # how far the middle of the upper lip rises, as on a muzzle
    teeth: str  # "row", "fangs" or "none"


@dataclass(frozen=True, eq=False)
class Mark:
    """An oval drawn on each side of the face, over the eyelids: a blush or a freckle."""

    toward: Floats
    size: Floats
    paint: str


@dataclass(frozen=True, eq=False)
class Character:
    name: str
    description: str
    legs: int
    palettes: tuple[Mapping[str, str], ...]  # each gives every slot a hex colour
    paints: Mapping[str, Paint]
    joints: Mapping[str, Floats]  # (N, 3): one point, or a tail's or ear's joints and its tip
    parts: tuple[Part, ...]
    head: Blob  # the shape that the face is drawn on
    eyes: Eyes
    mouth: Mouth | None  # none where a `jaw` joint opens a beak
    marks: tuple[Mark, ...]
    frames: Mapping[str, Frame] = field(default_factory=dict)
    wears: Mapping[str, str] = field(default_factory=dict)  # garments, by spot
    follows: Mapping[str, str] = field(default_factory=dict)  # slots that take another's colour
    hat: tuple[Part, ...] = ()  # those of its parts that do not count in its height
    build: float = 0.0  # its own, under any that is asked for

    @property
    def round_the_mouth(self) -> Field:
        return next(
            (part.shape.field for part in self.parts if isinstance(part.shape, Cap) and part.lips),
            self.head.field,
        )

    @property
    def colours(self) -> Mapping[str, str]:
        """Each colour slot, with its default."""
        return self.palettes[0]
