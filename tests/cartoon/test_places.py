import json
from pathlib import Path

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from c4c_blender.engine.problems import InputError
from c4c_blender.engine.staging.framing import frame_bounds, side_by_side, to_picture
from c4c_blender.engine.staging.painting import paint
from c4c_blender.engine.staging.places import find_place, place_names

FIXTURE = Path(__file__).parents[1] / "fixtures" / "places" / "v1.json"


def test_places_are_found_by_name_or_alias():
    assert {"beach", "kitchen", "meadow", "room", "stage", "street"} < set(place_names())
    assert [find_place(name).name for name in (" The  BEACH", "field")] == ["beach", "meadow"]
    assert [name for name in place_names() if find_place(name).transparent] == ["transparent"]
    with pytest.raises(InputError, match="meadow"):
        find_place("medow")


def test_a_version_1_file_is_painted_where_it_says():
    place = find_place(str(FIXTURE))
    _, stars = paint(place.sky, (-1.2, -1, 1.2, 4.5))
    assert stars.polygons.mean(axis=1) == pytest.approx(
        np.array([(0, 2), (0.5, 3), (-1, 4), (1, 4)])
    )
    flag = paint(place.scenery, (-5, -5, 5, 5))[-1]
    assert flag.polygons[0] == pytest.approx(np.array([(-1, 2.5), (-1.8, 2.2), (-1, 1.9)]))
    assert flag.fill == ((1, 0, 0), (1, 0, 0))


@pytest.mark.parametrize(
    ("change", "says"),
    [
        ({"v": 3}, "v: this place has version 3"),
        ({"skies": []}, "skies: the field `skies` is not known"),
        ({"sky": [{"oval": [0, 1, 2], "fill": "red"}]}, r"sky\[0\].oval: .*give 4 numbers"),
        ({"sky": [{"box": [0, 0, 1, 1], "fill": "nope"}]}, r"sky\[0\].fill"),
        ({"sky": [{"band": [0, "a"], "fill": "red"}]}, r"sky\[0\].band"),
        ({"sky": [{"prop": "dragon", "at": [[0, 0, 1]]}]}, "no prop"),
        ({"sky": [{"prop": "flag", "at": [[0, 0, 1]], "every": 0}]}, "too close"),
    ],
)
def test_a_faulty_place_is_refused_with_its_path(tmp_path, change, says):
    file = tmp_path / "a.json"
    file.write_text(json.dumps(json.loads(FIXTURE.read_text()) | change))
    with pytest.raises(InputError, match=says):
        find_place(str(file))


def test_a_painting_too_large_to_build_is_refused():
    with pytest.raises(InputError, match="shapes to fill"):
        paint(find_place(str(FIXTURE)).sky, (-1e5, 0, 1e5, 1e5))


_POINTS = st.lists(st.tuples(*[st.floats(-50, 50)] * 3), min_size=2, max_size=2)


@given(_POINTS, st.floats(0.2, 5), st.floats(0, 0.4))
def test_a_framing_holds_its_box_inside_the_margins(points, aspect, below):
    low, high = np.sort(points, axis=0)
    framing = frame_bounds([low, high], aspect, margin=0.1, below=below)
    corners = np.array(np.meshgrid(*zip(low, high, strict=True))).reshape(3, -1).T
    seen = (to_picture(corners) - (framing.left, framing.bottom)) / (framing.width, framing.height)
    assert framing.width / framing.height == pytest.approx(aspect)
    assert seen.min() >= 0.1 - 1e-6
    assert seen.max() <= 0.9 + 1e-6
    assert seen[:, 1].min() >= below - 1e-6


def test_a_row_is_centred_with_even_gaps():
    assert side_by_side([(-1, 1), (5, 6)], gap=1) == pytest.approx([-1, -4])
