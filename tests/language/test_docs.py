"""The reference's examples run as shown, and its tables match the code."""

import re
import shlex
from pathlib import Path

import numpy as np
import pytest

from c4c_blender.cli.main import main
from c4c_blender.engine import limits
from c4c_blender.engine.language.block_fields import OPS
from c4c_blender.engine.language.channels import CHANNELS, CHANNELS_BY_NAME
from c4c_blender.engine.language.curves import EASES, FUNCTIONS
from c4c_blender.engine.language.reading import read_move
from c4c_blender.engine.language.vocabulary import WORDS

DOCS = Path(__file__).parents[2] / "docs"


def doc(name):
    return (DOCS / name).read_text(encoding="utf-8")


def rows(text, heading):
    """The cells of the tables under a heading."""
    section = text.split(f"# {heading}\n")[1].split("\n#")[0]
    return [line.split(" | ") for line in re.findall(r"(?m)^\| (.*`.*)\|$", section)]


@pytest.mark.parametrize("name", ["language.md", "move-files.md"])
def test_the_commands_print_what_is_shown(name, tmp_path, monkeypatch, capsys):
    monkeypatch.chdir(tmp_path)
    for file, content in re.findall(r"(?ms)^```\w+ (\S+)\n(.*?)^```", doc(name)):
        Path(file).write_text(content, encoding="utf-8")
    runs = re.findall(r"(?ms)^\$ c4c (.*?)\n(.*?)(?=^\$|^```)", doc(name))
    assert len(runs) >= 3
    for command, shown in runs:
        main(shlex.split(command))
        assert "".join(capsys.readouterr()) == shown


def test_each_block_in_the_table_can_be_read():
    lines = [row[0].strip("`") for row in rows(doc("language.md"), "Blocks")]
    text = f"{lines[0]}\n{lines[1]}\n"
    for line in lines[2:]:
        body = "    - 1:\n      wait 1 s\n" if "same time" in line else "    wait 1 s\n"
        text += f"  {line}\n" + body * line.endswith(":")
    (script,) = read_move(text).program.scripts
    assert {type(block) for block in script} == {kind for kind, _ in OPS.values()}


def test_every_word_and_channel_is_in_the_reference():
    text = doc("language.md")
    quoted = set(re.findall(r"`([^`\n]+)`", text))
    assert set(FUNCTIONS).union(*WORDS.values()) <= quoted
    words = {word for each in quoted for word in each.split()}
    assert {word for name in CHANNELS_BY_NAME for word in name.split()} <= words
    assert {each for each in quoted if re.fullmatch(r"\w+:\w+(:-?1)?", each)} <= set(CHANNELS)


def test_the_eases_pass_their_ends_by_a_tenth():
    u = np.linspace(0, 1, 1001)
    assert EASES["overshoot"](u).max() == pytest.approx(1.1, abs=1e-4)
    assert EASES["anticipate"](u).min() == pytest.approx(-0.1, abs=1e-4)


def test_the_table_of_ops_has_every_field():
    table = {row[0].strip("`"): " ".join(row[2:]) for row in rows(doc("move-files.md"), "JSON")}
    del table["op"]
    listed = {op: re.findall(r"`(\w+)`", cells) for op, cells in table.items()}
    assert listed == {op: [field.key for field in fields] for op, (_, fields) in OPS.items()}


def test_the_stated_limits_are_the_real_ones():
    stated = re.findall(r"\| ([0-9,]+) \| `(\w+)` \|", doc("limits.md"))
    real = {name: value for name, value in vars(limits).items() if name.isupper()}
    assert {name: int(figure.replace(",", "")) for figure, name in stated} == real
