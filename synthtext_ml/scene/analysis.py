"""From a photo and the net's prediction to the surfaces on which text may go."""

from collections.abc import Iterator

import cv2
import numpy as np

from synthtext_ml.scene.axes import FRONTAL, Aligner
from synthtext_ml.scene.camera import assumed_camera, pixel_rays
from synthtext_ml.scene.edges import edge_strength
from synthtext_ml.scene.files import resized
from synthtext_ml.scene.findings import Findings
from synthtext_ml.scene.frontal import frontal_surface
from synthtext_ml.scene.gravity import find_gravity
from synthtext_ml.scene.lines import find_lines
from synthtext_ml.scene.plain import is_plain
from synthtext_ml.scene.planes import fit_plane
from synthtext_ml.scene.prediction import Prediction
from synthtext_ml.scene.segment import segment

MAP_SIZE = 320
"""The longer side of the maps, in whose pixels the sizes below are given."""
LINE_SIZE = 512
MIN_AREA = 200
MIN_THICKNESS = 7
INNER_EDGE = 1.5
"""An edge this strong within a region is a handle, a cable or a switch, and text keeps off it."""
REGION_SURFACE = 0.6
PIXEL_SURFACE = 0.4
PLANES_PER_REGION = 4
MAX_SURFACES = 32


def analyse(photo: np.ndarray, prediction: Prediction) -> Findings:
    image = resized(photo, MAP_SIZE)
    height, width = image.shape[:2]
    camera = assumed_camera(width, height)
    if is_plain(image):
        whole = np.ones((height, width), np.float32)
        backdrop = frontal_surface(whole > 0, FRONTAL, camera)
        return Findings(np.zeros((height, width), int), whole, [backdrop] if backdrop else [])

    rng = np.random.default_rng(0)
    prediction = prediction.resized(width, height)
    lines = find_lines(resized(photo, LINE_SIZE), prediction.surface)
    normals = prediction.normals[::4, ::4][prediction.surface[::4, ::4] > PIXEL_SURFACE]
    aligner = Aligner(find_gravity(normals, lines, rng), lines)
    edges = edge_strength(image)
    regions = segment(edges)
    rays = pixel_rays(width, height, camera)
    surfaces = []
    for mask in _usable_parts(regions, edges, prediction.surface):
        for normal, part in _planar_parts(mask, rays, prediction, rng):
            surface = frontal_surface(part, aligner.axes(normal, rays[part]), camera)
            if surface and surface.area >= MIN_AREA:
                surfaces.append(surface)
    return Findings(regions, prediction.depth, sorted(surfaces, key=lambda surface: -surface.area)[:MAX_SURFACES])


def _usable_parts(regions: np.ndarray, edges: np.ndarray, surface: np.ndarray) -> Iterator[np.ndarray]:
    """For each region that is large enough and a surface, the mask of its pixels that may hold text."""
    sizes = np.bincount(regions.ravel())
    chances = np.bincount(regions.ravel(), surface.ravel()) / sizes
    clear = (edges < INNER_EDGE) & (surface > PIXEL_SURFACE)
    for region in np.flatnonzero((sizes >= MIN_AREA) & (chances > REGION_SURFACE)):
        yield _roomy(clear & (regions == region))


def _planar_parts(
    mask: np.ndarray, rays: np.ndarray, prediction: Prediction, rng: np.random.Generator
) -> Iterator[tuple[np.ndarray, np.ndarray]]:
    """The normal and mask of each plane in a region, which may turn a corner where the paint does not change."""
    pixels = np.flatnonzero(mask)
    for _ in range(PLANES_PER_REGION):
        if len(pixels) < MIN_AREA:
            return
        points = rays.reshape(-1, 3)[pixels] * prediction.depth.reshape(-1, 1)[pixels]
        plane = fit_plane(points, prediction.normals.reshape(-1, 3)[pixels], rng)
        part = np.zeros_like(mask)
        part.flat[pixels[plane.inliers]] = True
        part = _roomy(part)
        if part.any():
            yield plane.normal, part
        pixels = pixels[~plane.inliers]


def _roomy(mask: np.ndarray) -> np.ndarray:
    """The mask without slivers and crumbs that no word would fit in."""
    square = np.ones((MIN_THICKNESS, MIN_THICKNESS), np.uint8)
    opened = cv2.morphologyEx(mask.astype(np.uint8), cv2.MORPH_OPEN, square)
    _, pieces, stats, _ = cv2.connectedComponentsWithStats(opened, connectivity=4)
    large = stats[:, cv2.CC_STAT_AREA] >= MIN_AREA
    large[0] = False
    return large[pieces]
