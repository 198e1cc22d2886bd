"""All that the interface uses for moves, rigs and characters. It is reached through `lazy`."""

from ..api import characters
from ..api.kept_moves import find_any_move, forget_move, keep_move, kept_moves, kept_problems
from ..api.licences import notice_for_entries
from ..engine.body.chains import chains_of, stem_of
from ..engine.body.diagram import colour_of, sticks_of
from ..engine.body.matching import corrections
from ..engine.body.matching.map_file import to_json
from ..engine.body.matching.parts import PART_LABELS, missing_parts
from ..engine.body.works_on import what_moves
from ..engine.cast.alterations import OPTIONAL, on_body, wearing
from ..engine.cast.characters import character_names, load_character, model_of, rig_of
from ..engine.cast.colours import parse_colour, to_hex
from ..engine.cast.describing.colour_words import tones
from ..engine.cast.describing.files import is_character_file, read_character_file
from ..engine.cast.describing.people import is_person
from ..engine.cast.describing.reading import Reading, asked_for
from ..engine.cast.describing.wording import in_words, label_of
from ..engine.cast.dressing import fits
from ..engine.cast.wardrobe import NOTHING, SPOTS, garments_for
from ..engine.fitting.fit import fitted
from ..engine.language import editing, slots
from ..engine.language.formula import Formula
from ..engine.language.library import find_move, library, library_problems, usual_move
from ..engine.language.licences import is_free_to_ship, licence_notice
from ..engine.language.packs import pack_text
from ..engine.language.reading import read_move, read_move_file, revised
from ..engine.language.recording_files import reference_in
from ..engine.language.spelling import number_text, slug_of, words_of
from ..engine.language.text.printing import to_listing, to_text
from ..engine.language.tries import switches_of, toggled, try_problems
from ..engine.language.tweaks import tweak, with_any_settings, with_settings
from ..engine.language.vocabulary import WORDS
from ..engine.playback.blend import GROUPS, USUAL_LAYER
from ..engine.playback.mix import Cue, seconds_of
from ..engine.playback.schedule import measure
from ..engine.playback.table import csv_lines
from ..engine.playback.traits import traits_of
from ..engine.staging.places import place_names
from ..engine.timeline import recipes
from ..engine.timeline.arrangement import digest
from ..engine.timeline.entries import is_acted
from ..engine.timeline.move_sets import checked_name, is_move_set, read_move_set
from ..engine.timeline.recipes import MoveRecipe
from ..output.files import replacing
from ..output.thumbnail import thumbnail_of
from ..scene.bulk import read_all
from ..scene.cast.building import build_character, recolour
from ..scene.cast.described import description_of
from ..scene.cast.record import character_of, colours_of
from ..scene.compat import select_bone
from ..scene.recordings.actions import actions_for, move_from_action
from ..scene.recordings.files import clips_of_file
from ..scene.rigs import reading as rigs
from ..scene.rigs.record import stored_text
from ..scene.sound_strips import sound_strips
from ..scene.timing import scene_rate
from ..scene.typed import armature_data, bones_of, mesh_data, pose_bones_of
from ..timeline import edits
from ..timeline.actors import armatures_by_key, mark_here
from ..timeline.cartoon import record_of, script_of
from ..timeline.keying import Outcome, was_rearranged
from ..timeline.recent_rig import recent_rig
from ..timeline.stored import entries_of
from ..timeline.tracks import release_moved_action
