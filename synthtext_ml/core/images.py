"""RGB and grey images to and from the bytes of a file."""

import cv2
import numpy as np


def encode_jpeg(image: np.ndarray, quality: int) -> bytes:
    return cv2.imencode(".jpg", cv2.cvtColor(image, cv2.COLOR_RGB2BGR), (cv2.IMWRITE_JPEG_QUALITY, quality))[
        1
    ].tobytes()


def encode_mask(mask: np.ndarray) -> bytes:
    return cv2.imencode(".png", mask)[1].tobytes()


def decode_image(data: bytes, grey: bool = False) -> np.ndarray:
    image = cv2.imdecode(np.frombuffer(data, np.uint8), cv2.IMREAD_GRAYSCALE if grey else cv2.IMREAD_COLOR_RGB)
    if image is None:
        raise ValueError("the bytes are not an image")
    return image
