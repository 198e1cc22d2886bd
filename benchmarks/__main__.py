"""Prints every ratio as a Markdown table. Name a part, such as `keying`, to run only that."""

import sys

from . import keying, lips, recordings, rendering, scaling


def main(parts: list[str]) -> None:
    print("| First / second | Measured | Ratio | Target |\n|---|---|---|---|")
    for module in (keying, lips, recordings, scaling, rendering):
        if module.__name__.rpartition(".")[2] in parts:
            for row in module.rows():
                print(row, flush=True)
    if "scaling" in parts:
        for line in scaling.reports():
            print(f"\n{line}", flush=True)


main(sys.argv[1:] or ["keying", "lips", "recordings", "scaling", "rendering"])
