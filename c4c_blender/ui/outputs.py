"""All that the interface uses for shots, cartoons and exports. It is reached through `lazy`."""

from ..api.cartoons import build_cartoon
from ..api.rendering import render_shot, render_steps
from ..api.timeline_clips import export_timeline
from ..api.timeline_shots import (
    frames_played,
    is_staged,
    performers_in,
    render_timeline_sprites,
    stage_timelines,
)
from ..engine.cartoon.reading.files import is_cartoon_file
from ..output.render.frames import Progress
from ..output.targets import render_target
from ..scene.stage.default_scene import hide_default_cube, is_default_camera
from . import core  # what draws from this module needs that one too
