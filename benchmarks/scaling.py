"""How CPU time and memory grow with the job, and the largest jobs that must fit."""

from __future__ import annotations

import os
import resource
import subprocess
import sys
import time
from collections.abc import Callable, Iterator
from pathlib import Path
from tempfile import TemporaryDirectory

from .measuring import ROOT, Row, in_own_process

_BODIES = ("person", "kid", "dog", "cat", "monster")
_LINES = ("Did you see that?", "(happy, waves) I did, and it was grand!", "(shrugs) Maybe so.")
_FIVE_MINUTES_OF_LINES = 175
_CROWD, _CROWD_LINES, _CROWD_MEGABYTES = 40, 200, 3000


def rows() -> Iterator[Row]:
    for name, job, size in (
        ("frames", frames, 12_000),
        ("characters", characters, 3),
        ("script lines", script_lines, 15),
    ):
        (cpu, memory, _), (more_cpu, more_memory, _) = (
            in_own_process(job, count) for count in (size, 10 * size)
        )
        pair = f"{10 * size:,} {name} / {size:,}"
        yield Row(f"{pair}, CPU time", more_cpu, cpu, at_most=12)
        yield Row(f"{pair}, added memory", more_memory, memory, "MB", at_most=12)
    (cpu, few_peak), (more_cpu, peak) = (_bake_crowd(cast) for cast in (_CROWD // 10, _CROWD))
    crowd = f"{_CROWD_LINES} lines of nods and walks, cast of {_CROWD}"
    yield Row(f"{crowd} / {_CROWD // 10}, CPU time", more_cpu, cpu, at_most=10)
    yield Row(f"{crowd} / {_CROWD // 10}, peak memory", peak, few_peak, "MB", at_most=10)
    yield Row(f"{crowd}, peak memory / its budget", peak, _CROWD_MEGABYTES, "MB", at_most=1)


def reports() -> Iterator[str]:
    seconds, _, peak = in_own_process(frames, 216_000, 60)
    yield f"An hour of Groove at 60 fps bakes in {seconds:.1f} s, with a peak of {peak:,.0f} MB."
    length, build, save, reopen, size, peak = in_own_process(long_cartoon)
    yield (
        f"A cartoon of {length / 60:.1f} minutes with 10 characters builds in {build:.1f} s,"
        f" saves in {save:.1f} s ({size:.0f} MB) and opens in {reopen:.1f} s,"
        f" with a peak of {peak:,.0f} MB."
    )


def frames(count: int, fps: int = 24) -> tuple[float, float, float]:
    import bpy

    bpy.context.scene.render.fps = fps
    bpy.ops.c4c.add_character(body="person")
    return _cost(lambda: bpy.ops.c4c.bake_move(move="groove", seconds=count / fps))


def characters(count: int) -> tuple[float, float, float]:
    import bpy

    def crowd() -> None:
        for _ in range(count):
            bpy.ops.c4c.add_character(body="person")
            bpy.ops.c4c.bake_move(move="groove", seconds=10)

    return _cost(crowd)


def script_lines(count: int) -> tuple[float, float, float]:
    import bpy

    with TemporaryDirectory() as folder:
        script = _write_script(Path(folder), count, cast=2)
        return _cost(lambda: bpy.ops.c4c.import_cartoon(filepath=script))


def long_cartoon() -> tuple[float, ...]:
    import bpy

    with TemporaryDirectory() as folder:
        script = _write_script(Path(folder), _FIVE_MINUTES_OF_LINES, cast=10)
        blend = Path(folder) / "long.blend"
        build = _cpu_seconds(lambda: bpy.ops.c4c.import_cartoon(filepath=script))
        save = _cpu_seconds(lambda: bpy.ops.wm.save_as_mainfile(filepath=str(blend), compress=True))
        reopen = _cpu_seconds(lambda: bpy.ops.wm.open_mainfile(filepath=str(blend)))
        seconds = max(scene.frame_end / scene.render.fps for scene in bpy.data.scenes)
        return seconds, build, save, reopen, blend.stat().st_size / 1e6, _peak_megabytes()


def crowd_script(cast: int, lines: int = _CROWD_LINES) -> str:
    """All are on stage throughout. Each speaks in turn, and nods or, one time in five, walks."""
    names = [f"Actor {chr(ord('A') + n // 26)}{chr(ord('a') + n % 26)}" for n in range(cast)]
    script = [_cast_line(names)]
    for number in range(lines):
        walks = (number + number // cast) % 5 == 4
        aside = f"walks to {names[(number + 2) % cast]}" if walks else "nods"
        script.append(f"{names[number % cast]}: ({aside}) Yes, I think so.")
    return "\n".join(script)


def _bake_crowd(cast: int) -> tuple[float, float]:
    """The CPU seconds and the peak MB of the whole command."""
    with TemporaryDirectory() as folder:
        script, blend = Path(folder) / "crowd.txt", Path(folder) / "crowd.blend"
        script.write_text(crowd_script(cast), encoding="utf-8")
        command = [sys.executable, "-m", "c4c_blender", "bake", str(script), "-o", str(blend)]
        _, status, used = os.wait4(subprocess.Popen(command, cwd=ROOT).pid, 0)
    if status:
        raise subprocess.CalledProcessError(os.waitstatus_to_exitcode(status), command)
    return used.ru_utime + used.ru_stime, _megabytes(used.ru_maxrss)


def _cast_line(names: list[str]) -> str:
    members = (f"{name} ({_BODIES[number % len(_BODIES)]})" for number, name in enumerate(names))
    return f"Cast: {', '.join(members)}"


def _write_script(folder: Path, lines: int, cast: int) -> str:
    names = [f"Actor {chr(ord('A') + number)}" for number in range(cast)]
    spoken = (f"{names[number % cast]}: {_LINES[number % len(_LINES)]}" for number in range(lines))
    path = folder / "script.txt"
    path.write_text("\n".join([_cast_line(names), *spoken]), encoding="utf-8")
    return str(path)


def _cost(work: Callable[[], object]) -> tuple[float, float, float]:
    """Seconds, and the peak memory that the work added and reached, in MB."""
    before = _peak_megabytes()
    seconds = _cpu_seconds(work)
    return seconds, max(_peak_megabytes() - before, 1.0), _peak_megabytes()


def _cpu_seconds(work: Callable[[], object]) -> float:
    start = time.process_time()
    work()
    return time.process_time() - start


def _peak_megabytes() -> float:
    return _megabytes(resource.getrusage(resource.RUSAGE_SELF).ru_maxrss)


def _megabytes(peak: int) -> float:
    return peak / (1e6 if sys.platform == "darwin" else 1e6 / 1024)
