"""From the painter's pixels to a picture with smooth edges.

A software GL pays for every sample, but only a few pixels in a hundred are on an edge. So there is
one sample a pixel, and each stair along an edge is then replaced by the slope that it stands for
(Reshetov's morphological anti-aliasing). Light is mixed linearly, as in Blender's compositor.
"""

from __future__ import annotations

from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from ...engine.arrays import Bools, Floats, Ints
from ..pictures import Picture

Packed = NDArray[np.uint32]  # a pixel in each number

_COARSE = np.uint32(0xF8F8F8F8)  # pixels that are equal in these bits have no edge
_FAINTEST, _RIVALRY = 0.03, 2.5
_BAND = 2**16  # pixels at a time, which stay in the processor's cache
_CORNER = 0.25  # of a stair's slope
_DIAGONAL = 0.1255  # of its neighbour, for a pixel on a slope of 45°
_TIP = 0.2  # the same, at the tip of a curve
_LEVELS = np.arange(256) / 255
_LIGHT = np.where(_LEVELS <= 0.04045, _LEVELS / 12.92, ((_LEVELS + 0.055) / 1.055) ** 2.4)
_RED_GREEN = (0.2126 * _LIGHT + 0.7152 * _LIGHT[:, None]).astype(np.float32).ravel()
_BLUE_ALPHA = (0.0722 * _LIGHT + _LEVELS[:, None]).astype(np.float32).ravel()
_STEPS = 8191
_TO_LINEAR = (_LIGHT * _STEPS).astype(np.float32)
_TO_LEVEL = np.rint(np.interp(np.arange(_STEPS + 1), _TO_LINEAR, np.arange(256))).astype(np.uint8)


class _Blends(NamedTuple):
    pixels: Ints
    toward: Ints
    shares: Floats


def finished(painted: Picture, scale: int, smooth: bool, transparent: bool) -> Picture:
    """`painted` has `scale` samples along each side of a pixel. It is changed."""
    if smooth:
        _smooth(painted)
    picture = _averaged(painted, scale) if scale > 1 else painted
    if transparent:
        partly = (picture[..., 3] > 0) & (picture[..., 3] < 255)
        pixels = picture[partly]
        light = _TO_LINEAR[pixels[:, :3]] * (255 / pixels[:, 3:])
        pixels[:, :3] = _levels(np.minimum(light, _STEPS))
        picture[partly] = pixels
    return picture


def _levels(light: Floats) -> Picture:
    return _TO_LEVEL.take((light + 0.5).astype(np.int32))


def _averaged(painted: Picture, scale: int) -> Picture:
    samples = [painted[y::scale, x::scale] for y in range(scale) for x in range(scale)]
    picture = _levels(np.asarray(sum(_TO_LINEAR.take(each) for each in samples) / len(samples)))
    picture[..., 3] = np.rint(
        sum(each[..., 3].astype(np.uint16) for each in samples) / len(samples)
    )
    return picture


def _smooth(picture: Picture) -> None:
    height, width = picture.shape[:2]
    packed = picture.reshape(-1).view(np.uint32)
    level, upright = _edges(packed, width), _edges(packed, 1)
    rows, columns = np.divmod(upright.astype(np.int32), np.int32(width))
    columns, rows = np.divmod(np.sort((columns * height + rows)[columns < width - 1]), height)
    found = (
        _blends(packed, level, level % width, (1, width), width),
        _blends(packed, rows * width + columns, rows, (width, 1), height),
    )
    pixels, toward, shares = map(np.concatenate, zip(*found, strict=True))
    # Where two edges meet at a pixel, the stronger is written last.
    order = np.argsort((shares * 255).astype(np.uint8), kind="stable")
    pixels, shares = pixels[order], np.repeat(shares[order].astype(np.float32), 4)
    own, other = packed[pixels].view(np.uint8), packed[toward[order]].view(np.uint8)
    light = _TO_LINEAR.take(own)
    mixed = _levels(light + (_TO_LINEAR.take(other) - light) * shares)
    mixed[3::4] = own[3::4] + (other[3::4] - own[3::4].astype(np.float32)) * shares[3::4] + 0.5
    packed[pixels] = mixed.view(np.uint32)


def _apart(one: Packed, other: Packed) -> Picture:
    """In the channel that differs most."""
    a, b = one.view(np.uint8), other.view(np.uint8)
    gaps = np.maximum(a, b) - np.minimum(a, b)
    gaps = np.maximum(gaps[0::2], gaps[1::2])
    return np.asarray(np.maximum(gaps[0::2], gaps[1::2]))


def _edges(packed: Packed, across: int) -> Ints:
    """The pixels that differ from the one so much further on."""
    found, before, after = [], packed[:-across], packed[across:]
    for start in range(0, len(after), _BAND):
        changes = before[start : start + _BAND] ^ after[start : start + _BAND]
        changes &= _COARSE
        found.append(start + (changes != 0).nonzero()[0])
    likely: Ints = np.concatenate(found)
    near, far = _brightness(packed, likely), _brightness(packed, likely + across)
    steps = np.abs(far - near)
    kept = steps >= _FAINTEST
    likely, near, far, steps = likely[kept], near[kept], far[kept], steps[kept]
    # An edge beside a much stronger one is left to that, which keeps a thin line crisp.
    rivals = (
        near - _brightness(packed, likely - across),
        far - _brightness(packed, likely + 2 * across),
    )
    return np.asarray(likely[np.abs(rivals).max(axis=0) <= _RIVALRY * steps])


def _brightness(packed: Packed, pixels: Ints) -> Floats:
    """Alpha counts too, or dark ink against nothing would have no edge."""
    halves = packed.take(pixels, mode="clip").view(np.uint16)
    return np.asarray(_RED_GREEN.take(halves[0::2]) + _BLUE_ALPHA.take(halves[1::2]))


def _blends(
    packed: Packed, edges: Ints, places: Ints, steps: tuple[int, int], side: int
) -> _Blends:
    """`edges` are the pixels just before an edge, in order along it; `places` is how far along."""
    along, across = steps
    near, far = packed[edges], packed[edges + across]
    begins = np.ones(len(edges) + 1, bool)
    begins[1:-1] = (np.diff(edges) != along) | (places[1:] == 0)
    # A run also ends where the two sides change places.
    begins[1:-1] |= _apart(near[1:], near[:-1]) > _apart(near[1:], far[:-1])
    bounds = np.flatnonzero(begins)
    first, last, lengths = bounds[:-1], bounds[1:] - 1, np.diff(bounds)
    start = _stair(packed, edges[first], -along, across) * (places[first] > 0)
    end = _stair(packed, edges[last], along, across) * (places[last] < side - 1)
    # The slope leaves each stair half a pixel high, and meets the edge at the run's middle.
    position = (np.arange(len(edges)) - np.repeat(first + (lengths - 1) / 2, lengths)).astype("f")
    rise = np.where(position < 0, np.repeat(start, lengths), np.repeat(end, lengths))
    outward = np.abs(position) / np.repeat(lengths, lengths).astype(np.float32)
    # Between two like stairs the edge is a curve's tip, which is round.
    tip = np.repeat(start == end, lengths)
    heights = rise * np.where(tip, _TIP + (2 - 4 * _TIP) * outward**2, outward)
    single, sloped = lengths == 1, heights != 0
    edges = np.concatenate([edges[sloped], edges[first[single]], edges[first[single]]])
    heights = np.concatenate([heights[sloped], *(_DIAGONAL * e[single] for e in (start, end))])
    edges, heights = edges[heights != 0], heights[heights != 0]
    beyond = across * (heights > 0)
    return _Blends(edges + beyond, edges + across - beyond, np.abs(heights))


def _stair(packed: Packed, ends: Ints, onward: int, across: int) -> Floats:
    """Past a run's end the edge steps to the far side (1), to the near one (-1), or neither."""

    def at(offset: int) -> Packed:
        return packed.take(ends + offset, mode="clip")

    near, far = at(0), at(across)

    def is_near(pixels: Packed) -> Bools:
        return np.asarray(_apart(pixels, near) < _apart(pixels, far))

    rises, falls = is_near(at(onward + across)), ~is_near(at(onward))
    # Where a thin line crosses over, it is the ink that is joined up.
    ink_is_near = (near >> 8 & 255) < (far >> 8 & 255)
    rises, falls = rises & (ink_is_near | ~falls), falls & ~(ink_is_near & rises)
    # An edge that goes on across is a corner, and stays nearly sharp.
    turns = rises & is_near(at(onward + 2 * across)) & ~is_near(at(2 * across))
    turns |= falls & ~is_near(at(onward - across)) & is_near(at(-across))
    way = rises.view(np.int8) - falls.view(np.int8)
    return np.asarray(way * np.where(turns, np.float32(_CORNER), np.float32(1)))
