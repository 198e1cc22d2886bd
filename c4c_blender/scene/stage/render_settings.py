"""Render settings for flat colours: one ray a pixel, and the compositor to smooth the edges."""

from __future__ import annotations

from typing import Any, cast

from bpy.types import NodeSocket, NodeTree, RenderSettings, Scene

from ...engine import limits
from ...engine.problems import refuse
from ...engine.staging.framing import SIZES
from .. import compat

ENGINES = ("cycles", "eevee")
DEFAULT_SIZE = SIZES["wide"]
LIT_SAMPLES = 16
_EDGE_THRESHOLD = 0.06
SAMPLED_FILTER = 1.2  # pixels
_SEE_THROUGH_LAYERS = 32  # each outline hull and shadow on a ray's way is one


def set_up_render(
    scene: Scene, size: tuple[int, int] = DEFAULT_SIZE, engine: str = "cycles"
) -> None:
    """Everything that Blender's own Render Animation needs, apart from the rate and the range."""
    check_size(size)
    use_engine(scene, engine)
    render = scene.render
    render.resolution_x, render.resolution_y = size
    render.resolution_percentage = 100
    render.use_persistent_data = True
    render.dither_intensity = 0.0
    render.use_compositing = True
    render.compositor_device = "CPU"  # the GPU one needs EGL
    view = cast(Any, scene.view_settings)  # its choices come from the colour configuration
    view.view_transform, view.look = "Standard", "None"
    assert scene.eevee is not None
    _set_up_cycles(scene)
    scene.eevee.taa_render_samples = 1
    _set_up_output(render)
    _smooth_edges(scene)


def use_engine(scene: Scene, engine: str) -> None:
    if engine not in ENGINES:
        raise refuse("engine", f"there is no engine called {engine!r}", "use cycles or eevee")
    if not hasattr(scene, "cycles"):
        raise refuse("no-cycles", "Cycles is turned off", "enable it in Preferences > Add-ons")
    cast(Any, scene.render).engine = "CYCLES" if engine == "cycles" else compat.eevee_engine()


def check_size(size: tuple[int, int]) -> None:
    if min(size) < limits.MIN_PICTURE_SIDE or max(size) > limits.MAX_PICTURE_SIDE:
        fix = f"keep each side from {limits.MIN_PICTURE_SIDE} to {limits.MAX_PICTURE_SIDE} pixels"
        raise refuse("size", f"a picture cannot be {size[0]}x{size[1]}", fix)


def aspect_of(scene: Scene) -> float:
    render = scene.render
    width = render.resolution_x * render.pixel_aspect_x
    return float(width / (render.resolution_y * render.pixel_aspect_y))


def make_transparent(scene: Scene) -> None:
    scene.render.film_transparent = True
    scene.render.image_settings.color_mode = "RGBA"
    _smooth_edges(scene)


def use_samples(scene: Scene, samples: int) -> None:
    """Several rays a pixel in place of the compositor: slower, and kinder to thin lines."""
    assert scene.cycles and scene.eevee
    scene.cycles.samples = scene.eevee.taa_render_samples = samples
    scene.cycles.filter_width = scene.render.filter_size = SAMPLED_FILTER
    scene.render.use_compositing = False


def _set_up_cycles(scene: Scene) -> None:
    cycles = scene.cycles
    assert cycles is not None
    cycles.device = "CPU"
    cycles.samples = cycles.preview_samples = 1
    cycles.filter_width = 0.01  # the one ray goes through the middle of its pixel
    cycles.max_bounces = 0
    cycles.transparent_max_bounces = _SEE_THROUGH_LAYERS
    cycles.min_transparent_bounces = _SEE_THROUGH_LAYERS  # or rays under a shadow end at random
    cycles.use_denoising = False
    cycles.use_adaptive_sampling = False
    cycles.use_light_tree = False


def _set_up_output(render: RenderSettings) -> None:
    """PNG frames, which a render farm can share out. Choosing FFmpeg instead gives an MP4."""
    for name, value in compat.output_format("PNG", render.image_settings).items():
        setattr(render.image_settings, name, value)
    render.filepath = "//frames/"
    assert render.ffmpeg is not None
    render.ffmpeg.format = "MPEG4"
    render.ffmpeg.codec = "H264"
    render.ffmpeg.constant_rate_factor = "HIGH"
    render.ffmpeg.audio_codec = "AAC"


def _smooth_edges(scene: Scene) -> None:
    tree, result = compat.blank_compositor(scene)
    layers = tree.nodes.new("CompositorNodeRLayers")
    layers.scene = scene
    layers.location, result.node.location = (-600, 0), (200, 0)
    picture = _anti_aliased(tree, layers.outputs[0], 0)
    if scene.render.film_transparent:
        # The node finds edges by brightness, and dark ink against nothing has none.
        joined = tree.nodes.new("CompositorNodeSetAlpha")
        compat.replace_alpha(joined)
        tree.links.new(picture, joined.inputs[0])
        tree.links.new(_anti_aliased(tree, layers.outputs[1], -220), joined.inputs[1])
        picture = joined.outputs[0]
    tree.links.new(picture, result)


def _anti_aliased(tree: NodeTree, source: NodeSocket, y: float) -> NodeSocket:
    node = tree.nodes.new("CompositorNodeAntiAliasing")
    node.location = (-250, y)
    compat.set_edge_threshold(node, _EDGE_THRESHOLD)
    tree.links.new(source, node.inputs[0])
    return node.outputs[0]
