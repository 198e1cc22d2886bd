"""A scene's inserts, fades and dissolves."""

from __future__ import annotations

import math
from collections import Counter
from collections.abc import Callable, Mapping, Sequence
from functools import cache, partial
from pathlib import Path
from tempfile import TemporaryDirectory

from bpy.types import Object, Scene

from ..engine.cartoon.model import Cartoon, Insert, walk
from ..engine.cast.colours import parse_colour
from ..engine.files.pictures import read_picture_file
from ..engine.problems import InputError, refuse
from ..engine.staging.overlays import Overlays, veils_of
from ..engine.timeline.entries import frames_between
from ..engine.timeline.scene import Dissolve, Fade, ShownPicture
from ..output.pictures import png_bytes
from ..output.render.digest import traced_digests
from ..output.render.tracing import changed, trace
from ..scene.measure import evaluate_at, keeping_frame
from ..scene.stage import overlays
from ..scene.stage.backdrop import check_picture
from ..scene.stage.captions import packed_image
from ..scene.stage.keys import Channels, Key, set_keys
from ..scene.stage.render_settings import aspect_of
from ..scene.stage.screen import drop_bare_screen, hang, picture_on, screen_of
from ..scene.stage.upkeep import Upkeep, key_on, note_unedited
from ..scene.stage.visibility import first_shown, show_during
from ..scene.timing import scene_rate
from ..scene.typed import custom_properties
from ..timeline.scene import timeline_of
from .performers import Performer
from .words import cards_in, is_caption

_HELD = "c4c_held"  # on a dissolve: the digest of the frame that it holds
_ALPHA = ("color", 3)


def check_inserts(cartoon: Cartoon) -> None:
    """Refuses a picture that cannot be shown, at its line, before a scene changes."""
    blocks = (each for scene in cartoon.scenes for each in walk(scene.body))
    named = {each.file: each for each in blocks if isinstance(each, Insert)}
    for file, block in named.items():
        try:
            if file:
                check_picture(read_picture_file(file))
        except InputError as error:
            said = error.problems[0]
            says = f"`{file.name if file else ''}`: {said.says}"
            raise refuse(said.code, says, said.fix, block.where, cartoon.source) from None


def stage_overlays(scene: Scene, cast: Mapping[str, Performer]) -> list[str]:
    """It comes last, as a dissolve is a picture of all the rest. Lists what the user changed."""
    timeline, fps = timeline_of(scene), scene_rate(scene)
    upkeep, screen = Upkeep(scene, "overlay"), cache(partial(screen_of, scene))
    if inserts := timeline.all(ShownPicture):
        layout, counts = Overlays(timeline, cards_in(scene, cast), aspect_of(scene)), Counter[str]()
        for insert in inserts:
            counts[insert.title] += 1
            key = f"overlay picture {counts[insert.title]} {insert.title}"
            card = _card(upkeep, key, insert, layout.box_of(insert), screen())
            show_during(card, [frames_between(insert.start, insert.end, fps)])
    for number, (out, back) in enumerate(veils_of(timeline)):
        fades = [each for each in (out, back) if each]
        keys = {_ALPHA: [key for each in fades for key in _fade_keys(each, float(fps))]}
        make = _making(upkeep, partial(overlays.new_veil, fades[0].colour))
        place = partial(_lay, screen(), "fade", keys)
        veil = upkeep.have(f"overlay fade {number}", fades[0].colour, make, place)
        show_during(veil, [frames_between(fades[0].start, back.end if back else math.inf, fps)])
    for number, each in enumerate({each.start: each for each in timeline.all(Dissolve)}.values()):
        first, last = frames_between(each.start, each.end, fps)
        keys = {_ALPHA: [(first - 1, 1.0, "smooth"), (last + 1, 0.0, "hold")]}
        make, place = (
            _making(upkeep, overlays.new_held_picture),
            partial(_lay, screen(), "dissolve", keys),
        )
        show_during(upkeep.have(f"overlay dissolve {number}", "", make, place), [(first, last)])
    kept = upkeep.close()
    drop_bare_screen(scene)
    hold_dissolves(scene)
    return kept


def hold_dissolves(scene: Scene) -> None:
    """Gives each dissolve the frame before it, with no caption, unless it has that already."""
    held = [obj for obj in scene.objects if key_on(obj).startswith("overlay dissolve")]
    if not held:
        return
    captions = list(filter(is_caption, scene.objects))
    # Only Cycles is sure to run on every machine.
    with (
        TemporaryDirectory(prefix="c4c-") as scratch,
        keeping_frame(scene),
        changed(scene.render, engine="CYCLES", use_persistent_data=False),
    ):
        for obj in sorted(held, key=first_shown):
            frame = first_shown(obj) - 1
            (digest,) = traced_digests(scene, [frame])
            if obj.parent is None or (digest and custom_properties(obj).get(_HELD) == digest):
                continue
            evaluate_at(scene, frame)
            shown = [each for each in captions if not each.hide_render]
            image = packed_image(obj.name, png_bytes(trace(scene, Path(scratch), without=shown)))
            with note_unedited(obj):
                overlays.hold(obj, image, picture_on(obj.parent, scene))
            custom_properties(obj)[_HELD] = digest


def _making(
    upkeep: Upkeep, make: Callable[[], Object | list[Object]]
) -> Callable[[], list[Object]]:
    def linked() -> list[Object]:
        made = make()
        objects = made if isinstance(made, list) else [made]
        for obj in objects:
            upkeep.collection("Overlays").objects.link(obj)
        return objects

    return linked


def _lay(
    screen: Object, layer: str, keys: Channels, obj: Object, at: tuple[float, float] = (0.0, 0.0)
) -> None:
    if obj.parent in (None, screen):
        hang(obj, screen, layer, at)
        set_keys(obj, keys)


def _card(
    upkeep: Upkeep, key: str, insert: ShownPicture, box: Sequence[float], screen: Object
) -> Sequence[Object]:
    scene, aspect = upkeep.scene, aspect_of(upkeep.scene)
    try:
        picture = read_picture_file(Path(insert.file))
    except InputError:
        if packed := upkeep.leave(key):  # the .blend has left its picture's file behind
            return packed
        raise
    left, bottom, right, top = box
    room = (round((right - left) * aspect, 4), round(top - bottom, 4))
    at = ((left + right - 1) * aspect / 2, (bottom + top - 1) / 2)
    make = _making(upkeep, partial(overlays.new_card, picture, room, aspect))
    place = partial(
        _lay, screen, "picture", overlays.popping(insert.start, scene_rate(scene)), at=at
    )
    return upkeep.have(key, (picture.checksum, room), make, place)


def _fade_keys(fade: Fade, fps: float) -> list[Key]:
    """Light is mixed linearly, so these curves are what looks even to the eye."""
    first, last = 1 + fade.start * fps, 1 + fade.end * fps
    dark = max(parse_colour(fade.colour)) < 0.5
    if fade.way == "out":
        return [(first, 0.0, "slow end" if dark else "slow start"), (last, 1.0, "hold")]
    return [(first, 1.0, "slow start" if dark else "slow end"), (last, 0.0, "hold")]
