"""Puts the clauses of a direction in the order in which they play."""

from __future__ import annotations

from dataclasses import replace

from ... import model
from ...model import SceneBlock, SceneBody


class Steps:
    def __init__(self) -> None:
        self._steps: list[list[SceneBody]] = []  # the branches of each

    @property
    def body(self) -> SceneBody:
        return tuple(block for step in self._steps for block in model.side_by_side(step))

    def add(self, body: SceneBody, joiners: set[str], by_others: bool) -> None:
        steps = self._steps
        if not body or self._goes_through_a_door(body):
            return
        joiners = joiners if steps and "then" not in joiners else set()
        goes_with = not joiners.isdisjoint(("and", "comma", "ing", "with"))
        describes = goes_with and "and" not in joiners and not by_others
        is_too_soon = describes and _holds(body, model.Touch) and self._ends_in(model.Enter)
        if describes and not is_too_soon and (_only(body, "hold") or self._ends_in(model.Exit)):
            steps.insert(-1, [body])  # "comes in, carrying a bag" has it from the start
        elif "while" in joiners or (goes_with and by_others):
            steps[-1].append(body)
        elif goes_with and _only(body, "mood"):
            steps.insert(-1, [body])  # "waves and smiles" smiles while waving
        else:
            steps.append([body])

    def _ends_in(self, kind: type[SceneBlock]) -> bool:
        return any(_holds(body, kind) for body in self._steps[-1])

    def _goes_through_a_door(self, body: SceneBody) -> bool:
        """Makes one block of "opens the door and comes in", or "leaves, shutting the door"."""
        if not self._steps or len(self._steps[-1]) != 1:
            return False
        *before, first = self._steps[-1][0]
        *held, second = body
        if isinstance(first, model.Swing) and isinstance(second, model.Enter | model.Exit):
            swing, passage = first, second
        elif isinstance(first, model.Exit) and isinstance(second, model.Swing):
            swing, passage = second, first
        else:
            return False
        if swing.who != passage.who or swing.opens != (swing is first):
            return False
        self._steps[-1] = [(*before, *held, replace(passage, through=swing.door))]
        return True


def _holds(body: SceneBody, kind: type[SceneBlock]) -> bool:
    return any(isinstance(it, kind) for it in model.walk(body))


def _only(body: SceneBody, kind: str) -> bool:
    blocks = (it for it in model.walk(body) if not isinstance(it, model.SceneTogether))
    return all(_kind_of(block) == kind for block in blocks)


def _kind_of(block: SceneBlock) -> str:
    if isinstance(block, model.Handle):
        return block.action
    if isinstance(block, model.Touch) and block.gesture == "hold_hands":
        return "hold"
    return "mood" if isinstance(block, model.Mood) else ""
