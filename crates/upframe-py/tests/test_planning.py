import numpy as np
import pytest
import upframe


def test_plans_have_the_sizes_of_dlss():
    assert upframe.Plan("balanced", (3840, 2160)).render == (2227, 1253)
    plan = upframe.Plan.from_sizes((200, 100), (100, 50))
    assert (plan.jitter_phases, plan.mip_bias) == (32, -2)
    assert plan.jitter(1).offset == pytest.approx((0.25, -1 / 6))
    with pytest.raises(ValueError, match=r"^mode: "):
        upframe.Plan("fast", (64, 64))


def test_matrices_multiply_row_vectors():
    camera = upframe.Camera.perspective(1, 2, 0.5, 50).look_at(np.array([1, 2, 5]), (1, 2, 0))
    np.testing.assert_allclose([1, 2, 0, 1] @ camera.view, [0, 0, -5, 1])
    x, _, _, w = [0, 0, -5, 1] @ upframe.CameraJitter(0.5, 0).apply(camera.projection, (100, 50))
    assert x / w == pytest.approx(-0.01)
    with pytest.raises(ValueError, match="transposed"):
        upframe.Camera(camera.view.T, camera.projection)

    same = upframe.Camera(camera.view, camera.projection)
    constants = upframe.constants((100, 50), (200, 100), camera=camera, previous=same, motion_y_up=True)
    assert constants["mvec_scale"] == pytest.approx((0.01, -0.02))
    assert (constants["camera_pos"], constants["reset"]) == ((1, 2, 5), False)
    np.testing.assert_array_equal(constants["clip_to_prev_clip"], np.eye(4))
