"""`python -m c4c_blender` is the `c4c` command."""

from .cli.main import run

if __name__ == "__main__":
    run()
