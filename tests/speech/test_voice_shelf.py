"""Listing and downloading voices, against a hub of the test's own."""

import hashlib
import json
import threading
from dataclasses import replace
from functools import partial
from http.server import HTTPServer, SimpleHTTPRequestHandler

import pytest
from speaking import MAN, OTHER_WOMAN, WOMAN

from c4c_blender.engine.problems import InputError
from c4c_blender.engine.speech.voices.catalogue import published
from c4c_blender.engine.speech.voices.shelf import Shelf, downloads_folder

MODEL = bytes(3_000_000)


@pytest.fixture(autouse=True)
def new_machine(tmp_path, monkeypatch):
    monkeypatch.setenv("XDG_DATA_HOME", str(tmp_path / "data"))
    for name in ("HF_HUB_OFFLINE", "C4C_VOICES"):
        monkeypatch.delenv(name, raising=False)


@pytest.fixture
def hub(tmp_path, monkeypatch):
    """It has one small voice, and notes what it is asked for."""
    sums = (hashlib.md5(it).hexdigest() for it in (MODEL, b"{}"))
    voice = replace(published()[MAN], size=len(MODEL), md5=next(sums), config_md5=next(sums))
    monkeypatch.setitem(published(), MAN, voice)
    folder = tmp_path / "hub/rhasspy/piper-voices/resolve/main" / voice.path
    folder.mkdir(parents=True)
    (folder / f"{MAN}.onnx").write_bytes(MODEL)
    (folder / f"{MAN}.onnx.json").write_bytes(b"{}")

    class Handler(SimpleHTTPRequestHandler):
        def log_request(self, *_):
            server.asked.append(self.path)

    server = HTTPServer(("127.0.0.1", 0), partial(Handler, directory=tmp_path / "hub"))
    server.asked, server.model = [], folder / f"{MAN}.onnx"
    threading.Thread(target=server.serve_forever, args=(0.01,), daemon=True).start()
    monkeypatch.setenv("HF_ENDPOINT", f"http://127.0.0.1:{server.server_port}")
    yield server
    server.shutdown()
    server.server_close()


def test_a_voice_is_downloaded_once_with_progress(hub):
    steps = []
    shelf = Shelf(report=lambda _, done, total: steps.append((done, total)))
    assert shelf.fetch("john").file.read_bytes() == MODEL
    assert (steps, len(hub.asked)) == ([(1, 3), (2, 3), (3, 3)], 2)
    assert Shelf(offline="no").fetch(MAN).file == shelf.listing()[MAN].file
    assert len(hub.asked) == 2


def test_a_cut_or_stopped_download_leaves_no_voice(hub):
    def stop(*_):
        raise KeyboardInterrupt

    with pytest.raises(KeyboardInterrupt):
        Shelf(report=stop).fetch(MAN)
    hub.model.write_bytes(MODEL[:-1])
    with pytest.raises(InputError, match="is not that voice; try again"):
        Shelf().fetch(MAN)
    assert Shelf().listing()[MAN].file is None
    assert [it.suffix for it in downloads_folder().iterdir()] == [".json"]


def test_with_no_network_and_no_voice_the_message_names_the_fix(hub, c4c, tmp_path):
    with pytest.raises(InputError, match=r"downloads are off; tick the box, or put .*\.onnx"):
        Shelf(offline="tick the box").fetch(MAN)
    assert not hub.asked
    with pytest.raises(InputError, match="answered 404"):
        Shelf().fetch(WOMAN)
    hub.shutdown()
    hub.server_close()
    (script := tmp_path / "s.txt").write_text("Cast: Al (man)\nAl: Hello.")
    said = c4c("plan", script, "--voices", status=2).stderr
    assert f"s.txt:2:1: the voice {MAN} is not on this machine" in said
    assert "connect to the network" in said
    assert str(downloads_folder()) in said


def test_the_command_lists_language_licence_and_what_is_downloaded(c4c, tmp_path):
    (folder := tmp_path / "mine/deeper").mkdir(parents=True)
    for name in (WOMAN, "gran"):
        (folder / f"{name}.onnx").touch()
        config = {"espeak": {"voice": "en"}, "num_speakers": 1}
        (folder / f"{name}.onnx.json").write_text(json.dumps(config))
    listed = c4c("voices", "English", "--json", "--voice-folder", tmp_path / "mine").stdout
    voices = {it["name"]: it for it in json.loads(listed)}
    assert {name for name, it in voices.items() if it["downloaded"]} == {WOMAN, "gran"}
    assert {name for name, it in voices.items() if it["automatic"]} == {MAN, WOMAN, OTHER_WOMAN}
    assert (voices[MAN]["language"], voices[MAN]["license"]) == ("en_US", "public domain")
    rows = c4c("voices", env={"C4C_VOICES": str(folder)}).stdout.splitlines()
    assert len(rows) == len(published()) + 2
    assert next(row for row in rows if WOMAN in row).split()[-3:] == [
        "downloaded",
        "public",
        "domain",
    ]
    assert "no voice for the language" in c4c("voices", "Klingon", status=2).stderr
    assert "no folder" in c4c("voices", "--voice-folder", tmp_path / "gone", status=2).stderr


@pytest.mark.parametrize(
    ("name", "language", "key"),
    [
        ("Cori", "en", OTHER_WOMAN),
        ("en_US-lessac", "", "en_US-lessac-medium"),
        (f"{MAN}.onnx", "", MAN),
        ("mls # 3", "fr", "fr_FR-mls-medium#3"),
    ],
)
def test_a_voice_answers_to_its_short_name(name, language, key):
    assert Shelf().find(name, language) == key
