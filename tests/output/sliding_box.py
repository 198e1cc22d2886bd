"""Ways to edit the `scene` fixture, and to judge its frames."""

from shots import assert_same_picture, blenders_frames, frames_in, share_wrong

from c4c_blender.api.rendering import render_shot
from c4c_blender.output.render.tracing import changed
from c4c_blender.scene.materials import flat_material
from c4c_blender.scene.stage.visibility import show_during

TOLERANCE = 0.001


def key(owner, name, *values, first=1):
    for frame, value in enumerate(values, first):
        setattr(owner, name, value)
        owner.keyframe_insert(name, frame=frame)


def assert_as_blender(scene, folder, traced=None):
    """Each renderer smooths edges in its own way. Before that, they agree on nearly every pixel."""
    warnings = render_shot(scene, f"{folder}/ours/")
    slow = is_slow(warnings)
    ours, theirs = frames_in(folder / "ours"), blenders_frames(scene, folder / "theirs")
    assert list(ours) == list(theirs) != []
    assert traced in (None, slow), warnings
    strict = ours
    if not slow:
        for name in ours:
            assert_same_picture(ours[name], theirs[name])
        with changed(scene.render, use_compositing=False):
            render_shot(scene, f"{folder}/rough/")
            strict, theirs = frames_in(folder / "rough"), blenders_frames(scene, folder / "theirs")
    for name in ours:
        assert share_wrong(strict[name], theirs[name]) <= TOLERANCE, name
    return list(ours.values())


def is_slow(warnings):
    return any(each.code == "slow-render" for each in warnings)


def box_in(scene):
    return next(obj for obj in scene.objects if obj.animation_data and obj.type == "MESH")


def emission_in(scene):
    return next(n for n in box_in(scene).active_material.node_tree.nodes if n.type == "EMISSION")


def add_a_caption(bpy, scene):
    bpy.ops.mesh.primitive_plane_add(size=0.8, location=(1.2, -0.3, -5))
    bpy.context.object.data.materials.append(flat_material("Black", "#000000"))
    bpy.context.object.parent = scene.camera
    show_during([bpy.context.object], [(3, 3)])


def fade_exposure(bpy, scene):
    key(scene.view_settings, "exposure", 0, -2, first=2)


def redrawn(scene, folder):
    """Renders again, and gives the numbers of the files that were written."""

    def marks():
        return {int(f.stem): (f.stat().st_ino, f.stat().st_mtime_ns) for f in folder.glob("*.png")}

    before = marks()
    render_shot(scene, f"{folder}/")
    return sorted(number for number, mark in marks().items() if mark != before.get(number))
