"""The `c4c` command, which is also `python -m c4c_blender`."""

import gc
import os
from typing import NoReturn


def run() -> NoReturn:
    # Our matrices are small, so numpy's other threads would only spin. It reads this on import.
    os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")
    gc.set_threshold(50_000)  # nearly all that is made at the start is kept to the end
    from .cli import main

    main.run()


if __name__ == "__main__":
    run()
