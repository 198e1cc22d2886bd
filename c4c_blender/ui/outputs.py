"""All that the interface uses for shots, cartoons and exports. It is reached through `lazy`."""

from ..api.cartoons import CartoonSettings, import_cartoon, scene_made_from, update_cartoon
from ..api.export import export_timeline
from ..api.performers import frames_played, performers_in
from ..api.rendering import render_shot, render_steps
from ..api.sprites import export_sprites
from ..api.staging import ShotSettings, has_camera, is_staged, set_up_shot, stage_if_needed
from ..engine.cartoon.reading.files import is_cartoon_file
from ..output.render.frames import Progress
from ..output.targets import render_target
from ..scene.stage.default_scene import hide_default_cube
from ..timeline.scene import timeline_of
from . import core  # what draws from this module needs that one too
