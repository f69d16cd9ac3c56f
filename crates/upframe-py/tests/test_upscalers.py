import multiprocessing
import sys
import threading
import tracemalloc

import numpy as np
import pytest
import upframe

SIZE = (48, 32)


def upscale(frame, method=upframe.Denoiser, **changes):
    return method(SIZE, device="cpu").upscale(**frame | changes)


def stripes(size, shift, jitter=(0, 0)):
    y, x = np.mgrid[: size[1], : size[0]] + 0.5
    u, v = (x + jitter[0]) / size[0] - shift, (y + jitter[1]) / size[0]
    return np.dstack([0.5 + 0.4 * np.sin(90 * u + 50 * v)] * 3).astype(np.float32)


def error_after_a_pan(offset=lambda jitter: jitter.offset, motion=-0.004 * 48, preset="quality", **settings):
    plan = upframe.Plan("performance", (96, 64))
    upscaler = upframe.Upscaler(size=plan.output, device="cpu", preset=preset)
    z, mv = np.full((32, 48), 5, np.float32), np.full((32, 48, 2), [motion, 0], np.float32)
    for index in range(24):
        jitter = plan.jitter(index)
        colour = stripes(plan.render, 0.004 * index, (jitter.x, jitter.y))
        picture = upscaler.upscale(colour, depth=z, motion=mv, jitter_offset=offset(jitter), **settings)
    return np.abs(picture - stripes(plan.output, 0.004 * 23)).mean()


def test_the_documented_signs_give_the_best_picture():
    right = error_after_a_pan()
    assert right < 0.04
    assert error_after_a_pan(offset=lambda jitter: jitter) == right
    assert error_after_a_pan(motion=0.004, motion_unit="uv", motion_forwards=True) == pytest.approx(right, rel=0.01)
    assert error_after_a_pan(offset=lambda jitter: (jitter.x, jitter.y)) > 2 * right
    assert error_after_a_pan(motion=0.004 * 48) > 1.5 * right


def test_the_fast_preset_gives_a_softer_picture():
    assert error_after_a_pan() < error_after_a_pan(preset="fast") < 0.1


def test_the_denoiser_removes_noise():
    noisy = np.dstack([np.random.default_rng(1).random((32, 48)) < 0.25] * 3).astype(np.float32)
    flat = {"albedo": np.full_like(noisy, 0.5), "normals": np.full_like(noisy, [0, 0, 1])}
    assert np.abs(upscale(flat, colour=noisy) - 0.25).mean() < 0.08


@pytest.mark.parametrize("method", [upframe.Spatial, upframe.Temporal, upframe.Denoiser])
@pytest.mark.parametrize("dtype, value", [("float32", 0.5), ("float16", 0.5), ("uint16", 30000), ("uint8", 128)])
def test_the_picture_has_the_channels_and_dtype_of_the_colour(frame, method, dtype, value):
    picture = upscale(frame, method, colour=np.full((16, 24, 4), value, dtype), albedo=np.ones((16, 24, 3), "f4"))
    assert (picture.shape, picture.dtype) == ((32, 48, 4), dtype)
    np.testing.assert_allclose(picture, value, rtol=0.03)


def misaligned(array):
    return np.frombuffer(b"." + array.tobytes(), array.dtype, offset=1).reshape(array.shape)


@pytest.mark.parametrize(
    "store",
    [
        np.asfortranarray,
        misaligned,
        memoryview,
        lambda array: array[::-1].copy()[::-1],
        lambda array: array.repeat(2, axis=1)[:, ::2],
        lambda array: np.hstack([array * 0, array])[:, 24:],
        lambda array: np.atleast_3d(array),
    ],
)
def test_any_layout_gives_the_same_picture(frame, store):
    np.testing.assert_array_equal(upscale({name: store(array) for name, array in frame.items()}), upscale(frame))


def test_out_may_be_a_crop_and_nothing_is_copied():
    colour, canvas = np.ones((100, 120, 3), np.float32)[:, 20:], np.zeros((220, 220, 3), np.float32)
    upscaler, out = upframe.Spatial((200, 200), device="cpu"), canvas[10:210, 10:210]
    tracemalloc.start()
    assert upscaler.upscale(colour, out=out) is out
    peak = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    assert peak < colour.nbytes / 10
    assert np.count_nonzero(canvas) == np.count_nonzero(out) == out.size


@pytest.mark.parametrize(
    "name, value, error, words",
    [
        ("colour", np.zeros((16, 24, 3)), TypeError, "dtype float64"),
        ("colour", np.zeros((16, 24, 3), ">f4"), TypeError, "dtype >f4"),
        ("colour", np.zeros((3, 16, 24), "f4"), ValueError, r"shape \(3, 16, 24\)"),
        ("colour", np.zeros((0, 24, 3), "f4"), ValueError, "1 to 16384"),
        ("colour", np.zeros((64, 64, 3), "f4"), ValueError, "64x64"),
        ("colour", None, TypeError, "None"),
        ("depth", np.zeros((16, 24, 3), "f4"), ValueError, r"\(height, width\)"),
        ("depth", np.zeros((24, 16), "f4"), ValueError, "24x16"),
        ("motion", np.zeros((16, 24, 2), "u1"), TypeError, "uint8"),
        ("motion", [[1], []], TypeError, "an array"),
        ("specular_albedo", np.zeros((8, 8, 3), "f4"), ValueError, "8x8"),
        ("normals", None, ValueError, "no buffer"),
        ("jitter_offset", (0.7, 0), ValueError, "0.5"),
        ("jitter_offset", 3, TypeError, r"\(x, y\)"),
        ("motion_unit", "inches", ValueError, "pixels, uv, clip"),
        ("pre_exposure", 0, ValueError, "positive"),
        ("out", np.zeros((48, 32, 3), "f4"), ValueError, r"\(32, 48, channels\)"),
        ("out", np.zeros((32, 48, 3), "f4", order="F"), ValueError, "contiguous"),
        ("out", np.frombuffer(bytes(32 * 48 * 3), "u1").reshape(32, 48, 3), ValueError, "read-only"),
        ("out", [[[0.0] * 3]], TypeError, "list"),
    ],
)
def test_a_bad_argument_is_named(frame, name, value, error, words):
    with pytest.raises(error, match=f"^{name}: .*{words}"):
        upscale(frame, **{name: value})


@pytest.mark.parametrize(
    "name, value", [("size", (0, 4)), ("size", (-1, 4)), ("device", "tpu"), ("sharpness", 2), ("preset", "K")]
)
def test_a_bad_setting_is_named(name, value):
    with pytest.raises(ValueError, match=f"^{name}: "):
        upframe.Upscaler(**{"size": SIZE, "device": "cpu", name: value})


def test_a_misspelt_keyword_and_an_output_in_place_are_refused(frame):
    with pytest.raises(TypeError, match="'normal'"):
        upscale(frame, normal=None)
    with pytest.raises(ValueError, match=r"^out: .*memory of its own"):
        upframe.Spatial((24, 16), device="cpu").upscale(frame["colour"], out=frame["colour"])


def test_other_threads_run_during_a_call():
    upscaler, colour = upframe.Spatial((512, 512), device="cpu"), np.ones((256, 256, 3), np.float32)
    out, seen = np.zeros((512, 512, 3), np.float32), threading.Event()
    calls = []

    def work():
        while not seen.is_set() and len(calls) < 200:
            calls.append(upscaler.upscale(colour, out=out))

    # With so long an interval, this thread runs again only when the worker gives the GIL up.
    interval, worker = sys.getswitchinterval(), threading.Thread(target=work)
    sys.setswitchinterval(1000)
    worker.start()
    seen.set()
    worker.join()
    sys.setswitchinterval(interval)
    assert len(calls) < 200


def enlarge_ones():
    return float(upframe.Spatial((512, 512), device="cpu").upscale(np.ones((256, 256, 3), np.float32)).mean())


@pytest.mark.filterwarnings("ignore:.*fork")
def test_a_forked_worker_does_not_hang():
    expected = enlarge_ones()
    with multiprocessing.get_context("fork").Pool(1) as pool:
        assert pool.apply_async(enlarge_ones).get(60) == expected
