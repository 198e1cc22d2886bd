"""Cartoon moves for Blender.

What `__all__` lists is public, and every module is internal. Importing it does not load `bpy`.
"""

from typing import TYPE_CHECKING, Any

from .engine.language.recording_files import use_reader
from .engine.problems import InputError
from .public import bake, export, render, sample

if TYPE_CHECKING:
    from .engine.language.program import Move

__all__ = ["InputError", "bake", "export", "register", "render", "sample", "unregister"]

_commands: list[Any] = []


def register() -> None:
    """Adds the operators, the C4C tab and `blender -c c4c`. Calling it again does nothing."""
    import bpy

    from .ui.registry import add_to_blender

    if not _commands:
        add_to_blender()
        add_command: Any = bpy.utils.register_cli_command
        _commands.append(add_command("c4c", _run_command))


def unregister() -> None:
    import bpy

    from .ui.registry import remove_from_blender

    if _commands:
        bpy.utils.unregister_cli_command(_commands.pop())
        remove_from_blender()


def _run_command(arguments: list[str]) -> int:
    from .cli.main import main
    from .scene.factory import switch_on_bundled_add_ons

    switch_on_bundled_add_ons()
    return main(arguments)


@use_reader
def _read_recording(reference: str) -> "Move":
    from .output.quiet import quiet

    with quiet():
        from .scene.recordings.files import read_recording_file

        return read_recording_file(reference)
