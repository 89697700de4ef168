"""The file that says what a data set holds and how it was made."""

import json
from pathlib import Path
from typing import Any

from pydantic import BaseModel, ValidationError

from synthtext_ml.core.errors import InputError
from synthtext_ml.core.paths import atomic_path
from synthtext_ml.core.sample import Kind

NAME = "manifest.json"
FORMAT = "synthtext-ml"
VERSION = 1


class ShardEntry(BaseModel):
    file: str
    count: int
    sha256: str


class Manifest(BaseModel):
    format: str = FORMAT
    version: int = VERSION
    kind: Kind
    count: int
    generator: str
    """The release that made the samples."""
    recipe: dict[str, Any]
    assets: dict[str, str]
    shards: list[ShardEntry] = []
    """Empty until the run has finished."""
    rejections: dict[str, int] = {}

    @classmethod
    def read(cls, folder: Path) -> "Manifest | None":
        """None if the folder is not one of our data sets."""
        path = folder / NAME
        try:
            stored = json.loads(path.read_text(encoding="utf-8-sig"))
        except (FileNotFoundError, NotADirectoryError):
            return None
        except ValueError as error:
            raise InputError(f"{path} is damaged, or is not ours: {error}.") from None
        if not isinstance(stored, dict) or stored.get("format") != FORMAT:
            return None
        if stored.get("version") != VERSION:
            raise InputError(f"{folder} is in format version {stored.get('version')}. Upgrade synthtext-ml to open it.")
        try:
            return cls(**stored)
        except ValidationError as error:
            raise InputError(f"{path} is damaged: {error.errors()[0]['loc'][0]}: {error.errors()[0]['msg']}.") from None

    def write(self, folder: Path) -> None:
        with atomic_path(folder / NAME) as scratch:
            scratch.write_bytes(self.model_dump_json(indent=1).encode() + b"\n")
