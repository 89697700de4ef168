"""The export formats' names, and where each is defined. Reading this imports none of them."""

HOMES = {
    "icdar-mlt": "icdar",
    "icdar-2015": "icdar",
    "synthtext-mat": "synthtext_mat",
    "synthtext-h5": "synthtext_h5",
    "lmdb": "lmdb",
    "paddleocr": "paddleocr",
    "mmocr": "mmocr",
    "doctr": "doctr",
    "easyocr": "easyocr",
    "coco": "coco",
    "yolo-obb": "yolo",
    "webdataset": "webdataset",
}
