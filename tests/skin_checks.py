"""What an animator would check, measured on the skin alone.

A film is the skin over time, as (frames, vertices, 3): facing -Y, with the floor at z = 0, in
units of the standing height. `standing` is one such frame. Nothing here reads a bone map.
"""

import itertools
from dataclasses import dataclass

import numpy as np

UNDER_THE_FLOOR = 0.025
ON_THE_FLOOR = 0.03


@dataclass(frozen=True)
class Verdict:
    passed: bool
    figures: str


def above_the_floor(film):
    depth = np.maximum(0.0, -film[..., 2].min())  # NaN stays, and fails
    return Verdict(depth <= UNDER_THE_FLOOR, f"sinks {depth:.1%}")


def find_feet(standing, legs):
    """The vertices of each sole: the left ones from front to back, then the right ones."""
    across = standing[:, 0] - (standing[:, 0].min() + standing[:, 0].max()) / 2
    low = standing[:, 2] < 0.04
    if legs == 2:  # what it holds may make it wider on one side
        across = standing[:, 0] - (standing[low, 0].min() + standing[low, 0].max()) / 2
    feet = []
    for side in (1, -1):
        rows = np.flatnonzero(low & (side * across > 0.1 * np.abs(across[low]).max()))
        assert len(rows) >= legs // 2, "too little skin stands on the floor"
        found = [rows[it] for it in _clusters(standing[rows, :2], legs // 2)]
        feet += sorted(found, key=lambda sole: standing[sole, 1].mean())
    return feet


def _clusters(points, count):
    """Splits points at their widest gaps."""
    apart = np.linalg.norm(points[:, None] - points, axis=2)
    order, gaps, nearest = [0], [], apart[0].copy()
    while len(order) < len(points):  # Prim's order finishes each cluster before the next
        nearest[order] = np.inf
        order.append(int(nearest.argmin()))
        gaps.append(nearest[order[-1]])
        nearest = np.minimum(nearest, apart[order[-1]])
    return np.split(np.array(order), np.sort(np.argsort(gaps)[::-1][: count - 1]) + 1)


def _tracks(film, feet):
    """How far back and how high each foot is, as (feet, frames)."""
    back = np.array([film[:, sole, 1].mean(axis=1) for sole in feet])
    return back, np.array([film[:, sole, 2].min(axis=1) for sole in feet])


def feet_step(film, feet):
    """Each foot swings, leaves the floor, comes down on it, and goes backward while it is down."""
    back, high = _tracks(film, feet)
    stride, lift, gap = np.ptp(back, axis=1), np.ptp(high, axis=1), high.min(axis=1)
    # The whole sole tells when a foot is down, because a toe may scrape the floor as it swings.
    soles = np.array([film[:, sole, 2].mean(axis=1) for sole in feet])
    raised = soles[:, 1:] + soles[:, :-1]
    raised -= raised.min(axis=1, keepdims=True)
    moved = np.diff(back) * np.maximum(0.15 * raised.max(axis=1, keepdims=True) - raised, 0)
    backward = moved.sum(axis=1) / np.maximum(np.abs(moved).sum(axis=1), 1e-9)
    faults = {
        "does not swing": stride < max(0.04, 0.2 * stride.max()),
        "does not lift": lift < 0.01,
        "does not land": gap > ON_THE_FLOOR,
        "does not push back": backward < 0.5,
    }
    pairs = len(feet) // 2
    names = np.array([f"{side}{number + 1}" for side in "LR" for number in range(pairs)])
    says = "".join(f"; {' '.join(names[it])} {fault}" for fault, it in faults.items() if it.any())
    figures = f"stride {stride.min():.0%}-{stride.max():.0%}, lift {lift.min():.1%}"
    return Verdict(not says, f"{figures}, gap {gap.max():.1%}, back {backward.min():+.2f}{says}")


def support_alternates(film, feet):
    """Three feet or more are always down, on both sides, and neighbours do not step as one."""
    back, high = _tracks(film, feet)
    down = high <= np.minimum(ON_THE_FLOOR, high.min(axis=1) + 0.3 * np.ptp(high, axis=1))[:, None]
    fewest, on_a_side = down.sum(axis=0).min(), min(it.sum(0).min() for it in np.split(down, 2))
    swing = back - back.mean(axis=1, keepdims=True)
    swing /= np.maximum(np.linalg.norm(swing, axis=1, keepdims=True), 1e-9)
    left, right = np.split(swing, 2)
    neighbours = (*itertools.pairwise(left), *itertools.pairwise(right))
    alike = max(one @ other for one, other in neighbours)
    moving = np.ptp(high, axis=1).min() >= 0.01
    figures = f"{fewest} down, {on_a_side} on a side, neighbours alike {alike:+.2f}"
    passed = fewest >= 3 and on_a_side >= 1 and alike < 0.75 and moving
    return Verdict(passed, figures + "; a foot never lifts" * (not moving))


def find_seat(standing, hip_joints, feet):
    """The skin round the hip joints. `feet` marks the skin of the bones that stand on the floor."""
    far = np.linalg.norm(standing[:, None] - hip_joints, axis=2).min(axis=1)
    far[feet | (standing[:, 2] < 0.4 * hip_joints[:, 2].mean())] = np.inf
    return np.flatnonzero(far <= max(0.35 * hip_joints[:, 2].mean(), 1.5 * np.sort(far)[3]))


def is_slung(standing, feet):
    """Whether its feet are further apart than it is tall, as a spider's, a frog's or a lizard's."""
    return np.ptp(standing[np.concatenate(feet), 0]) > 1


def find_belly(standing, feet):
    """The skin along the middle, on which a slung body rests."""
    sides = standing[np.concatenate(feet), 0]
    middle = (sides.min() + sides.max()) / 2
    return np.flatnonzero(np.abs(standing[:, 0] - middle) < np.abs(sides - middle).min() / 2)


def sits(pose, seat, hip, standing_hip, legs, wanted=None):
    """The seat is down or on fully folded legs, with the hip joint in any `wanted` range."""
    gap = pose[seat, 2].min()
    rests = gap <= 0.05 or hip <= (0.33 if legs == 2 else 0.47) * standing_hip
    passed = rests and (not wanted or wanted[0] <= hip <= wanted[1]) and gap >= -UNDER_THE_FLOOR
    return Verdict(passed, f"hip {hip:.1%} from {standing_hip:.0%}, seat {gap:.1%} up")


def touch_the_floor(film, pieces):
    """Each piece is on the floor at some time: hovering is no way to stay out of it."""
    gap = max(film[:, rows, 2].min() for rows in pieces)
    return Verdict(gap <= ON_THE_FLOOR, f"{gap:.1%} up")


def bends(film, standing, sideways=False):
    """The line through the body waves, and most places along it share the bend."""
    along, length = standing[:, 1] - standing[:, 1].min(), np.ptp(standing[:, 1])
    slices = np.minimum(along / length * 9, 8).astype(int)
    core = np.abs(standing[:, 0] - np.median(standing[:, 0])) < 0.13 * length  # no fins
    members = [core & (slices == number) for number in np.unique(slices[core])]
    line = np.stack([film[:, rows].mean(axis=1) for rows in members], axis=1)
    basis = np.array([[1, along[rows].mean()] for rows in members])
    bowed = line - basis @ np.linalg.pinv(basis) @ line  # less all that a plank could do
    wave = _spread(bowed[..., : 1 if sideways else 3]).max() / length
    ways = np.diff(line, axis=1)
    ways /= np.linalg.norm(ways, axis=2, keepdims=True)
    turns = np.degrees(_spread(np.diff(ways, axis=1)))
    bending = int((turns >= 4).sum())
    figures = f"wave {wave:.1%} of the length, at {bending} of {len(turns)} places"
    return Verdict(wave >= 0.07 and bending > len(turns) / 2, figures)


def _spread(paths):
    """For each of (frames, points, 3), the farthest apart that it ever is."""
    return np.linalg.norm(paths[:, None] - paths, axis=3).max(axis=(0, 1))


def _wing_tips(standing, wings):
    across = standing[wings, 0] - (standing[wings, 0].min() + standing[wings, 0].max()) / 2
    return [wings[side * across > 0.9 * across.max()] for side in (1, -1)], across.max()


def wings_beat(film, standing, wings):
    """Both tips rise and fall together, measured from the wings' roots."""
    tips, reach = _wing_tips(standing, wings)
    across = np.abs(standing[wings, 0] - standing[wings, 0].mean())
    roots = film[:, wings[across <= across.min() + 0.1 * reach], 2].mean(axis=1)
    left, right = (film[:, tip, 2].mean(axis=1) - roots for tip in tips)
    beat = min(np.ptp(it) for it in (left, right, (left + right) / 2)) / reach
    spread = np.ptp(film[:, wings, 0], axis=1).max() / 2 / reach
    figures = f"beat {beat:.0%} of a wing, spread {spread:.0%}"
    return Verdict(beat >= 0.4 and spread >= 0.8, figures)


def wings_folded(film, standing, wings):
    spread = np.ptp(film[:, wings, 0], axis=1).max() / np.ptp(standing[wings, 0])
    lowest = film[:, wings, 2].min()
    figures = f"spread {spread:.0%}, lowest {lowest:+.1%}"
    return Verdict(spread <= 0.55 and lowest >= -0.005, figures)


def stays_out(film, edges, solids):
    """How deep the `edges` of hands and what they hold go into the hull of any of the `solids`."""
    share = np.linspace(0, 1, 7)[:, None, None]
    edges = edges[np.unique(film[0, edges].mean(axis=1).round(2), axis=0, return_index=True)[1]]
    hulls = [rows[_hull(film[0, rows])] for rows in solids]
    deepest = 0.0
    for pose in film:
        points = (pose[edges[:, 0]] * share + pose[edges[:, 1]] * (1 - share)).reshape(-1, 3)
        for faces in hulls:
            solid, (a, b, c) = pose[np.unique(faces)], pose[faces.T]
            near = points[((points > solid.min(axis=0)) & (points < solid.max(axis=0))).all(axis=1)]
            across = np.cross(b - a, c - a)
            sizes = np.linalg.norm(across, axis=1)
            across = (across[sizes > 1e-9] / sizes[sizes > 1e-9, None]).T
            walls, at = solid @ across, near @ across
            depths = np.minimum(walls.max(axis=0) - at, at - walls.min(axis=0)).min(axis=1)
            deepest = depths.max(initial=deepest)
    return Verdict(deepest <= 0.02, f"{deepest:.1%} deep")


def _hull(points):
    import bmesh

    mesh = bmesh.new()
    for point in points.tolist():
        mesh.verts.new(point)
    mesh.verts.index_update()
    bmesh.ops.convex_hull(mesh, input=mesh.verts)
    faces = np.array([[corner.index for corner in face.verts] for face in mesh.faces])
    mesh.free()
    return faces


def squashes(film, standing, solids):
    """The skin of single bones changes its proportions, which no turn of a bone can do."""
    ratios = []
    for rows in solids:
        before = standing[rows] - standing[rows].mean(axis=0)
        after = film[:, rows] - film[:, rows].mean(axis=1, keepdims=True)
        sizes = np.linalg.svd(np.linalg.pinv(before) @ after, compute_uv=False)
        ratios.append(sizes[:, 0] / sizes[:, 2])
    most = np.median(ratios, axis=0).max() - 1
    return Verdict(most >= 0.1, f"proportions change {most:.0%}")
