import numpy as np
import pytest


@pytest.fixture
def frame():
    """Every buffer that the three methods need, at 24x16."""
    rng = np.random.default_rng(1)
    return {
        "colour": rng.random((16, 24, 3), np.float32),
        "depth": 1 + rng.random((16, 24), np.float32),
        "motion": rng.random((16, 24, 2), np.float32),
        "albedo": rng.random((16, 24, 3), np.float32),
        "normals": rng.random((16, 24, 3), np.float32),
    }
