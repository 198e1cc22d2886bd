"""`c4c lips` against the length of its recording, with start-up counted."""

from __future__ import annotations

import json
import subprocess
import sys
import wave
from collections.abc import Iterator
from pathlib import Path
from tempfile import TemporaryDirectory

from .measuring import ROOT, Row, best_of

_PASSAGE = ROOT / "tests" / "fixtures" / "speech" / "mittens.wav"


def rows() -> Iterator[Row]:
    (seconds, short), (_, long) = _timed(3), _timed(30)
    yield Row("A recording / `c4c lips` with its text", seconds, short, at_least=4)
    yield Row("`c4c lips`, ten times the recording", long, short, at_most=12)


def _timed(repeats: int) -> tuple[float, float]:
    words = json.loads(_PASSAGE.with_suffix(".json").read_bytes())["text"]
    with TemporaryDirectory() as folder, wave.open(str(_PASSAGE)) as once:
        sound, text = Path(folder) / "sound.wav", Path(folder) / "text.txt"
        text.write_text(f"{words}\n" * repeats, encoding="utf-8")
        with wave.open(str(sound), "wb") as file:
            file.setparams(once.getparams())
            file.writeframes(once.readframes(once.getnframes()) * repeats)
        command = [sys.executable, "-m", "c4c_blender", "lips", sound, "--text", text]
        took = best_of(
            1, lambda: subprocess.run(command, cwd=ROOT, check=True, capture_output=True)
        )
        return repeats * once.getnframes() / once.getframerate(), took
