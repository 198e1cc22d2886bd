"""All that the interface uses for shots, cartoons and exports. It is reached through `lazy`."""

from ..api.cartoons import (
    CartoonSettings,
    import_cartoon,
    scene_made_from,
    start_cartoon,
    update_cartoon,
)
from ..api.export import export_timeline
from ..api.holding import fix_to_hand, hold, put_down
from ..api.licences import notice_for_scene
from ..api.lines import usual_delivery, with_recording, with_voice, with_words
from ..api.lips import lip_sync, usual_strip
from ..api.performers import frames_played, performers_in
from ..api.props import restage_props
from ..api.rendering import render_shot, render_steps
from ..api.sprites import export_sprites
from ..api.staging import (
    ShotSettings,
    has_camera,
    is_staged,
    kept_warnings,
    set_up_shot,
    stage,
    stage_if_needed,
)
from ..api.voices import blenders_shelf
from ..api.words import captions_at, reword, stage_words
from ..engine.cartoon.reading.files import is_cartoon_file
from ..engine.speech.damage import damage_of
from ..engine.speech.timing import reading_seconds
from ..engine.speech.voices.catalogue import language_name
from ..engine.timeline.entries import frames_between, time_of
from ..engine.timeline.scene import CameraCut, Playing, Words, named
from ..output.progress import Progress
from ..output.sprites.settings import SpriteSettings
from ..output.targets import render_target
from ..scene.sound_files import required_samples
from ..scene.stage.default_scene import hide_default_cube
from ..timeline.scene import store_timeline, timeline_of
from . import core  # what draws from this module needs that one too
