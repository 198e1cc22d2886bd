"""A progress bar on standard error."""

from __future__ import annotations

import sys
import time
from collections.abc import Iterable

from ..engine.problems import Problem
from ..output.progress import Progress
from .messages import warn

_WIDTH = 24
_LOG_LINES = 10


class ProgressBar:
    """One line that is redrawn on a terminal, and a line for each tenth in a log."""

    def __init__(self) -> None:
        self._doing, self._started, self._tenth = "", 0.0, -1
        self._line_open = False
        self._told: set[Problem] = set()

    def untold(self, warnings: Iterable[Problem]) -> list[Problem]:
        return [each for each in warnings if each not in self._told]

    def step(self, doing: str, done: int, total: int) -> None:
        """For work that says nothing more when it is done."""
        self._doing = self._doing if done else ""  # the same work may start again
        self(Progress(done, total, doing))
        if done == total:
            self.close()

    def __call__(self, progress: Progress) -> None:
        if news := self.untold(progress.warnings):
            self.close()
            warn(news)
            self._told.update(news)
        if progress.doing != self._doing:
            self._doing, self._started, self._tenth = progress.doing, time.monotonic(), -1
        tenth = _LOG_LINES * progress.done // progress.total
        if sys.stderr.isatty():
            print(f"\r{self._line(progress):<70}", end="", file=sys.stderr, flush=True)
            self._line_open = True
        elif tenth != self._tenth and progress.doing != "Planning":
            print(self._line(progress).rstrip(), file=sys.stderr, flush=True)
        self._tenth = tenth

    def close(self) -> None:
        if self._line_open:
            print(file=sys.stderr)
        self._line_open = False

    def _line(self, progress: Progress) -> str:
        share = progress.done / progress.total
        bar = ("#" * round(_WIDTH * share)).ljust(_WIDTH, "-")
        kept, left = f" ({progress.kept} kept)" if progress.kept else "", ""
        if progress.kept < progress.done < progress.total:
            each = (time.monotonic() - self._started) / (progress.done - progress.kept)
            minutes, seconds = divmod(round(each * (progress.total - progress.done)), 60)
            left = f"{minutes}:{seconds:02d} left"
        count = f"{progress.done}/{progress.total}"
        return f"{progress.doing} {share:4.0%} |{bar}| {count}{kept} {left}"
