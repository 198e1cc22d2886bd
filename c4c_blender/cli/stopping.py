"""A command that is told to stop unwinds its stack, so that it leaves no half of a file."""

from __future__ import annotations

import signal
import time
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager

_SAME_REQUEST = 1.0  # seconds: `timeout` and a closing terminal each signal twice


@contextmanager
def stopping_cleanly() -> Iterator[None]:
    """Ctrl-C, a request to end and a closed terminal all leave it as a KeyboardInterrupt."""
    asked: list[float] = []

    def stop(*_: object) -> None:
        if not asked or time.monotonic() - asked[-1] > _SAME_REQUEST:
            asked.append(time.monotonic())
            raise KeyboardInterrupt

    def hang_up(*_: object) -> None:
        signal.raise_signal(signal.SIGTERM)  # which a render holds back until Blender can take it

    handlers = {signal.SIGINT: stop, signal.SIGTERM: stop}
    if hasattr(signal, "SIGHUP") and signal.getsignal(signal.SIGHUP) != signal.SIG_IGN:  # nohup
        handlers[signal.SIGHUP] = hang_up
    with ExitStack() as stack:
        for number, handler in handlers.items():
            before = signal.signal(number, handler)
            stack.callback(signal.signal, number, signal.SIG_DFL if before is None else before)
        try:
            yield
        except Exception as error:
            if asked:  # inside an importer or an exporter, Blender reports it as their failure
                raise KeyboardInterrupt from error
            raise
