"""Reading ahead in a scene: who opens it, who will walk to whom, and who speaks next."""

from __future__ import annotations

from collections.abc import Iterator

from ...problems import Where
from .. import model
from ..model import EVERYONE, NARRATOR, THING, Acted, Cartoon, SceneBlock, SceneBody

Visit = tuple[str, str]  # who walks, and to whom


def opening_casts(cartoon: Cartoon) -> list[list[str]]:
    """For each scene: those that it names, unless their first part in it is to enter.

    Someone whom no scene names stands in all of them.
    """
    blocks = [list(model.walk(scene.body)) for scene in cartoon.scenes]
    named = {key for scene in blocks for block in scene for key in _names(block)}
    extras = set(cartoon.cast) - named
    return [_opening_cast(list(cartoon.cast), scene, extras) for scene in blocks]


def next_speakers(body: SceneBody) -> dict[int, str]:
    """For each block, by identity: who speaks next, other than the block's own speaker."""
    found: dict[int, str] = {}
    first = second = ""
    for block in reversed(list(model.walk(body))):
        if isinstance(block, model.Say) and block.who != first:
            first, second = block.who, first
        found[id(block)] = second if isinstance(block, model.Say) else first
    return found


def first_parts(body: SceneBody) -> dict[str, Acted]:
    """What each character first does in sight, apart from feeling or holding something."""
    found: dict[str, Acted] = {}
    for block in model.walk(body):
        if isinstance(block, Acted) and _puts_on_stage(block):
            found.setdefault(block.who, block)
    return found


def things_in(block: SceneBlock) -> list[str]:
    spots = (getattr(block, name, None) for name in ("to", "at"))
    named = [
        getattr(block, name, None) for name in ("thing", "other", "toward", "on", "through", "door")
    ]
    named += (each.beside for each in spots if isinstance(each, model.Spot))
    named += block.on if isinstance(block, model.Cut | model.CameraMove) else ()
    return [each for each in named if isinstance(each, str) and each.startswith(THING)]


def last_mentions(body: SceneBody) -> dict[str, Where]:
    return {key: block.where for block in model.walk(body) for key in things_in(block)}


def visits_in(body: SceneBody) -> list[Visit]:
    walks = (each for each in model.walk(body) if isinstance(each, model.Go) and not each.to.away)
    visits = ((each.who, each.to.beside) for each in walks if each.to.beside)
    return [visit for visit in dict.fromkeys(visits) if visit[0] != visit[1]]


def meetings_in(body: SceneBody) -> list[Visit]:
    """Who comes up to whom, to touch or to hand something over."""
    blocks = (each for each in model.walk(body) if isinstance(each, model.Touch | model.Handle))
    pairs = (
        (it.who, it.other) for it in blocks if it.other and getattr(it, "action", "") != "throw"
    )
    return [pair for pair in dict.fromkeys(pairs) if pair[0] != pair[1]]


def side_by_side_for(visits: list[Visit], row: list[str]) -> list[str]:
    """The row with nobody standing between a walker and whom it walks to."""
    row, settled = list(row), set[str]()
    for walker, host in visits:
        if walker not in settled and abs(row.index(walker) - row.index(host)) > 1:
            after = row.index(walker) > row.index(host)
            row.remove(walker)
            at = row.index(host)
            neighbour = row[at + 1 : at + 2] if after else row[max(at - 1, 0) : at]
            row.insert(at + (after != bool(settled.intersection(neighbour))), walker)
        settled |= {walker, host}
    return row


def _opening_cast(cast: list[str], blocks: list[SceneBlock], extras: set[str]) -> list[str]:
    shown = {key for block in blocks if not _unseen(block) for key in _names(block)}
    present = dict.fromkeys(cast if EVERYONE in shown else shown | extras, True)
    for block in reversed(blocks):
        if isinstance(block, Acted) and _puts_on_stage(block):
            keys = [key for key in present if key not in block.but]
            keys = keys if block.who == EVERYONE else [block.who]
            present |= dict.fromkeys(keys, not isinstance(block, model.Enter))
    return [key for key in cast if present.get(key)]


def _puts_on_stage(block: Acted) -> bool:
    """These others may be true of someone who is about to come in."""
    holds = isinstance(block, model.Handle) and block.action == "hold"
    return not (holds or isinstance(block, model.Mood | model.Swing) or _unseen(block))


def _unseen(block: SceneBlock) -> bool:
    return isinstance(block, model.Say) and (block.unseen or block.who == NARRATOR)


def _names(block: SceneBlock) -> Iterator[str]:
    if isinstance(block, model.Cut | model.CameraMove):
        yield from block.on
    if not isinstance(block, Acted):
        return
    yield block.who
    other = None
    if isinstance(block, model.Say):
        other = block.to
    elif isinstance(block, model.Does | model.FaceToward):
        other = block.toward
    elif isinstance(block, model.Go | model.Enter):
        other = block.to.beside
    elif isinstance(block, model.Handle | model.Touch):
        other = block.other
    if other:
        yield other
