"""The voices that can be had: in the user's folder, downloaded before, or on the model hub."""

from __future__ import annotations

import hashlib
import json
import os
from collections.abc import Callable, Iterator
from dataclasses import dataclass, replace
from pathlib import Path
from tempfile import TemporaryDirectory

import platformdirs

from ...files.room import needing_room
from ...problems import NOWHERE, InputError, Where, refuse
from ...suggest import nearest, quote
from .catalogue import Listed, family_of, published

Report = Callable[[str, int, int], None]  # what is being done, how much of it is, and of how much
FOLDER_VARIABLE = "C4C_VOICES"
_HUB, _REPOSITORY = "https://huggingface.co", "rhasspy/piper-voices"
_PATIENCE = (10, 300)  # seconds to connect, and between two pieces of a file
_DEEPEST = 4  # as the hub's own folders are
_MEGABYTE = 10**6


def quietly(doing: str, done: int, total: int) -> None:
    """A `Report` that shows nothing."""


def downloads_folder() -> Path:
    return platformdirs.user_data_path("c4c", appauthor=False) / "voices"


@dataclass(frozen=True)
class Shelf:
    folder: Path | None = None  # the user's own, which is only read
    offline: str = ""  # how to allow downloads, where they are not allowed
    report: Report = quietly
    before_download: Callable[[Listed], None] | None = None  # it may raise, to fetch it elsewhere

    def own(self) -> dict[str, Listed]:
        named = os.environ.get(FOLDER_VARIABLE)
        folder = self.folder or (Path(named).expanduser() if named else None)
        if folder and not folder.is_dir():
            fix = "name the folder that holds your voices' .onnx and .onnx.json files"
            raise refuse("no-voice-folder", f"there is no folder `{folder}`", fix)
        return {each.key: each for each in _voices_in(folder)} if folder else {}

    def listing(self) -> dict[str, Listed]:
        here = {each.key: each for each in _voices_in(downloads_folder())}
        return published() | here | self.own()

    def find(self, name: str, language: str = "", where: Where = NOWHERE) -> str:
        """The key for a key or a short name such as "cori". A "#speaker" stays on it."""
        wanted, mark, speaker = (part.strip() for part in name.partition("#"))
        wanted, voices = wanted.removesuffix(".onnx").casefold(), self.listing().values()
        fits = [it for it in voices if wanted in (it.key.casefold(), it.name.casefold())]
        fits = fits or [it for it in voices if it.key.casefold().startswith(f"{wanted}-")]
        if not fits:
            guess = nearest(wanted, [name for it in voices for name in (it.name, it.key)])
            fix = f"write {guess}, or see" if guess else "choose one from"
            says = f"there is no voice called {quote(name)}"
            raise refuse("unknown-voice", says, f"{fix} `c4c voices`", where)
        family = family_of(language)
        best = max(
            fits, key=lambda it: (it.family == family, bool(it.file), it.usual, "medium" in it.key)
        )
        return best.key + mark + speaker

    def fetch(self, key: str) -> Listed:
        """The voice with its file, which is downloaded if need be."""
        voice = self.listing()[self.find(key).partition("#")[0]]
        if voice.file:
            return voice
        if self.offline or os.environ.get("HF_HUB_OFFLINE", "0").lower() in ("1", "true", "yes"):
            raise _absent(voice, "downloads are off", self.offline or "unset HF_HUB_OFFLINE")
        if self.before_download:
            self.before_download(voice)
        folder = downloads_folder()
        folder.mkdir(parents=True, exist_ok=True)
        # The model arrives last and whole, so a stopped download leaves no half of a voice.
        with TemporaryDirectory(prefix=".part-", dir=folder) as scratch:
            for suffix, md5 in ((".onnx.json", voice.config_md5), (".onnx", voice.md5)):
                self._download(voice, part := Path(scratch) / (voice.key + suffix), md5)
                part.replace(folder / part.name)
        return replace(voice, file=folder / f"{voice.key}.onnx")

    def _download(self, voice: Listed, file: Path, md5: str) -> None:
        import requests

        hub = os.environ.get("HF_ENDPOINT", _HUB).rstrip("/")
        address = f"{hub}/{_REPOSITORY}/resolve/main/{voice.path}/{file.name}"
        total, digest = max(voice.size // _MEGABYTE, 1), hashlib.md5(usedforsecurity=False)
        try:
            with (
                needing_room(downloads_folder() / file.name),
                requests.get(address, stream=True, timeout=_PATIENCE) as got,
                file.open("wb") as to,
            ):
                got.raise_for_status()
                for piece in got.iter_content(_MEGABYTE):
                    to.write(piece)
                    digest.update(piece)
                    if file.suffix == ".onnx":
                        done = min(to.tell() // _MEGABYTE, total)
                        self.report(f"Downloading {voice.key} (MB)", done, total)
        except requests.HTTPError:
            why = f"the model hub answered {got.status_code}"
            raise _absent(voice, why, "choose another voice, or try again later") from None
        except requests.RequestException:
            why = "the model hub cannot be reached"
            raise _absent(voice, why, "connect to the network and try again") from None
        if digest.hexdigest() != md5:
            raise _absent(voice, "what the model hub sent is not that voice", "try again")


def _absent(voice: Listed, why: str, fix: str) -> InputError:
    by_hand = (
        f"or put {voice.key}.onnx and {voice.key}.onnx.json, "
        f"from {_HUB}/{_REPOSITORY}, in {downloads_folder()}"
    )
    says = f"the voice {voice.key} is not on this machine, and {why}"
    return refuse("no-voice", says, f"{fix}, {by_hand}")


def config_of(model: Path) -> Path:
    return model.with_name(f"{model.name}.json")


def _voices_in(folder: Path) -> Iterator[Listed]:
    models = (
        it for depth in range(_DEEPEST + 1) for it in folder.glob("*/" * depth + "[!.]*.onnx")
    )
    for model in sorted(it for it in models if config_of(it).is_file()):
        if known := published().get(model.stem):
            yield replace(known, file=model)
            continue
        try:
            config = json.loads(config_of(model).read_bytes())
            language = config.get("language", {}).get("code") or config["espeak"]["voice"]
            yield Listed(model.stem, str(language), speakers=config["num_speakers"], file=model)
        except (ValueError, KeyError, TypeError, AttributeError):
            yield Listed(model.stem, "", file=model)  # it is refused if it is asked to speak
