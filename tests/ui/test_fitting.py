"""Make Blocks, in the Blocks panel."""

import numpy as np
import pytest
from drawn import sidebar
from recorded_takes import take
from sidebar import skeleton

from c4c_blender.engine.language.text.printing import to_text
from c4c_blender.ui import state


def test_a_recorded_entry_becomes_blocks_that_can_be_edited(blender, tmp_path):
    (path := tmp_path / "take.json").write_text(to_text(take("wave_hello")))
    ops, context = blender.ops.c4c, blender.context
    ops.import_move(filepath=str(path))
    before, end = skeleton(context.object, [20]), state.required(context).end
    assert "Make Blocks" in sidebar()
    assert ops.make_blocks() == {"FINISHED"}
    assert state.required_cue(context).move.program.scripts
    assert state.required(context).end == pytest.approx(end, abs=0.05)
    assert np.abs(skeleton(context.object, [20]) - before).max() < 0.15
    assert not ops.make_blocks.poll()
    assert ops.add_block(kind="wait") == {"FINISHED"}
