"""Errors of predicted geometry against measured depth."""

import numpy as np

TRIALS = 100
VOTERS = 1000
TOLERANCE_METRES = 0.02
TOLERANCE_PER_METRE = 0.005


def measured_plane(points: np.ndarray, rng: np.random.Generator) -> tuple[np.ndarray, float]:
    """The camera-facing normal of the main plane in (n, 3) measured points, and the share of them that lie on it."""
    tolerance = TOLERANCE_METRES + TOLERANCE_PER_METRE * points[:, 2]
    # A plane is the vector p with p·X = 1, so a point's distance from it is |p·X - 1| / |p|.
    trials = np.linalg.pinv(points[rng.integers(len(points), size=(TRIALS, 3))]).sum(2)
    voters = rng.integers(len(points), size=VOTERS)
    distances = np.abs(trials @ points[voters].T - 1) / np.linalg.norm(trials, axis=1, keepdims=True)
    plane = trials[np.minimum(distances / tolerance[voters], 1).sum(1).argmin()]
    for _ in range(3):
        inliers = np.abs(points @ plane - 1) < 2 * tolerance * np.linalg.norm(plane)
        # Sensor noise lies along the rays, so inverse depth is regressed on them.
        depth = points[inliers, 2]
        plane = np.linalg.lstsq(points[inliers] / depth[:, None], 1 / depth)[0]
    return -plane / np.linalg.norm(plane), float(inliers.mean())


def abs_rel(predicted: np.ndarray, measured: np.ndarray) -> float:
    """The mean relative error of depth after matching the medians, where depth was measured."""
    predicted, measured = predicted[measured > 0], measured[measured > 0]
    return float(np.mean(np.abs(predicted * np.median(measured) / np.median(predicted) - measured) / measured))
