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
