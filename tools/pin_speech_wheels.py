"""Choose the wheels of each zip with speech, and write them to speech_wheels.txt.

Run it with Python 3.11 or later, after changing a speech library's range in pyproject.toml.
"""

import json
import subprocess
import sys
import tomllib
from urllib.parse import unquote

from speech_zips import PINS, ROOT

LIBRARIES = ("piper-tts", "pocketsphinx", "praat-parselmouth")
# What they ask for, but Blender ships or speech never imports. tests/install runs without these.
LEFT_OUT = {
    *("numpy", "packaging", "flatbuffers", "pathvalidate"),
    *("sounddevice", "cffi", "pycparser"),
    *("sympy", "mpmath", "coloredlogs", "humanfriendly", "pyreadline3"),
}
# The numpy is that of the oldest Blender with this Python. Later ONNX wheels need a newer macOS
# than that Blender does, or on Windows a newer C++ runtime than it brings. They are held on every
# platform, so that the tests on Linux run the versions that all users get.
HELD = {
    "3.11": ["numpy==1.24.3", "onnx==1.16.1", "onnxruntime==1.18.1"],
    "3.13": ["numpy==2.3.*", "onnxruntime==1.23.2"],
}
_LINUX = ["manylinux2014_x86_64", *(f"manylinux_2_{glibc}_x86_64" for glibc in range(17, 29))]
# Piper has no wheel for Windows on ARM, and Blender 5 no build for Intel Macs.
TAGS = {
    ("linux-x64", "3.11"): _LINUX,
    ("linux-x64", "3.13"): _LINUX,
    ("windows-x64", "3.11"): ["win_amd64"],
    ("windows-x64", "3.13"): ["win_amd64"],
    ("macos-arm64", "3.11"): ["macosx_11_0_arm64"],
    ("macos-arm64", "3.13"): ["macosx_13_0_arm64"],
    ("macos-x64", "3.11"): ["macosx_11_0_x86_64"],
}


def requirements() -> list[str]:
    project = tomllib.loads((ROOT / "pyproject.toml").read_text(encoding="utf-8"))["project"]
    return [each for each in project["dependencies"] if each.startswith(LIBRARIES)]


def resolved(python: str, tags: list[str]) -> list[str]:
    command = [sys.executable, "-m", "pip", "install", "--quiet", "--dry-run", "--report", "-"]
    command += ["--ignore-installed", "--target", "unused", "--only-binary", ":all:"]
    command += ["--python-version", python, *(f"--platform={tag}" for tag in tags)]
    report = json.loads(subprocess.check_output([*command, *requirements(), *HELD[python]]))
    files = (wheel["download_info"] for wheel in report["install"])
    hashes = {unquote(it["url"].rpartition("/")[2]): it["archive_info"]["hashes"] for it in files}
    kept = (name for name in sorted(hashes) if name.partition("-")[0].lower() not in LEFT_OUT)
    return [f"{name} = {hashes[name]['sha256']}" for name in kept]


if __name__ == "__main__":
    lines = ["# Written by pin_speech_wheels.py: each zip's platform and Python, and its wheels."]
    for (platform, python), tags in TAGS.items():
        lines += ["", f"[{platform} {python}]", *resolved(python, tags)]
    PINS.write_text("\n".join(lines) + "\n", encoding="utf-8")
