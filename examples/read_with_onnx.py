"""Read a photo with onnxruntime, OpenCV and NumPy alone.

synthtext-ml onnx bundled exported
python examples/read_with_onnx.py exported photo.jpg
"""

import json
import sys
from pathlib import Path

import cv2
import numpy as np
import onnxruntime

STRIDE = 4


def load(path):
    session = onnxruntime.InferenceSession(path)
    about = json.loads(path.with_suffix(".json").read_text("utf-8"))
    return lambda array: session.run(None, {"input": array[None]})[0][0], about


def find_words(photo, run, about):
    """Yield a quad for each connected patch of text cells. The cells that are nearest to a corner decide it."""
    rows, columns = (-side % about["input"]["side_multiple"] for side in photo.shape[:2])
    maps = run(np.pad(photo, ((0, rows), (0, columns), (0, 0))))
    count, patches = cv2.connectedComponents((maps[..., 0] >= about["thresholds"]["score"]).astype(np.uint8))
    for number in range(1, count):
        _, left, top, right, bottom, angle = maps[patches == number].T
        centers = (np.argwhere(patches == number) + 0.5) @ (1j, 1) * STRIDE
        reach = np.array([-left - 1j * top, right - 1j * top, right + 1j * bottom, -left + 1j * bottom])
        yield np.average(centers + reach * np.exp(1j * angle), 1, 1 / (1 + abs(reach) ** 2))


def read_word(gray, corners, box_margin, run, about):
    """Return a word's characters from left to right, and their mean confidence. `corners` are complex numbers."""
    inputs, along, down = about["input"], corners[1] - corners[0], corners[3] - corners[0]
    margin = (box_margin + inputs["crop_margin"]) * abs(down)
    corners = corners + margin * (
        along / abs(along) * np.array([-1, 1, 1, -1]) + down / abs(down) * np.array([-1, -1, 1, 1])
    )
    aspect = (abs(along) + 2 * margin) / (abs(down) + 2 * margin)
    width, height = max(16, round(aspect * inputs["width_per_aspect"]) + inputs["extra_width"]), inputs["height"]
    target = np.float32([(0, 0), (width, 0), (width, height), (0, height)])
    homography = cv2.getPerspectiveTransform(np.float32([corners.real, corners.imag]).T.copy(), target)
    line = cv2.warpPerspective(gray, homography, (width, height), borderMode=cv2.BORDER_REPLICATE).astype(np.float32)
    logits = run(((line - line.mean()) / (line.std() + 2))[None])
    path, probabilities = logits.argmax(1), 1 / np.exp(logits - logits.max(1, keepdims=True)).sum(1)
    kept = (path > 0) & (np.diff(path, prepend=0) != 0)
    return "".join(about["labels"][k - 1] for k in path[kept]), probabilities[kept].mean() if kept.any() else 0


if __name__ == "__main__":
    detector, recognizer = (load(Path(sys.argv[1], f"{kind}.onnx")) for kind in ("east", "recognizer"))
    photo = cv2.imread(sys.argv[2], cv2.IMREAD_COLOR_RGB)
    gray = cv2.cvtColor(photo, cv2.COLOR_RGB2GRAY)
    for corners in find_words(photo, *detector):
        text, confidence = read_word(gray, corners, detector[1]["thresholds"].get("margin", 0), *recognizer)
        if confidence >= recognizer[1]["thresholds"]["text_confidence"]:
            print(f"{confidence:.2f} {text}")
