import numpy as np
import pytest

from c4c_blender.engine.body import rotations
from c4c_blender.engine.body.rotations import X, Y, Z, about, multiply

TURNS = np.linspace(0, 4 * np.pi, 241)
SPINS = [
    about(X, TURNS),
    about(Y, TURNS),
    about(Z, -TURNS),
    multiply(about(X, np.array([0.4])), about(Y, TURNS), about(Z, 0.3 * np.sin(TURNS))),
]


def apart(a, b):
    return np.abs(rotations.to_matrices(a) - rotations.to_matrices(b)).max()


@pytest.mark.parametrize("order", ["XYZ", "XZY", "YXZ", "YZX", "ZXY", "ZYX"])
@pytest.mark.parametrize("number", range(len(SPINS)))
def test_euler_angles_are_blenders_and_never_flip(blender, order, number):
    from mathutils import Euler

    angles = rotations.to_euler(SPINS[number], order)
    assert (
        apart(np.array([Euler(each, order).to_quaternion() for each in angles]), SPINS[number])
        < 1e-5
    )
    assert np.abs(np.diff(angles, axis=0)).max() < (0.06 if number < 3 else 1.5)


def test_an_axis_and_angle_run_on_through_a_full_turn():
    rows = rotations.to_axis_angle(SPINS[1])
    assert rows[:, 0] == pytest.approx(TURNS)
    assert rows[:, 1:] == pytest.approx(np.broadcast_to(Y, (len(TURNS), 3)))


def test_a_matrix_gives_its_quaternion_back():
    for q in SPINS[3][::7]:
        assert apart(rotations.from_matrix(3 * rotations.to_matrices(q[None])[0]), q[None]) < 1e-12


@pytest.mark.parametrize("way", [X, Y, -Y, Z, rotations.unit(X + 2 * Y + Z)])
def test_the_turn_between_opposite_ways_gets_there(way):
    turned = rotations.rotate(rotations.between(way, np.array([-way, way])), way)
    assert turned == pytest.approx(np.array([-way, way]))
