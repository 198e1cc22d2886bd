"""Each mistake is reported once, at its place, with its cause and a fix."""

import json
import re

import pytest

from c4c_blender.engine.language.reading import examine, read_move, read_move_file
from c4c_blender.engine.playback.check import check_move
from c4c_blender.engine.problems import InputError

HAT = "when it starts\n"


def only_problem(data, severity="error"):
    reading = examine(data, "m")
    (problem,) = reading.problems
    assert problem.severity == severity
    assert severity == "error" or reading.move.warnings == (problem,)
    return str(problem)


def as_json(*body, **more):
    return json.dumps({"v": 1, "scripts": [{"hat": {"on": "start"}, "body": body}], **more})


@pytest.mark.parametrize(
    ("body", "place", "words"),
    [
        ("set dx 1, left shim 3", "3:13", "no channel `left shim`; did you mean `left shin`?"),
        ("set arms 3", "3:7", "`left arm` or `right arm`"),
        ("glid dx 1 over 1 s", "3:3", "did you mean `glide`"),
        ("dy folows (t)", "3:3", "did you mean `follows`"),
        ("set dx (2*sped)", "3:13", "no setting `sped`; did you mean `speed`?"),
        ("set dx (sine(1))", "3:11", "no function `sine`"),
        ("show the top view", "3:12", "no view `top`"),
        ("look suprised", "3:8", "did you mean `surprised`?"),
        ("glide dx 1 over 1 s (smoth)", "3:24", "no ease `smoth`"),
        ("saw wave on dx · every 1 s · amp 1", "3:3", "no wave `saw`"),
        ("wait -1 s", "3:3", "negative"),
        ("wait (1 - speed) s", "3:9", "negative (-1 s)"),
        ("wait (legs - 1) s", "3:9", "with 0 legs"),
        ("wait (t) s", "3:9", "cannot use `t`"),
        ("if (loud > 0):\n    wait 1 s", "3:7", "cannot use `loud`"),
        ("wait 500 ms", "3:12", "seconds, not `ms`"),
        ("sin wave on dx · every 0 s · amp 1", "3:3", "period is 0 s"),
        ("sin wave on dx · every 1 s", "3:29", "`amp`"),
        ("forever:\n    set dx 1", "3:3", "takes no time"),
        ("forever:\n    if (speed < 1):\n      wait 1 s", "3:3", "takes no time"),
        ("forever:\n    wiat 1 s", "4:5", "did you mean `wait`"),
        ("repeat 2.5:\n    wait 1 s", "3:3", "whole number"),
        ("set dx (1/(speed - 2))", "3:11", "not finite"),
        ("set dx 1e999", "3:10", "not finite"),
        ("set dx nan", "3:10", "not finite"),
        ("set dx 1,5", "3:10", "decimal comma"),
        ("glide dx 1 over 0,3 s", "3:19", "decimal comma"),
        ("set dx 1 000", "3:12", "expected a comma"),
        ("set dx 1 dy 2", "3:12", "expected a comma"),
        ("set dx speed", "3:7", "`dx (speed)`"),
        ("wait 1/2 s", "3:8", "brackets"),
        ("set dx 1, dx 2", "3:13", "twice"),
        ("set dx ?6", "3:10", "character was lost"),
        ("set dx 1 over 1 s", "3:12", "`glide`"),
        ("glide dx 1, dy", "3:17", "cut off"),
        ("dy follows (sin(t", "3:14", "cut off"),
        ("forever:", "3:3", "indentation"),
        ("for 1 s:\n  wait 1 s", "3:3", "indentation"),
        ("forever: wait 1 s", "3:12", "line of its own"),
        ("wait 1 s\n    wait 2 s\n    wait 3 s", "4:5", "indentation"),
        ("for 1 s:\n      wait 1 s\n    wait 2 s", "5:5", "indentation"),
        ("for 1 s:\n    for 1 s:\n      wait 1 s\n\twait 1 s", "6:2", "tabs and spaces"),
        ("wait 1 s\nwait 2 s", "4:1", "no indentation"),
        ("wait 1 s\njump", "4:1", "outside the script"),
        ("wait 1 s\nThen it stops.\n  wait 2 s", "5:3", "more blocks follow"),
        ("else:\n    wait 1 s", "3:3", "no `if`"),
        ("at the same time:\n    wait 1 s", "4:5", "`- 1:`"),
        ("— 1:\n    wait 1 s", "3:3", "`at the same time:`"),
    ],
)
def test_a_mistake_in_a_script(body, place, words):
    message = only_problem(f"settings: speed = 2\n{HAT}  {body}\n")
    assert message.startswith(f"m:{place}: ")
    assert words in message


@pytest.mark.parametrize(
    ("above", "place", "words"),
    [
        ("setings: h = 540", "1:1", "did you mean `settings:`"),
        ("set dx 5", "1:1", "before `when it starts`"),
        ("glide left shim 5 over 1 s", "1:1", "before `when it starts`"),
        ("settings: leg = 0,24, h = 1", "1:17", "decimal comma"),
        ("settings: h = 540, H = 2", "1:20", "twice"),
        ("settings: h = 0", "1:11", "more than 0"),
        ("settings: local = 1", "1:11", "already has a meaning"),
        ("settings: n = 9\n  n range: 0 to 5", "1:11", "make it 0 to 5"),
        ("settings: n = 9\n  n choices: a = 0, b = 1", "1:11", "a = 0, b = 1"),
        ("settings: size = 9\n  sise range: 0 to 9", "2:3", "did you mean `size`?"),
        ("settings: n = 9\n  n rang: 0 to 9", "2:3", "`h range: 100 to 900`"),
        ("name: a\nname: b", "2:1", "twice"),
    ],
)
def test_a_mistake_above_the_script(above, place, words):
    message = only_problem(f"{above}\n{HAT}  wait 1 s\n")
    assert message.startswith(f"m:{place}: ")
    assert words in message


@pytest.mark.parametrize(
    ("data", "words"),
    [
        (b"", "empty"),
        (b"\xef\xbb\xbf \r\n# nothing\r\n", "empty"),
        (bytes(range(256)), "binary"),
        (b"\x89PNG\r\n\x1a\n", "a picture"),
        (b"{\\rtf1 when it starts}", "RTF"),
        ((HAT + "  wait 1 s").encode("utf-16")[:-1], "cut off"),
        (HAT, "cut off"),
        ("when it stars\n  wait 1 s", "did you mean `when it starts`?"),
        ("wait 1 s", "no line `when it starts`"),
        ("when it starts look happy wait 1 s", "line breaks"),
        ("<!DOCTYPE html>\n<pre>\nwhen it starts\n  wait 1 s\n</pre>", "HTML"),
        ("https://example.org/moves/wave", "a link"),
        ('{"v": 1, "scripts": [{"hat"', "cut off"),
        ("{“v”: “1”}", "double quotes"),
        ('{"name": Hop\n}', "check the commas, quotes"),
        ('{"v": 1 /* one', "never ends"),
        ('{"v": 1,5}', "decimal comma"),
        ('{"v": NaN}', "not finite"),
        ('{"v": ' + "9" * 5000 + "}", "not finite"),
        ('{"v": 1, "v": 1}', "twice"),
        ('{"name": "\\ud800"}', "half"),
        ("{}\n{}", "more text"),
    ],
    ids=lambda value: ascii(value)[:30],
)
def test_a_file_that_is_no_move(data, words):
    message = only_problem(data)
    assert re.match(r"m:\d+:\d+: ", message)
    assert words in message


@pytest.mark.parametrize(
    ("data", "path", "words"),
    [
        (as_json(v=2), "v", "newer"),
        (as_json(kind="cartoon"), "$", "a cartoon"),
        ('{"kind": "character", "content": {}}', "content", "`character`, not a move"),
        ("[]", "$", "`[]` cannot be used here; give an object"),
        ('{"script": []}', "$", None),
        ('{"scripts": []}', "scripts", "no scripts"),
        (as_json().replace("start", "click"), "scripts[0].hat.on", "`click`"),
        (as_json(params={"h": "tall"}), "params.h", '`"tall"` cannot be used here; give a number'),
        (as_json({"op": "glide"}), "scripts[0].body[0]", "did you mean `ramp`?"),
        (as_json({"op": "ramp", "to": {"dx": 1}}), "scripts[0].body[0]", "`over` is missing"),
        (
            as_json({"op": "wait", "seconds": True}),
            "scripts[0].body[0].seconds",
            "`true` cannot be",
        ),
        (as_json({"op": "wait", "seconds": -1}), "scripts[0].body[0]", "negative"),
        (as_json({"op": "set", "to": {"dx": "1 +"}}), "scripts[0].body[0].to.dx", "character 4"),
        (as_json({"op": "set", "to": {"dx": "h"}}), "scripts[0].body[0].to.dx", "no setting `h`"),
        (
            as_json({"op": "together", "branches": [[], [{"op": "set", "to": {"part:hed": 1}}]]}),
            "scripts[0].body[0].branches[1][0].to.part:hed",
            "did you mean `part:head`?",
        ),
    ],
    ids=lambda value: ascii(value)[-30:],
)
def test_a_mistake_in_json(data, path, words):
    (error,) = (each for each in examine(data).problems if each.severity == "error")
    assert error.where.path == path
    assert (words or "rename `script` to `scripts`") in str(error)


@pytest.mark.parametrize(
    ("data", "words"),
    [
        (as_json({"op": "ramp", "to": {"dx": 1}, "over": 1, "eas": "in"}), "did you mean `ease`?"),
        (as_json(colour="red"), "`colour` is not known"),
        (HAT + "  wait 0.6", "no unit"),
        (HAT + "  wait 1 s\nThen it jumps up.", "not read"),
        (HAT + "  forever:\n    wait 1 s\n  look sad", "never runs"),
        (HAT + "  at the same time:\n    - 2:\n      wait 1 s", "no branch is missing"),
        ("name: a\nlisence: MIT\n" + HAT + "  wait 1 s", "did you mean `license:`?"),
        ("The program, line by line\n" + HAT + "  wait 1 s", "may be cut off"),
    ],
    ids=lambda value: ascii(value)[-30:],
)
def test_what_is_skipped_or_assumed_gets_a_warning(data, words):
    assert words in only_problem(data, "warning")


def test_every_error_comes_at_once_in_order(listing):
    for old, new in [
        ("= 1.5", "= x"),
        ("side", "sied"),
        ("left arm 25, right arm", "lef arm 25, rite arm"),
        ("for 0.45 s", "four 0.45 s"),
        ("sin(40*t)", "sin(40*tt)"),
        ("wait 0.5", "wait -0.5"),
    ]:
        listing = listing.replace(old, new)
    with pytest.raises(InputError) as caught:
        read_move(listing)
    assert [each.where.line for each in caught.value.problems] == [1, 3, 7, 7, 9, 11, 17]


def test_the_rest_of_a_faulty_move_can_be_played_for_more_mistakes():
    reading = examine(
        HAT + "  look sadd\n  dy follows (nope)\n  dx follows (sqrt(2.5 - t))\n  wait 1 s"
    )
    assert [each.where.line for each in reading.problems] == [2, 3]
    assert [each.where.line for each in check_move(reading.move)] == [4]


def test_a_branch_that_does_not_run_may_divide_by_zero():
    assert not examine(f"settings: n = 0\n{HAT}  if (n > 0):\n    wait (1/n) s").problems


@pytest.mark.parametrize("form", ["page", "listing"])
@pytest.mark.parametrize("margin", ["", " "])
def test_lost_indentation_is_named(request, form, margin):
    problems = examine(re.sub(r"(?m)^ +", margin, request.getfixturevalue(form))).problems
    assert problems[0].severity == "error"
    assert "indentation" in str(problems[0])


def test_no_line_of_a_page_can_lose_its_indentation_in_silence(page):
    lines = page.split("\n")
    for at in (at for at, line in enumerate(lines) if line.startswith(" ")):
        with pytest.raises(InputError):
            read_move("\n".join([*lines[:at], lines[at].lstrip(), *lines[at + 1 :]]))


def test_a_page_that_stops_inside_its_listing_is_never_read_in_silence(page, listing):
    start = page.index(listing)
    for end in range(start, start + len(listing), 3):
        assert examine(page[:end]).problems


def test_two_pages_in_one_file(page):
    assert "one move in a file" in only_problem(page + page)


def test_a_message_holds_no_control_characters():
    message = only_problem(as_json({"op": "\x1b[2J\n" + "x" * 500}))
    assert message.isprintable()
    assert len(message) < 300


def test_files_that_cannot_be_opened(tmp_path):
    for path, words in ((tmp_path / "gone.txt", "no such file"), (tmp_path, "cannot read")):
        with pytest.raises(InputError, match=words) as caught:
            read_move_file(path)
        assert caught.value.problems[0].source == str(path)
