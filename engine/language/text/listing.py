"""From a script's indented lines to its blocks."""

from __future__ import annotations

import re
from dataclasses import replace

from ...problems import InputError
from ...suggest import quote
from ..findings import Findings
from ..program import Block, Body, For, Forever, If, Repeat, Together, stand_in
from .lines import Branch, Line, outline
from .statements import parse_statement

NOTHING = "do nothing"
HAT = re.compile(r"when +it +starts *:?$")
LABEL = re.compile(r"(?:[-*·]* *(?=[0-9]+ *:)|[-*·]+ *)([0-9]{1,9}) *(?::|$) *(.*)")
_ELSE = re.compile(r"else *:?$")


def parse_script(hat: Line, lines: list[Line], findings: Findings) -> Body:
    return _body(Branch(hat, outline(lines, findings)), findings)


def _body(parent: Branch, findings: Findings) -> Body:
    if not parent.children:
        _report_empty(parent.line, findings)
        return (stand_in(),)
    blocks: list[Block] = []
    above = ""
    for branch in parent.children:
        text = branch.line.text
        if _ELSE.match(text):
            _add_else(blocks, branch, above, findings)
        elif " ".join(text.split()) != NOTHING:
            blocks.append(_block(branch, findings))
        above = text
    return tuple(blocks)


def _report_empty(line: Line, findings: Findings) -> None:
    says = f"nothing is indented under {quote(line.text)}"
    fix = "indent its blocks, or copy the move again if it was cut off or lost its indentation"
    findings.error("empty-body", says, fix, line.where)


def _add_else(blocks: list[Block], branch: Branch, above: str, findings: Findings) -> None:
    body = _body(branch, findings)
    if not re.match(r"if\b", above):
        fix = "put it straight after an `if` and its blocks, with the same indentation"
        findings.error("bad-block", "this `else` has no `if`", fix, branch.line.where)
    elif isinstance(blocks[-1], If):
        blocks[-1] = replace(blocks[-1], otherwise=body)
        return
    blocks.append(stand_in(body))


def _block(branch: Branch, findings: Findings) -> Block:
    block = None if _misplaced(branch.line, findings) else _statement(branch.line, findings)
    if isinstance(block, Together):
        return replace(block, branches=_branches(branch, findings))
    if isinstance(block, Forever | Repeat | If | For):
        return replace(block, body=_body(branch, findings))
    if block is not None and not branch.children:
        return block
    # The lines under a faulty one are still read, for their own mistakes.
    if branch.children and LABEL.match(branch.children[0].line.text):
        return stand_in((Together(_branches(branch, findings)),))
    return stand_in(_body(branch, findings) if branch.children else ())


def _statement(line: Line, findings: Findings) -> Block | None:
    try:
        return parse_statement(line.cursor(), findings)
    except InputError as error:
        findings.add(error.problems)
        return None


def _misplaced(line: Line, findings: Findings) -> bool:
    if LABEL.match(line.text):
        fix = "indent it under `at the same time:`"
    elif HAT.match(line.text) or line.text.startswith("settings"):
        fix = "remove its indentation: it belongs outside any script"
    elif re.match(r"el(?:se *)?if\b", line.text):
        fix = "write `else:`, and indent an `if` under it"
    else:
        return False
    findings.error("bad-block", f"{quote(line.text)} cannot stand here", fix, line.where)
    return True


def _branches(parent: Branch, findings: Findings) -> tuple[Body, ...]:
    if not parent.children:
        _report_empty(parent.line, findings)
    branches: list[Body] = []
    for count, branch in enumerate(parent.children, 1):
        label = LABEL.match(branch.line.text)
        if label is None or label[2]:
            says = f"expected a branch's label, not {quote(branch.line.text)}"
            fix = f"write `- {count}:` on a line of its own, and indent its blocks under it"
            findings.error("bad-block", says, fix, branch.line.where)
            branches.append((stand_in(_body(branch, findings) if branch.children else ()),))
            continue
        if int(label[1]) != count:
            says = f"branch {count} is labelled {label[1]}, and runs in the order written"
            fix = "renumber it, and check that no branch is missing"
            findings.warn("branch-number", says, fix, branch.line.where)
        branches.append(_body(branch, findings))
    return tuple(branches) or ((stand_in(),),)
