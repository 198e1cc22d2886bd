"""What the commands print."""

from __future__ import annotations

import json
import sys
from collections.abc import Iterable

from ..engine.problems import Problem


def warn(problems: Iterable[Problem]) -> None:
    for line in dict.fromkeys(map(str, problems)):
        print(line, file=sys.stderr)


def print_json(data: object) -> None:
    print(json.dumps(data, indent=2, ensure_ascii=False))


def problem_data(problem: Problem) -> dict[str, object]:
    return {
        "file": problem.source,
        "severity": problem.severity,
        "code": problem.code,
        "where": str(problem.where),
        "line": problem.where.line or None,
        "column": problem.where.column or None,
        "says": problem.says,
        "fix": problem.fix,
    }
