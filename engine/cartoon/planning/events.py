"""A block that was played, in the words of a cartoon's JSON."""

from __future__ import annotations

from ...speech.voices.utterances import Utterance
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
    model.Swing: "door",
    model.CameraMove: "camera",
    model.Insert: "picture",
    model.OnScreen: "text",
}


def event_of(
    block: SceneBlock, start: float, end: float, utterance: Utterance | None = None
) -> Event:
    who = (block.who,) if isinstance(block, model.Acted) else getattr(block, "on", ())
    details = tuple((name, value) for name, value in _details(block).items() if value)
    details += (("voice", utterance.delivery.voice),) if utterance and utterance.delivery else ()
    op = _OPS.get(type(block), type(block).__name__.lower())
    op = block.kind if isinstance(block, model.Transition) else op
    op = block.action if isinstance(block, model.Handle) else op
    who = (block.who, block.other) if isinstance(block, model.Touch) and block.other else who
    who = () if isinstance(block, model.Lay) else who
    return Event(block.where, start, end, op, who, details)


def _details(block: SceneBlock) -> dict[str, str | None]:
    match block:
        case model.Say():
            heard = block.recording.name if block.recording else None
            return {"text": block.text, "to": block.to, "recording": heard}
        case model.Does():
            on = block.on or seat_of(block.move)
            return {"move": block.move.slug, "on": on, "to": block.toward}
        case model.Handle():
            way = {"take": "from", "pick_up": "from", "put_down": "on"}.get(block.action, "to")
            return {"thing": block.thing, way: block.other or block.side}
        case model.Touch():
            return {"gesture": block.gesture}
        case model.Lay():
            return {"thing": block.thing, "on": block.on, "to": block.at.beside}
        case model.Swing():
            return {"thing": block.door, "to": "open" if block.opens else "shut"}
        case model.Go():
            return {"gait": block.gait.slug, "from" if block.to.away else "to": block.to.beside}
        case model.Enter():
            return {
                "gait": block.gait.slug,
                "from": block.through or block.side,
                "to": block.to.beside,
            }
        case model.Exit():
            return {"gait": block.gait.slug, "to": block.through or block.side}
        case model.FaceToward():
            return {"from" if block.away else "to": block.toward or block.side}
        case model.Mood():
            return {"mood": block.look, "strength": f"{block.strength:g}" * (block.strength != 1)}
        case model.Backdrop():
            return {"place": block.place, "time": None if block.light == "day" else block.light}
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
