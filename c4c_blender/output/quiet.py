"""Keeps Blender's own log lines off the terminal."""

from __future__ import annotations

import ctypes
import os
import sys
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager, redirect_stderr, redirect_stdout
from typing import TextIO

_STDOUT, _STDERR = 1, 2


@contextmanager
def quiet() -> Iterator[None]:
    """Discard standard output, and whatever Blender's C code writes to standard error.

    `sys.stderr` still reaches the user, so messages and progress bars work inside. It nests.
    """
    with ExitStack() as stack:
        nowhere = stack.enter_context(open(os.devnull, "w", encoding="utf-8"))  # noqa: PTH123
        if _descriptor_of(sys.stderr) == _STDERR:
            terminal = os.fdopen(
                os.dup(_STDERR), "w", 1, encoding=sys.stderr.encoding, errors="backslashreplace"
            )
            stack.enter_context(redirect_stderr(stack.enter_context(terminal)))
        for descriptor in (_STDOUT, _STDERR):
            stack.enter_context(_pointed_at(descriptor, nowhere))
        stack.enter_context(redirect_stdout(nowhere))
        yield


@contextmanager
def _pointed_at(descriptor: int, target: TextIO) -> Iterator[None]:
    _flush()
    saved = os.dup(descriptor)
    os.dup2(target.fileno(), descriptor)
    try:
        yield
    finally:
        _flush()
        os.dup2(saved, descriptor)
        os.close(saved)


def _descriptor_of(stream: TextIO) -> int | None:
    try:
        return stream.fileno()
    except (AttributeError, OSError):  # a stream in memory, as in Blender's console
        return None


def _flush() -> None:
    for stream in (sys.__stdout__, sys.__stderr__):
        if stream is not None:
            stream.flush()
    # C's own buffer would otherwise be emptied later, onto the real terminal.
    ctypes.CDLL("ucrtbase" if sys.platform == "win32" else None).fflush(None)
