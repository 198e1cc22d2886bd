"""Writes docs/library.md, its pictures and the browser's thumbnails from the product itself.

python -m tools.gallery              everything: about 10 CPU minutes
python -m tools.gallery walk run     the page, and only these moves' pictures
python -m tools.gallery --page       only the page, with no Blender
"""

import argparse
import os
import sys
from pathlib import Path

import numpy as np

from c4c_blender.cli.main import main as c4c
from c4c_blender.engine.body.kinematics import Pose
from c4c_blender.engine.body.pose import PoseOptions, pose_body
from c4c_blender.engine.language.library import library, library_move
from c4c_blender.engine.language.licences import is_free_to_ship
from c4c_blender.engine.language.program import Move, Setting
from c4c_blender.engine.playback.mix import Cue, perform
from c4c_blender.engine.playback.schedule import measure
from c4c_blender.engine.staging.framing import frame_bounds, moved_bounds
from c4c_blender.engine.timeline.recipes import MoveRecipe

ROOT = Path(__file__).resolve().parents[1]
PAGE = ROOT / "docs" / "library.md"
PICTURES = ROOT / "docs" / "library"
THUMBNAILS = ROOT / "packs" / "thumbnails"
THUMBNAIL_SIDE = 128

BODIES = ("person", "dog", "monster")
HEADINGS = {
    "game": "Games",
    "fight": "Fights",
    "acting": "Acting",
    "animal": "Animals",
    "dance": "Dances",
}
_PICTURE_SIZE = "288x120"
_QUICK = 1.0  # seconds; a shorter move needs every frame to be read
_TURN_TO_CAMERA = np.radians(-35)
# Seconds into the moves whose pose furthest from standing is not the one that names them.
_TELLING = {
    "backflip": 0.62,
    "boogie": 0.5,
    "cast": 0.6,
    "cheer": 0.5,
    "cower": 1.3,
    "cry": 2.0,
    "die": 0.92,
    "double_take": 1.6,
    "eat": 0.7,
    "fall": 0.0,
    "get_up": 0.8,
    "hop": 0.4,
    "jump": 0.55,
    "knock_out": 1.5,
    "land": 0.29,
    "rise": 0.4,
    "roll": 0.42,
    "run": 0.21,
    "sit_down": 0.58,
    "slash": 0.29,
    "sneeze": 1.05,
    "spin": 0.42,
    "stand_up": 0.46,
    "startle": 0.33,
    "take_off": 0.15,
    "take_seat": 0.58,
    "think": 0.9,
    "throw": 0.33,
    "turn_left": 0.33,
    "turn_right": 0.33,
    "walk": 0.46,
    "wave_hello": 1.04,
}

INTRODUCTION = """\
# The move library

<!-- Written by `make gallery`. Change the moves or tools/gallery.py, not this page. -->

There are {count} moves. Each plays on the whole cast and on your own rig, and most have their own
acting for four legs and for none. Sit down, Flinch and Groove are Jabbertoon's published moves, and
the others are this project's. All are CC0 but [{unfree}](../README.md#licence-and-credit).

```sh
c4c render wave_hello --body dog --set waves=5 -o wave.gif
c4c bake idle walk run take_off fall land --rig hero.glb -o clips.glb
c4c render walk --set mood=sad --set speed=120 -o trudge.gif
c4c render seated --layer wave_hello -o seated.mp4
c4c show hop > my_hop.txt
```

`c4c show MOVE` prints a move's listing, `c4c works-on MOVE` says what it moves on each kind of
body, and `c4c list --json` has the ids and licences. The pictures show the person, the dog and
the monster.

## How they fit together

- **Distances** are in the move's pixels and scale with the legs: a leg is 129.6 pixels from hip to
  ankle, on any rig.
- **A move that plays once starts and ends at ease**, or on guard in a fight, so another can follow.
- **These start where the one before ends:** Take a seat, Seated, Rise, and Sit down, Sit, Stand up,
  with the same `on`; Take off, Fall, Land, with the same `height`; Die, Get up; and Lie down,
  Get up with `from=lying`.
- **Gaits** move on the spot. Carried along at `speed`, or baked with root motion, a foot on the
  ground stays still at any `speed` and `mood`. In metres a second that is `speed` × leg length /
  129.6. Climb does not rise: a game lifts the character.
- **Turn left and Turn right** end turned. With root motion, a game file's root carries the turn.
- **Gestures** such as Talk, Wave hello, Point and Clap leave the legs alone, so they can be layered
  on a sit or a gait. They use the right hand, and `--mirror` gives the left. Four legs stand up for
  those that need two hands, which takes the whole body.

## How well they work

`pytest tests/library` plays this project's moves on all 19 bodies. Nothing sinks past 2.5% of the
height and no loop has a seam, with each setting in turn at both ends of its range. At the usual
settings nothing jumps by 1% of the height in 1/240 s, and no hand, forearm or foot goes 2% into the
head, nor a hand into the trunk. A foot on the floor slides less than 0.5%, but in a fall, a roll,
or on the way down to lie and up again.

A model that had not seen them named 30 random moves on each body, from contact sheets made by
`c4c render MOVE --size 384x216 -o sheet.png` and the list of all names. The scores are
model-labelled, and are from one run.

| Person | m2m_human_male | Dog | Monster |
|---|---|---|---|
| 30 | 30 | 29 | 28 |

The monster's arms are short, and merge with its face in Climb, Knock, Slash and Throw.
"""


def page() -> str:
    unfree = ", ".join(move.name for move in library() if not is_free_to_ship(move))
    lines = [INTRODUCTION.format(count=len(library()), unfree=unfree)]
    for category, heading in HEADINGS.items():
        lines += [f"## {heading}", "", "| Picture | Move | Settings |", "|---|---|---|"]
        lines += [*(_row(move) for move in library() if move.category == category), ""]
    return "\n".join(lines)


def _row(move: Move) -> str:
    length = measure(move.program)
    seconds = f"{length.seconds:.3g} s" + ", loops" * length.loops
    about = f"**{move.name}** · `{move.slug}` · {seconds}<br>{move.description}"
    settings = "<br>".join(map(_setting, move.program.settings))
    return f"| ![{move.name}](library/{move.slug}.gif) | {about} | {settings} |"


def _setting(setting: Setting) -> str:
    default, allowed = f"{setting.value:g}", ""
    if setting.choices:
        names = {value: name for name, value in setting.choices}
        default, allowed = names.get(setting.value, default), f" ({', '.join(names.values())})"
    elif setting.low is not None and setting.high is not None:
        allowed = f" ({setting.low:g} to {setting.high:g})"
    return f"`{setting.name}={default}`{allowed}: {setting.description}"


def write_picture(move: Move, path: Path) -> None:
    fps = 20 if measure(move.program).seconds < _QUICK else 10
    bodies = [word for body in BODIES for word in ("--body", body)]
    options = ["--size", _PICTURE_SIZE, "--fps", str(fps), "-o", str(path)]
    if c4c(["render", move.slug, *bodies, *options]):
        raise RuntimeError(f"{move.slug} did not render")


def write_thumbnail(move: Move, path: Path) -> None:
    import bpy

    from c4c_blender.api.rendering import render_shot
    from c4c_blender.output.quiet import quiet
    from c4c_blender.scene.cast.building import build_character
    from c4c_blender.scene.rigs.reading import read_rig
    from c4c_blender.scene.stage.camera import add_camera
    from c4c_blender.scene.stage.render_settings import make_transparent, set_up_render
    from c4c_blender.timeline import edits

    with quiet():
        bpy.ops.wm.read_homefile(use_empty=True)
        scene = bpy.context.scene
        armature = build_character("dog" if move.category == "animal" else "person")
        rig = read_rig(armature)[0]
        edits.add(armature, MoveRecipe((Cue(move),)), 1)
        motion = perform([Cue(move)], fps := scene.render.fps, rig.legs)
        times, pose = motion.times, pose_body(motion, rig, PoseOptions())
        frame = round(fps * _TELLING.get(move.slug, times[_furthest_from_standing(pose)]))
        if motion["facing"].any():
            armature.rotation_euler.z = _TURN_TO_CAMERA
        set_up_render(scene, (THUMBNAIL_SIDE, THUMBNAIL_SIDE))
        make_transparent(scene)
        row = np.abs(times - frame / fps).argmin()
        skin = np.concatenate([pose.skin(name)[row] for name in pose.rig.links])
        box = np.array([skin.min(axis=0), skin.max(axis=0)])
        box = moved_bounds(box, np.array(armature.matrix_basis))
        scene.camera = add_camera(scene, frame_bounds(box, 1.0, margin=0.0))
        render_shot(scene, path, (1 + frame, 1 + frame))


def _furthest_from_standing(pose: Pose) -> int:
    shifts = (pose.places[name] - place for name, place in pose.rig.standing.items())
    return int(np.argmax(sum(np.linalg.norm(shift, axis=1) for shift in shifts)))


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("moves", nargs="*", help="draw only these; all by default")
    parser.add_argument("--page", action="store_true", help="draw nothing")
    args = parser.parse_args()
    PAGE.write_text(page(), encoding="utf-8")
    if args.page:
        return
    slugs = {move.slug for move in library()}
    for folder in (PICTURES, THUMBNAILS):
        folder.mkdir(exist_ok=True)
        for path in folder.iterdir():
            if path.stem not in slugs:
                path.unlink()
    for move in [library_move(name) for name in args.moves] or library():
        print(move.slug, flush=True)
        write_thumbnail(move, THUMBNAILS / f"{move.slug}.png")
        write_picture(move, PICTURES / f"{move.slug}.gif")


if __name__ == "__main__":
    main()
    sys.stdout.flush()
    os._exit(0)  # bpy can crash or hang while Python shuts down
