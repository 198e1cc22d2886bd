"""What each look means on any face: what it brings with it, and what can stand in for it."""

from __future__ import annotations

from collections.abc import Mapping

# How much of each of these signals a look adds at full strength.
BROUGHT: Mapping[str, Mapping[str, float]] = {
    "disgusted": {"tongue": 1.0},
    "scared": {"sweat": 1.0},
    "embarrassed": {"blush": 1.0},
    "crying": {"tears": 1.0},
}
# Where it turns the eyes, as `gaze x` and `gaze y`.
GLANCES: Mapping[str, tuple[float, float]] = {
    "suspicious": (1.4, 0.0),
    "smug": (1.1, 0.0),
    "embarrassed": (-1.0, -0.7),
    "confused": (0.8, 1.0),
}
# The signals that play a look on a face which does not have it.
STAND_INS: Mapping[str, Mapping[str, float]] = {
    "sleepy": {"blink": 0.55},
    "suspicious": {"look:angry": 0.45, "blink": 0.45},
    "disgusted": {"look:angry": 0.6, "look:sad": 0.4, "blink": 0.35, "mouth": 0.25},
    "scared": {"look:worried": 0.5, "look:surprised": 0.5, "mouth": 0.3},
    "smug": {"look:happy": 0.35, "blink": 0.4},
    "embarrassed": {"look:worried": 0.6, "look:happy": 0.4},
    "confused": {"look:worried": 0.6, "look:surprised": 0.25},
    "crying": {"look:sad": 1.0, "blink": 1.0, "mouth": 0.7},
}
