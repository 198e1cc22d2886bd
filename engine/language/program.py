"""A move's program: frozen blocks and settings. Two are equal wherever they were read from."""

from __future__ import annotations

from collections.abc import Iterator
from dataclasses import dataclass, field, replace

from ..problems import NOWHERE, Problem, Where
from .formula import Value
from .recording import Recording

Targets = tuple[tuple[str, Value], ...]  # channel keys and their values, in the order written


@dataclass(frozen=True, kw_only=True)
class Located:
    where: Where = field(default=NOWHERE, compare=False)


@dataclass(frozen=True)
class Set(Located):
    to: Targets


@dataclass(frozen=True)
class Ramp(Located):
    to: Targets
    over: Value
    ease: str | None = None


@dataclass(frozen=True)
class Wait(Located):
    seconds: Value


@dataclass(frozen=True)
class Together(Located):
    branches: tuple[Body, ...]


@dataclass(frozen=True)
class Forever(Located):
    body: Body


@dataclass(frozen=True)
class Repeat(Located):
    times: Value
    body: Body


@dataclass(frozen=True)
class If(Located):
    condition: Value
    body: Body
    otherwise: Body = ()


@dataclass(frozen=True)
class Wave(Located):
    shape: str
    channels: tuple[str, ...]
    every: Value
    amp: Value
    phase: Value | None = None  # in periods


@dataclass(frozen=True)
class For(Located):
    seconds: Value
    body: Body


@dataclass(frozen=True)
class Follow(Located):
    channel: str
    value: Value


@dataclass(frozen=True)
class View(Located):
    view: str


@dataclass(frozen=True)
class Look(Located):
    look: str
    strength: Value | None = None  # from 0 to 1, which is the default


Block = Set | Ramp | Wait | Together | Forever | Repeat | If | Wave | For | Follow | View | Look
Body = tuple[Block, ...]


@dataclass(frozen=True)
class Setting(Located):
    name: str
    value: float
    description: str = ""
    low: float | None = None
    high: float | None = None
    choices: tuple[tuple[str, float], ...] = ()  # a name for each allowed value


@dataclass(frozen=True)
class Program:
    settings: tuple[Setting, ...]
    scripts: tuple[Body, ...]
    recording: Recording | None = field(default=None, repr=False)  # it plays in place of scripts

    @property
    def values(self) -> dict[str, float]:
        return {setting.name: setting.value for setting in self.settings}


@dataclass(frozen=True)
class Try(Located):
    """One of a move's "Try this" edits."""

    edit: str  # a line for `tweak`
    says: str = ""  # what it changes, and what that teaches
    undo: str = ""  # while it is made, the line that takes it back


@dataclass(frozen=True)
class Move:
    """A program and what is published about it."""

    program: Program
    name: str
    slug: str
    id: str = ""
    version: str = ""
    license: str = ""
    author: str = ""
    description: str = ""
    principle: str = ""
    category: str = ""
    verbs: str = ""  # what a script may say for it, with commas between
    purpose: str = ""  # what the library's move is the usual one for
    tags: str = ""  # more words to find it by, with commas between
    lesson: str = ""  # how it shows its principle
    tries: tuple[Try, ...] = ()
    source: str = field(default="", compare=False)  # the file to name in messages
    warnings: tuple[Problem, ...] = field(default=(), compare=False)


@dataclass(frozen=True)
class Parsed:
    """What an input gives, before it is checked and named."""

    program: Program
    fields: dict[str, str] = field(default_factory=dict)  # whichever of a move's text fields it has
    tries: tuple[Try, ...] = ()


def bodies_of(block: Block) -> tuple[Body, ...]:
    if isinstance(block, Together):
        return block.branches
    if isinstance(block, If):
        return (block.body, block.otherwise)
    return (block.body,) if isinstance(block, Forever | Repeat | For) else ()


def with_bodies(block: Block, bodies: tuple[Body, ...]) -> Block:
    """The block with other bodies in the places that `bodies_of` gives."""
    if isinstance(block, Together):
        return replace(block, branches=bodies)
    if isinstance(block, If):
        return replace(block, body=bodies[0], otherwise=bodies[1])
    return replace(block, body=bodies[0]) if isinstance(block, Forever | Repeat | For) else block


def walk(bodies: tuple[Body, ...]) -> Iterator[Block]:
    """Every block, in listing order."""
    for body in bodies:
        for block in body:
            yield block
            yield from walk(bodies_of(block))


def stand_in(body: Body = ()) -> Block:
    """What takes the place of a faulty block, so that the rest can still be checked.

    It takes time, or a `forever` around it would be reported as a second mistake.
    """
    return For(1.0, body)
