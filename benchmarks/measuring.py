"""What the benchmarks share: timing, a fresh process for each job, and the rows that they print."""

from __future__ import annotations

import json
import os
import subprocess
import sys
import time
from collections.abc import Callable
from dataclasses import dataclass
from pathlib import Path
from typing import Any

ROOT = Path(__file__).resolve().parents[1]
_TIMEOUT = 3600


@dataclass(frozen=True)
class Row:
    """`first` and `second` are measured; the target, if there is one, is for their ratio."""

    name: str
    first: float
    second: float
    unit: str = "s"
    at_most: float | None = None
    at_least: float | None = None

    def __str__(self) -> str:
        ratio, target = self.first / self.second, ""
        if self.at_most is not None:
            target = f"at most {self.at_most:g}: {'met' if ratio <= self.at_most else 'MISSED'}"
        if self.at_least is not None:
            target = f"at least {self.at_least:g}: {'met' if ratio >= self.at_least else 'MISSED'}"
        pair = " / ".join(
            f"{value:{',.0f' if value >= 1000 else '.3g'}} {self.unit}"
            for value in (self.first, self.second)
        )
        return f"| {self.name} | {pair} | {ratio:.2f} | {target} |"


def best_of(count: int, work: Callable[[], object], before: Callable[[], object] = int) -> float:
    """The shortest of several runs, in seconds. `before` is not timed."""
    times = []
    for _ in range(count):
        before()
        start = time.perf_counter()
        work()
        times.append(time.perf_counter() - start)
    return min(times)


def in_own_process(job: Callable[..., Any], *arguments: Any) -> Any:
    """The job's result, from a fresh Blender with the add-on on and an empty file open."""
    names = (job.__module__, job.__name__)
    command = [sys.executable, "-m", __name__, *names, json.dumps(arguments)]
    environment = {**os.environ, "OPENBLAS_NUM_THREADS": "1"}
    output = subprocess.check_output(command, cwd=ROOT, env=environment, timeout=_TIMEOUT)
    return json.loads(output.splitlines()[-1])


def _run_job(module: str, name: str, arguments: str) -> None:
    from importlib import import_module

    import bpy

    import c4c_blender
    from c4c_blender.output.quiet import quiet

    with quiet():
        bpy.ops.wm.read_homefile(use_empty=True)
        c4c_blender.register()
        result = getattr(import_module(module), name)(*json.loads(arguments))
    print(json.dumps(result), flush=True)
    os._exit(0)  # bpy can crash or hang while Python shuts down


if __name__ == "__main__":
    _run_job(*sys.argv[1:])
