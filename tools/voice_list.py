"""Bring packs/voices.json up to date. Usage: voice_list.py VOICES_JSON

VOICES_JSON is the list that is published with Piper's voices. It says nothing of licences or
sexes, so those, `usual`, `cast` and the order are edited in the pack, and kept by this tool. A
licence is what the voice's MODEL_CARD gives for its data set.
"""

import json
import sys
from pathlib import Path, PurePosixPath

PACK = Path(__file__).resolve().parents[1] / "packs" / "voices.json"
UNKNOWN = {"sex": "", "licence": "", "free": None, "usual": False}


def published(voice: dict) -> dict:
    files = {PurePosixPath(path).name: about for path, about in voice["files"].items()}
    model, config = (files[voice["key"] + ending] for ending in (".onnx", ".onnx.json"))
    return {
        "key": voice["key"],
        "path": str(PurePosixPath(next(iter(voice["files"]))).parent),
        "bytes": model["size_bytes"],
        "md5": model["md5_digest"],
        "config_md5": config["md5_digest"],
        "speakers": voice["num_speakers"],
    }


def pack_text(listed: dict, known: list[dict]) -> str:
    ours = {voice["key"]: voice for voice in known}
    keys = [key for key in {**ours, **listed} if key in listed]
    keys.sort(key=lambda key: listed[key]["language"]["family"])  # stable: the order is preference
    voices = [
        {**published(listed[key]), **UNKNOWN, **ours.get(key, {}), **published(listed[key])}
        for key in keys
    ]
    languages = {
        language["family"]: list(dict.fromkeys((language["name_english"], language["name_native"])))
        for language in (listed[key]["language"] for key in keys)
    }

    def dump(value: object) -> str:
        return json.dumps(value, ensure_ascii=False)

    named = ",\n".join(f"  {dump(code)}: {dump(names)}" for code, names in languages.items())
    rows = ",\n".join(f"  {dump(voice)}" for voice in voices)
    return f'{{"v": 1,\n"languages": {{\n{named}\n}},\n"voices": [\n{rows}\n]}}\n'


if __name__ == "__main__":
    if len(sys.argv) != 2:
        sys.exit(__doc__)
    listed = json.loads(Path(sys.argv[1]).read_text(encoding="utf-8"))
    known = json.loads(PACK.read_text(encoding="utf-8"))["voices"]
    PACK.write_text(pack_text(listed, known), encoding="utf-8")
