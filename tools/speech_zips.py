"""Build the extension's zips that have the speech libraries in them.

usage: speech_zips.py FOLDER [WHICH...]

WHICH is part of a zip's name, such as linux or 5.1-and-later, and a zip must match them all. pip
fetches the wheels of speech_wheels.txt once, into .wheel-cache or $C4C_WHEEL_CACHE.
"""

from __future__ import annotations

import hashlib
import json
import os
import re
import subprocess
import sys
from configparser import ConfigParser
from dataclasses import dataclass
from pathlib import Path
from tempfile import TemporaryDirectory

from build_extension import ROOT, manifest_text, stem, write_zip

PINS = ROOT / "tools" / "speech_wheels.txt"
CACHE = Path(os.environ.get("C4C_WHEEL_CACHE") or ROOT / ".wheel-cache")
# For each Python: its Blenders in words, the first of them, and the first that is too new.
BLENDERS = {"3.11": ("4.2-to-5.0", "4.2.0", "5.1.0"), "3.13": ("5.1-and-later", "5.1.0", "")}
# ONNX; PocketSphinx; protobuf. Piper and Parselmouth are GPL, and ONNX Runtime is MIT.
LICENCES = ["SPDX:Apache-2.0", "SPDX:BSD-2-Clause", "SPDX:BSD-3-Clause"]


@dataclass(frozen=True)
class Target:
    platform: str
    python: str
    wheels: dict[str, str]  # each file's SHA-256

    @property
    def name(self) -> str:
        return f"{self.platform}-blender-{BLENDERS[self.python][0]}"


def targets() -> list[Target]:
    pins = ConfigParser()
    pins.optionxform = str  # file names keep their case
    pins.read_string(PINS.read_text(encoding="utf-8"))
    return [Target(*name.split(), dict(pins[name])) for name in pins.sections()]


def missing(target: Target) -> dict[str, str]:
    def is_cached(file: Path, sha256: str) -> bool:
        return file.is_file() and hashlib.sha256(file.read_bytes()).hexdigest() == sha256

    return {name: it for name, it in target.wheels.items() if not is_cached(CACHE / name, it)}


def fetch(wheels: dict[str, str], python: str) -> str:
    """Gives pip's last words if it failed. A wheel that is not the pinned one ends the build."""
    tags = {tag for name in wheels for tag in Path(name).stem.rpartition("-")[2].split(".")}
    pins = (f"{'=='.join(name.split('-')[:2])} --hash=sha256:{it}" for name, it in wheels.items())
    command = [sys.executable, "-m", "pip", "download", "--quiet", "--no-deps", "--dest", CACHE]
    command += ["--retries", "1", "--timeout", "20", "--only-binary", ":all:"]
    command += ["--python-version", python, *(f"--platform={tag}" for tag in sorted(tags))]
    with TemporaryDirectory() as folder:
        (listed := Path(folder) / "requirements.txt").write_text("\n".join(pins))
        done = subprocess.run([*command, "-r", listed], capture_output=True, text=True)
    if done.returncode and "DO NOT MATCH THE HASHES" in done.stderr:
        sys.exit(f"{done.stderr}A wheel is not the one in {PINS.name}; check pip's index.")
    return (done.stderr.strip() or "pip failed").splitlines()[-1] if done.returncode else ""


def manifest_for(target: Target) -> str:
    _, first, too_new = BLENDERS[target.python]
    limits = [f'blender_version_min = "{first}"', f'platforms = ["{target.platform}"]']
    limits += [f'blender_version_max = "{too_new}"'] * bool(too_new)
    text = re.sub(r"(?m)^blender_version_min = .*", "\n".join(limits), manifest_text())
    more = {"license": LICENCES, "wheels": [f"./wheels/{name}" for name in target.wheels]}
    return re.sub(
        r"(?m)^(license|wheels) = (\[.*\])",
        lambda line: f"{line[1]} = {json.dumps(json.loads(line[2]) + more[line[1]])}",
        text,
    )


def build(output: Path, which: list[str]) -> None:
    chosen = [each for each in targets() if all(word in each.name for word in which)]
    if not chosen:
        names = ", ".join(each.name for each in targets())
        sys.exit(f"No zip with speech matches {' '.join(which)}; there are {names}.")
    failure, left_out = "", 0
    for target in chosen:
        package = output / f"{stem()}-speech-{target.name}.zip"
        package.unlink(missing_ok=True)  # one that is left out must not stay with older code
        # After one failure pip is not tried again, so that a build with no network ends soon.
        if (wanted := missing(target)) and (failure := failure or fetch(wanted, target.python)):
            left_out += 1
        else:
            wheels = (CACHE / name for name in target.wheels)
            print(write_zip(package, manifest_for(target), wheels), flush=True)
    if left_out:
        says = (
            f"Left out {left_out} of {len(chosen)} zips with speech, which need pip and a network"
        )
        print(f"{says} ({failure})", file=sys.stderr)


if __name__ == "__main__":
    if len(sys.argv) < 2:
        sys.exit(__doc__)
    build(Path(sys.argv[1]), sys.argv[2:])
