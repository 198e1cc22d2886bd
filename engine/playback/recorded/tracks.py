"""Sums on a recording's tracks, which `language/recording.py` describes."""

from __future__ import annotations

import re
from collections.abc import Mapping

import numpy as np

from ...arrays import Floats
from ...body.rotations import Z, about, continuous, multiply, norm, rotate, unit
from ...language.recording import STOOD

Tracks = dict[str, Floats]
FACING_AHEAD, _SQUARE = np.radians([60, 12])


def feet_of(tracks: Mapping[str, Floats]) -> list[str]:
    return [name.partition(":")[2] for name in tracks if name.startswith("tread:")]


def on_the_floor(tracks: Mapping[str, Floats]) -> list[str]:
    """The turns that are measured against the floor."""
    feet = (f"turn:{foot}{stood}" for foot in feet_of(tracks) for stood in ("", STOOD))
    return ["turn:hips", *(it for it in feet if it in tracks)]


def places_of(tracks: Mapping[str, Floats]) -> list[str]:
    return ["place", *(f"tread:{foot}" for foot in feet_of(tracks))]


def at_frames(tracks: Mapping[str, Floats], frames: Floats) -> Tracks:
    """Between frames too. A turn's signs must follow on from each other."""
    last = len(tracks["place"]) - 1
    before = np.clip(frames.astype(int), 0, last - 1)
    share = np.clip(frames - before, 0, 1)[:, None]
    mixed = {
        name: it[before] + share * (it[before + 1] - it[before]) for name, it in tracks.items()
    }
    return {name: unit(it) if name.startswith("turn:") else it for name, it in mixed.items()}


def smoothed(values: Floats, frames: float, loops: bool = False) -> Floats:
    """By a bell of that width. Its ends stay where they are, unless it `loops`."""
    reach = max(round(3 * frames), 1)
    bell = np.exp(-0.5 * np.square(np.arange(-reach, reach + 1) / max(frames, 1e-3)))
    rows, count = ((reach, reach), (0, 0)), len(values)
    if loops:
        padded = np.pad(values[:-1], ((reach, reach + 1), (0, 0)), mode="wrap")
    else:
        padded = np.pad(values, rows, mode="reflect", reflect_type="odd")
    columns = [np.convolve(column, bell / bell.sum(), "valid")[:count] for column in padded.T]
    return np.column_stack(columns)


def heading_of(hips: Floats) -> Floats:
    """In radians, as (frames, 1). It keeps its way through a somersault or a cartwheel."""
    left, back = rotate(hips, np.eye(3)[0]), rotate(hips, np.eye(3)[1])
    # Each axis votes by how level it is. Upside down, the two disagree, and so cancel.
    way = (left[:, 0] + 1j * left[:, 1]) + (back[:, 1] - 1j * back[:, 0])
    sure = np.flatnonzero(np.abs(way) > 0.9)
    if not len(sure):
        return np.zeros((len(hips), 1))
    return np.interp(np.arange(len(hips)), sure, np.unwrap(np.angle(way[sure])))[:, None]


def turned_round(tracks: Mapping[str, Floats], radians: float) -> Tracks:
    """All of it, about the spot that it stands on."""
    turn, turned = about(Z, np.array([radians])), dict(tracks)
    turned |= {name: multiply(turn, tracks[name]) for name in on_the_floor(tracks)}
    turned |= {name: rotate(turn, tracks[name]) for name in places_of(tracks)}
    return turned | {name: it + radians for name, it in tracks.items() if "bearing:" in name}


def start_heading(tracks: Mapping[str, Floats], rate: float) -> float:
    return float(heading_of(unit(tracks["turn:hips"][: round(0.3 * rate) + 1])).mean())


def facing_ahead(tracks: Mapping[str, Floats], angle: float) -> Tracks:
    """Turned back by `angle`, unless that is as small as a fighter's stance."""
    if abs((angle + np.pi) % (2 * np.pi) - np.pi) < FACING_AHEAD:
        return dict(tracks)
    return turned_round(tracks, off_square(angle) * (abs(off_square(angle)) < _SQUARE) - angle)


def off_square(radians: float) -> float:
    return (radians + np.pi / 4) % (np.pi / 2) - np.pi / 4


def shifted(tracks: Mapping[str, Floats], by: Floats) -> Tracks:
    return {**tracks, **{name: tracks[name] + by for name in places_of(tracks)}}


def mirrored(tracks: Mapping[str, Floats]) -> Tracks:
    signs = {"place": (-1, 1, 1), "tread": (-1, 1, 1), "turn": (1, 1, -1, -1), "bearing": (-1,)}
    return {
        re.sub(r"\.[LR]", lambda side: ".R" if side[0] == ".L" else ".L", name): values
        * np.array(signs.get(name.partition(":")[0], (1,)))
        for name, values in tracks.items()
    }


def to_vectors(turns: Floats) -> Floats:
    """Each as its axis times its angle, the short way round."""
    turns = turns * np.where(turns[:, :1] < 0, -1.0, 1.0)
    angles = 2 * np.arctan2(norm(turns[:, 1:]), turns[:, 0])
    return np.asarray(unit(turns[:, 1:]) * angles[:, None])


def from_vectors(vectors: Floats) -> Floats:
    return continuous(about(unit(vectors), norm(vectors)))
