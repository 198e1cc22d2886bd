"""A block that was played, in the words of a cartoon's JSON."""

from __future__ import annotations

from ...staging.seats import seat_of
from .. import model
from ..model import SceneBlock
from .plan import Event

_OPS: dict[type, str] = {
    model.Go: "walk",
    model.Put: "place",
    model.Backdrop: "place",
    model.FaceToward: "face",
    model.SceneWait: "wait",
    model.CameraMove: "camera",
    model.Insert: "picture",
    model.OnScreen: "text",
}


def event_of(block: SceneBlock, start: float, end: float) -> Event:
    who = (block.who,) if isinstance(block, model.Acted) else getattr(block, "on", ())
    details = tuple((name, value) for name, value in _details(block).items() if value)
    op = _OPS.get(type(block), type(block).__name__.lower())
    op = block.kind if isinstance(block, model.Transition) else op
    return Event(block.where, start, end, op, who, details)


def _details(block: SceneBlock) -> dict[str, str | None]:
    match block:
        case model.Say():
            heard = block.recording.name if block.recording else None
            return {"text": block.text, "to": block.to, "recording": heard}
        case model.Does():
            return {"move": block.move.slug, "on": seat_of(block.move), "to": block.toward}
        case model.Go():
            return {"gait": block.gait.slug, "from" if block.to.away else "to": block.to.beside}
        case model.Enter():
            return {"gait": block.gait.slug, "from": block.side, "to": block.to.beside}
        case model.Exit():
            return {"gait": block.gait.slug, "to": block.side}
        case model.FaceToward():
            return {"from" if block.away else "to": block.toward or block.side}
        case model.Mood():
            return {"mood": block.look, "strength": f"{block.strength:g}" * (block.strength != 1)}
        case model.Backdrop():
            return {"place": block.place}
        case model.Cut():
            return {"shot": block.shot}
        case model.CameraMove():
            return {"move": block.kind, "to": block.side}
        case model.Insert():
            return {"file": block.file.name if block.file else None}
        case model.Caption() | model.OnScreen():
            return {"text": block.text}
        case model.Sound():
            return {"file": block.file.name}
    return {}
