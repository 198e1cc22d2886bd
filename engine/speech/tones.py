"""A guess at the phones from loudness and tone alone, for where nothing can recognise them."""

from __future__ import annotations

import numpy as np

from .acoustics import FRAMES, Sound, runs, smooth
from .phones import Phone


def guess_phones(sound: Sound) -> list[Phone]:
    level = smooth(sound.level, 5)
    names = np.where(level > -6, "AA", np.where(level > -14, "EH", "S"))
    names[~sound.voiced] = ""
    return sorted(
        (
            Phone(name, first / FRAMES, last / FRAMES)
            for name in set(names.tolist()) - {""}
            for first, last in runs(names == name)
        ),
        key=lambda phone: phone.start,
    )
