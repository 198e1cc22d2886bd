"""The rest of the add-on, imported at its first use, so that Blender starts no slower."""

from __future__ import annotations

import sys
from importlib import import_module
from typing import TYPE_CHECKING, Any

__all__ = ["core", "is_loaded", "load", "outputs"]


class _OnDemand:
    def __init__(self, name: str) -> None:
        self._name = f"{__package__}.{name}"

    def __getattr__(self, attribute: str) -> Any:
        return getattr(sys.modules.get(self._name) or import_module(self._name), attribute)


if TYPE_CHECKING:
    from . import core, outputs
else:
    core, outputs = _OnDemand("core"), _OnDemand("outputs")


def is_loaded(name: str) -> bool:
    """A panel waits for this, because importing takes too long for a draw."""
    return f"{__package__}.{name}" in sys.modules


def load(name: str) -> None:
    import_module(f"{__package__}.{name}")
