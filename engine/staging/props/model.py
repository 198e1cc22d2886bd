"""A prop: its measures, how it is held or sat on, and the parts that it is drawn with."""

from __future__ import annotations

from dataclasses import dataclass, replace
from typing import Literal

Point = tuple[float, float, float]
Area = tuple[float, float, float, float, float]  # x0, y0, x1, y1 and its height
Carry = Literal["hand", "both", "hang", ""]
Use = Literal["food", "drink", ""]
Form = Literal["box", "ball", "lathe", "tube", "slab"]
ORIGIN: Point = (0.0, 0.0, 0.0)
MAIN = "main"  # in a part's colour: the prop's own, which a script can change


@dataclass(frozen=True)
class Part:
    """One solid, with its copies. docs/props.md explains each field."""

    form: Form
    numbers: tuple[tuple[float, ...], ...]  # its size, or its points
    colours: tuple[str, ...] = (MAIN,)  # several are stripes round its axis
    bands: tuple[tuple[float, float, str], ...] = ()
    at: tuple[Point, ...] = (ORIGIN,)
    turn: Point = ORIGIN
    stretch: Point = (1.0, 1.0, 1.0)
    rounding: float = 0.0
    thick: tuple[float, ...] = ()
    around: int = 1
    mirror: str = ""
    ink: float = 1.0


@dataclass(frozen=True)
class Door:
    hinge: Point  # the foot of the leaf's left edge
    width: float
    height: float
    leaf: tuple[Part, ...]
    beyond: str = ""  # the colour that is seen through the doorway; a gate has none


@dataclass(frozen=True)
class Prop:
    """In metres, standing on z = 0, centred on x = y = 0, with its front toward -Y."""

    name: str
    aliases: tuple[str, ...] = ()
    size: Point = ORIGIN
    carry: Carry = ""  # none for furniture
    grip: Point = ORIGIN  # the middle of what the fingers close round
    girth: float = 0.0  # the radius there; for both hands, half the way between the palms
    upright: bool = False  # it stays level in the hand; otherwise its Z runs along the thumb
    use: Use = ""
    sip: Point = ORIGIN  # what goes to the mouth
    lies: bool = False  # on its side, when it is set down
    seats: tuple[Point, ...] = ()  # the middle of each sitting place's front edge
    top: Area | None = None  # a surface for things
    bed: Area | None = None  # a mattress, with the pillow toward -X
    door: Door | None = None
    colour: str = "tan"
    parts: tuple[Part, ...] = ()
    # Parts are moved by `shift`, and then scaled, to give the measures above.
    shift: Point = ORIGIN
    scale: float = 1.0

    @property
    def is_door(self) -> bool:
        return self.door is not None

    def scaled(self, factor: float) -> Prop:
        def point(old: Point) -> Point:
            return old[0] * factor, old[1] * factor, old[2] * factor

        def area(old: Area | None) -> Area | None:
            return old and (*point(old[:3]), old[3] * factor, old[4] * factor)

        door = self.door and replace(
            self.door,
            hinge=point(self.door.hinge),
            width=self.door.width * factor,
            height=self.door.height * factor,
        )
        return replace(
            self,
            size=point(self.size),
            grip=point(self.grip),
            girth=self.girth * factor,
            sip=point(self.sip),
            seats=tuple(map(point, self.seats)),
            top=area(self.top),
            bed=area(self.bed),
            door=door,
            scale=self.scale * factor,
        )
