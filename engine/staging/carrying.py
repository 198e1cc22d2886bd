"""Where a prop is on each frame: at rest, in a grip or in the air, with no jump between them."""

from __future__ import annotations

from collections.abc import Callable, Mapping
from dataclasses import dataclass, replace

import numpy as np

from ..arrays import Floats
from ..body import rotations
from ..body.grasps import MOUTH, grasps_of
from ..body.links import outward_of
from ..body.rig import Rig
from ..body.rotations import X, Y, Z, about, between, blend, cross, multiply, rotate, unit
from ..language.curves import smoothstep
from ..timeline.business.carrying import BEHIND, HANDS, Demands, from_the_mouth
from ..timeline.business.handling import TO_THE_MOUTH, tip_for
from ..timeline.business.stint import envelope
from ..timeline.holds import Hold, moment_of
from ..timeline.recipes import Grip, HandleRecipe, Point3
from ..timeline.role import Role
from ..timeline.scene import PropPlaced
from .props.library import find_prop, prop_for_size, stand_in
from .props.model import Prop

_UNKNOWN_MODEL = (0.25, 0.25, 0.25)
_SETTLING, _SETTING_DOWN = 0.4, 0.35  # seconds in which a grip's small misfit is taken up
_APPEARING = 0.2
_GRAVITY = 9.8
_BOUNCE, _BOUNCE_SECONDS = 0.09, 0.28
_CHEAT = 0.45  # of a body's turn, so that a prop's front shows
_BITES = 3


@dataclass(frozen=True, eq=False)
class Gripper:
    """A hand's or a mouth's middle and its ways on the stage, each as (times, 3)."""

    point: Floats
    palm: Floats
    fingers: Floats


Grippers = Callable[[str, Floats], tuple[Mapping[str, Gripper], Floats]]  # and the heading


@dataclass(frozen=True, eq=False)
class Stretch:
    """Some frames of a prop, in which it goes with one part of one actor, or with nobody."""

    times: Floats
    places: Floats  # of its base
    turns: Floats
    sizes: Floats
    holder: str = ""
    part: str = ""


def prop_for(model: str, own: bool, size: float | None, measured: Point3 | None) -> Prop:
    """`own` is for a model of the user's, whose size is `measured` once Blender has read it."""
    prop = find_prop(model) if model else None
    if own:
        return prop_for_size(measured or (prop.size if prop else _UNKNOWN_MODEL), prop)
    prop = prop or stand_in()
    return prop.scaled(size / max(prop.size)) if size else prop


def grip_of(prop: Prop) -> Grip:
    held = prop if prop.carry else prop_for_size(prop.size)
    rest = _at_rest(np.zeros(1), held, (0.0, 0.0, 0.0), 0.0)
    x, y, z = (rest.places + rotate(rest.turns, np.array(held.grip)))[0].tolist()
    size, point, sip, lain = map(_rounded, (held.size, held.grip, held.sip, (x, y, z)))
    return Grip(held.carry or "both", size, point, round(held.girth, 4), sip, held.upright, lain)


def fixed_in(rig: Rig, part: str, grip: Grip, scale: float) -> Floats:
    """From a prop's own space, in metres, to the rest pose of a hand or a mouth that has it."""
    grasp, matrix = grasps_of(rig)[part], np.eye(4)
    axis, point = grasp.palm, grasp.point + from_the_mouth(grip) / scale
    if part != MOUTH:
        axis = outward_of(part) * cross(grasp.palm, grasp.fingers)
        point = grasp.point + (grip.girth / scale + grasp.thickness) * grasp.palm
    matrix[:3, :3] = rotations.to_matrices(_along(axis[None], grasp.fingers[None]))[0] / scale
    matrix[:3, 3] = point - matrix[:3, :3] @ grip.point
    return matrix


def flight_seconds(metres: float) -> float:
    return 0.4 + 0.1 * metres


def track_of(
    placed: PropPlaced, prop: Prop, roles: Mapping[str, Role], frames: Floats, grippers: Grippers
) -> list[Stretch]:
    """`frames` are the times of all the frames on which it is on stage."""
    holds = sorted(
        (
            (key, hold)
            for key, role in roles.items()
            for hold in role.holds
            if hold.taken.prop == placed.key
            and placed.start - 1e-6 <= hold.start < placed.end - 1e-6
        ),
        key=lambda each: each[1].start,
    )
    starts = [hold.start for _, hold in holds]
    track: list[Stretch] = []

    def between_times(start: float, end: float) -> Floats:
        return frames[slice(*np.searchsorted(frames, [start - 1e-6, end - 1e-6]))]

    first = between_times(-np.inf, min(starts, default=np.inf))
    found = prop if placed.planned else replace(prop, lies=False)  # as the user stood it
    track.append(_at_rest(first, found, placed.at, placed.heading))
    last = _pose_of(_at_rest(frames[:1], found, placed.at, placed.heading)) if placed.at else None
    for (key, hold), until in zip(holds, [*starts[1:], np.inf], strict=False):
        end = min(hold.end, until)
        if not len(times := between_times(hold.start, end)):
            continue
        held = _held(times, hold, key, roles[key], grippers)
        if hold.taken.action == "catch" and last and not track[-1].holder:
            track[-1] = _flown(track[-1].times, last, _pose_of(held, 0))
        elif last and hold.taken.action not in ("hold", "produce"):
            held = _eased(held, last, 0, 1 - smoothstep((times - times[0]) / _SETTLING))
        left, after = hold.left, between_times(end, until)
        rest = _at_rest(after, prop, left.at if left else None, 0.0)
        if left and left.action == "put_down":
            landed = _pose_of(_at_rest(times[:1], prop, left.at, 0.0))
            held = _eased(held, landed, -1, 1 - smoothstep((times[-1] - times) / _SETTING_DOWN))
        last = _pose_of(held)
        if left and left.action in ("throw", "drop"):
            rest = _fallen(rest, last, hold.end) if left.at else rest
        track += [held, rest] if len(after) else [held]
        last = _pose_of(rest) if len(after) and left and left.at else last
    business = (each for role in roles.values() for each in role.business)
    meals = [
        (start, recipe)
        for start, _, recipe in business
        if isinstance(recipe, HandleRecipe) and recipe.finishes and recipe.prop == placed.key
        if placed.start <= start < placed.end
    ]
    return [_eaten(each, meals) for each in track if len(each.times)]


_Pose = tuple[Floats, Floats]


def _pose_of(stretch: Stretch, row: int = -1) -> _Pose:
    return stretch.places[row], stretch.turns[row][None]


def _at_rest(times: Floats, prop: Prop, at: Point3 | None, heading: float) -> Stretch:
    """With nowhere to be, it is not seen."""
    place, turn = np.array(at or (0.0, 0.0, 0.0)), about(Z, np.radians([heading]))
    if prop.lies:
        turn = multiply(about(Z, np.radians([heading + 15])), about(Y, np.array([np.pi / 2])))
        turn = multiply(turn, about(Z, np.array([np.pi / 2 * (prop.size[0] > prop.size[1])])))
        place = place - rotate(turn, prop.size[2] / 2 * Z)[0] + min(prop.size[:2]) / 2 * Z
    count = len(times)
    return Stretch(
        times,
        np.tile(place, (count, 1)),
        np.tile(turn, (count, 1)),
        np.full(count, float(bool(at))),
    )


def _held(times: Floats, hold: Hold, key: str, role: Role, grippers: Grippers) -> Stretch:
    grip, figure = hold.taken.grip, role.build.figure
    part, (parts, headings) = figure.part(hold.taken.hand), grippers(key, times)
    hand, facing = parts[part], about(Z, headings)
    turns = about(Z, _CHEAT * headings)
    if part == MOUTH:
        up = cross(hand.fingers, hand.palm)
        x, y, z = from_the_mouth(grip)
        point = hand.point + x * hand.palm - y * hand.fingers + z * up
        if grip.carry == "hand" and not grip.upright:  # crosswise, by its middle
            turns = _along(hand.palm, hand.fingers)
            point = point - hand.palm * (grip.size[2] / 2 - grip.point[2])
    else:
        point = hand.point + (grip.girth + figure.thickness(part)) * hand.palm
    if part != MOUTH and grip.carry == "both":
        demands = Demands(role)
        one = np.maximum(demands.one_handed(hold, times), demands.released(hold, times))[:, None]
        pair = sum(parts[each].point for each in HANDS) / 2 - rotate(
            facing, BEHIND * grip.girth * Y
        )
        tray = hand.point + (figure.thickness(part) + grip.point[2]) * hand.palm
        point, turns = pair + one * (tray - pair), facing
    elif part != MOUTH and grip.carry == "hang":  # flat against the leg
        turns = about(Z, headings + np.pi / 2)
    elif part != MOUTH and not grip.upright:
        thumb = outward_of(part) * cross(hand.palm, hand.fingers)
        turns = multiply(between(Z, thumb), turns)
    elif part != MOUTH:  # its handle is toward the hand
        turns = about(Z, _CHEAT * headings + np.pi * (outward_of(part) < 0))
    for start, end, recipe in role.business:
        if isinstance(recipe, HandleRecipe) and recipe.prop == hold.taken.prop and grip.upright:
            tipped = envelope(
                times, start + 0.2, start + TO_THE_MOUTH, end - TO_THE_MOUTH, end - 0.2
            )
            angle = -tip_for(recipe) * tipped * (part != MOUTH)
            turns = multiply(about(rotate(facing, X), angle), turns)
    sizes = np.ones(len(times))
    if hold.taken.action == "produce":
        sizes = smoothstep((times - hold.start) / _APPEARING)
    places = point - sizes[:, None] * rotate(turns, np.array(grip.point))
    return Stretch(times, places, np.broadcast_to(turns, (len(times), 4)), sizes, key, part)


def _along(axis: Floats, front: Floats) -> Floats:
    """Its Z along `axis`, and its front as near as can be to `front`."""
    lean = between(Z, axis)
    return multiply(
        about(unit(axis), rotations.angle_about(unit(axis), rotate(lean, -Y), front)), lean
    )


def _eased(stretch: Stretch, pose: _Pose, row: int, weight: Floats) -> Stretch:
    """Shifted and turned by `weight` of what would put this row in that pose."""
    place, turn = _pose_of(stretch, row)
    whole = multiply(multiply(pose[1], rotations.inverse(turn)), stretch.turns)
    places = stretch.places + weight[:, None] * (pose[0] - place)
    return replace(stretch, places=places, turns=blend(stretch.turns, whole, weight))


def _flown(times: Floats, start: _Pose, end: _Pose) -> Stretch:
    """The poses are those of the frames before and after."""
    shares = np.linspace(0, 1, len(times) + 2)[1:-1]
    seconds = float(np.ptp(times)) if len(times) else 0.0
    arc = _GRAVITY / 2 * seconds**2 * shares * (1 - shares)
    places = start[0] + shares[:, None] * (end[0] - start[0]) + arc[:, None] * Z
    turns = blend(np.tile(start[1], (len(times), 1)), end[1], shares)
    return Stretch(times, places, turns, np.ones(len(times)))


def _fallen(rest: Stretch, start: _Pose, released: float) -> Stretch:
    """It flies to where it rests, and bounces once."""
    if not len(rest.times):
        return rest
    way = rest.places[0] - start[0]
    far, fall = float(np.hypot(*way[:2])), float(np.sqrt(2 * max(-way[2], 0.01) / _GRAVITY))
    lands = released + (flight_seconds(far) if far > 1 else fall)
    count = int(np.searchsorted(rest.times, lands))
    flight = _flown(rest.times[:count], start, _pose_of(rest, 0))
    share = np.clip((rest.times[count:] - lands) / _BOUNCE_SECONDS, 0, 1)[:, None]
    places = np.concatenate(
        [flight.places, rest.places[count:] + 4 * _BOUNCE * share * (1 - share) * Z]
    )
    return replace(rest, places=places, turns=np.concatenate([flight.turns, rest.turns[count:]]))


def _eaten(stretch: Stretch, meals: list[tuple[float, HandleRecipe]]) -> Stretch:
    """What is eaten up goes in a few bites."""
    for start, recipe in meals:
        share = (stretch.times - start - TO_THE_MOUTH) / (moment_of(recipe) - TO_THE_MOUTH)
        bites = np.clip(share, 0, 1) * _BITES
        left = np.sqrt(1 - (np.floor(bites) + smoothstep(4 * (bites % 1) - 3)) / _BITES)
        grip = rotate(stretch.turns, np.array(recipe.grip.point)) * bool(stretch.holder)
        places = stretch.places + (1 - left[:, None]) * grip
        stretch = replace(stretch, places=places, sizes=stretch.sizes * left)
    return stretch


def _rounded(point: Point3) -> Point3:
    x, y, z = (round(each, 4) + 0.0 for each in point)
    return x, y, z
