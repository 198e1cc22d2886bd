"""A user who selects a chain's bones on someone else's rig gets what the matcher would."""

from dataclasses import replace

import pytest

from c4c_blender.engine.body.chains import chains_of
from c4c_blender.engine.body.matching.corrections import with_chain
from c4c_blender.scene.rigs.files import load_rig_file
from c4c_blender.scene.rigs.reading import bone_map_of, skeleton_for

RIGS = (
    *("m2m_spider", "m2m_eagle", "m2m_shark", "m2m_human_male"),
    *("quaternius_mech", "quaternius_raptor", "quaternius_triceratops"),
)


@pytest.mark.parametrize("name", RIGS)
def test_each_chain_is_put_back_from_its_bones(blender, shared, name):
    armature = load_rig_file(shared / "rigs" / f"{name}.glb")
    found = bone_map_of(armature)
    skeleton = skeleton_for(armature, found)
    for chain in chains_of(found):
        others = {part: bones for part, bones in found.parts.items() if part not in chain.parts}
        again = with_chain(replace(found, parts=others), skeleton, chain.label, sorted(chain.bones))
        assert again.parts == found.parts, chain.label
