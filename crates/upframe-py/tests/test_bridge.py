import numpy as np
import pytest
import upframe


@pytest.fixture
def light(frame):
    return frame["colour"] * 8


def bridge(**options):
    return upframe.Bridge(device="cpu", white_point=4, **options)


@pytest.mark.parametrize("model", [lambda proxy: proxy, lambda proxy: proxy.repeat(2, 0).repeat(2, 1).astype(float)])
def test_a_model_that_changes_nothing_keeps_the_highlights(light, model):
    np.testing.assert_allclose(bridge().enhance(light, model), light, rtol=1e-3, atol=1e-3)


def test_a_model_that_works_in_place_equals_the_two_halves(light):
    proxy = bridge().encode(light)
    expected = bridge().resolve(light, proxy, proxy * 0.8)
    np.testing.assert_array_equal(bridge().enhance(light, lambda proxy: np.multiply(proxy, 0.8, out=proxy)), expected)
    assert expected.mean() < 0.9 * light.mean()


def test_options_and_exposure_take_effect(light):
    halved = bridge(model_scale=0.5)
    assert halved.white_point is None
    proxy = halved.encode(light, dtype=np.uint8, exposure=0.125)
    assert (proxy.shape, proxy.dtype, halved.white_point) == ((8, 12, 3), np.uint8, 8)
    with pytest.raises(ValueError, match=r"^exposure_trim: "):
        halved.set_options(model_scale=1, exposure_trim=99)
    halved.set_options(detail=0)
    assert halved.encode(light).shape == (8, 12, 3)
    np.testing.assert_array_equal(halved.enhance(light, np.zeros_like), light)


@pytest.mark.parametrize(
    "model, error, words",
    [
        (lambda proxy: 1 / 0, ZeroDivisionError, "division"),
        (lambda proxy: None, TypeError, "^answer"),
        (lambda proxy: proxy.transpose(2, 0, 1), ValueError, "^answer"),
        (lambda proxy: proxy[:4], ValueError, "^answer"),
        ("model.onnx", TypeError, "^model"),
    ],
)
def test_a_failing_model_leaves_the_bridge_usable(light, model, error, words):
    used = bridge()
    with pytest.raises(error, match=words):
        used.enhance(light, model)
    np.testing.assert_array_equal(used.enhance(light, np.sqrt), bridge().enhance(light, np.sqrt))


def test_the_meter_scales_with_the_light(light):
    meter = upframe.Meter()
    assert meter.measure(light) * 4 == pytest.approx(meter.measure(light * 4, reset=True))


def test_encode_fills_a_given_array():
    bridge, colour = upframe.Bridge(device="cpu"), np.full((8, 12, 3), 0.25, np.float32)
    out = np.zeros_like(colour)
    assert bridge.encode(colour, out=out) is out
    np.testing.assert_array_equal(out, bridge.encode(colour))
    with pytest.raises(ValueError, match="out"):
        bridge.encode(colour, out=colour)
    with pytest.raises(ValueError, match="dtype"):
        bridge.encode(colour, out=out, dtype="uint8")
