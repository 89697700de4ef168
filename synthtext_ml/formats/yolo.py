"""Writing Ultralytics YOLO oriented boxes."""

from collections.abc import Sequence
from pathlib import Path

from synthtext_ml.formats.format import Format, Samples, Target


def _write(samples: Samples, target: Target) -> None:
    (target.folder / "labels").mkdir()
    for name, sample in target.save_images(samples, "images"):
        with target.open(f"labels/{Path(name).stem}.txt") as file:
            for word in sample.words:
                corners = (word.quad / (sample.width, sample.height)).clip(0, 1)
                print(0, *(f"{value:.6f}" for value in corners.ravel()), file=file)


def _write_settings(target: Target, splits: Sequence[str]) -> None:
    """Ultralytics insists on `train` and `val`. With no `path`, it counts them from this file's folder."""
    folders = {name: f"{name}/images" for name in splits}
    train = folders.get("train") or next(iter(folders.values()), "images")
    val = next((path for path in folders.values() if path != train), train)
    with target.open("data.yaml") as file:
        file.writelines(f'"{name}": "{path}"\n' for name, path in ({"train": train, "val": val} | folders).items())
        file.write('"names":\n  0: text\n')


YOLO_OBB = Format(
    {"scenes": _write},
    cannot_hold="text, don't-care words, scripts, curved outlines, character boxes or masks",
    has_dont_care=False,
    describe=_write_settings,
)
