"""The files that one job has read, so that none of its outputs replaces one."""

from __future__ import annotations

import os
from collections.abc import Iterator
from contextlib import contextmanager
from contextvars import ContextVar
from pathlib import Path

_read: ContextVar[set[Path] | None] = ContextVar("files read", default=None)


@contextmanager
def one_job() -> Iterator[None]:
    """A command, an operator or a public function. One inside another is part of it."""
    token = _read.set(set() if _read.get() is None else _read.get())
    try:
        yield
    finally:
        _read.reset(token)


def note_input(path: str | os.PathLike[str]) -> None:
    if (read := _read.get()) is not None:
        read.add(Path(path).absolute())


def inputs() -> frozenset[Path]:
    return frozenset(_read.get() or ())
