"""Finding font files, and validating each one once."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field
from fnmatch import fnmatchcase
from functools import cache
from pathlib import Path

from synthtext_ml.core.errors import InputError
from synthtext_ml.core.parallel import Progress, parallel_map, silent
from synthtext_ml.core.paths import bundled, cache_folder, code_key, file_key, file_sha256, find_reachable_files
from synthtext_ml.text.fonts.face import Face
from synthtext_ml.text.fonts.install import installed_fonts_folder
from synthtext_ml.text.fonts.record import FontInfo, load_info, save_info, shipped_faces

SUFFIXES = (".ttf", ".otf", ".ttc", ".otc", ".woff", ".woff2")
TRUST_HINT = "If a font is right as it is, vouch for it with --trust-font NAME (the setting trusted_fonts)"


@dataclass
class FontIndex:
    """The fonts found in some files and folders."""

    faces: dict[Face, Path] = field(default_factory=dict)
    """The usable faces, each once and in an order that does not depend on where their files lie."""
    rejected: dict[Path, str] = field(default_factory=dict)
    """Why each other file cannot be used, in words that follow its name."""
    matched: set[str] = field(default_factory=set)
    """The names of trusted fonts that matched a font here."""
    is_default: bool = False
    """Whether these are the bundled and installed fonts, rather than the user's own choice."""
    weights: dict[str, float] = field(default_factory=dict)
    """The names by which the faces were chosen, if they were, with their weights."""


def default_font_folders() -> list[Path]:
    """Return the folder of bundled fonts and, if it exists, that of installed ones."""
    return [folder for folder in (bundled("fonts"), installed_fonts_folder()) if folder.is_dir()]


def index_fonts(
    sources: Sequence[Path], workers: int | None = None, progress: Progress = silent, trusted: Sequence[str] = ()
) -> FontIndex:
    """Find and validate fonts. Raises InputError if none can be used.

    Args:
        sources: Font files, or folders to search at any depth.
        workers: Processes that validate new fonts; by default one for each core.
        progress: Called as new fonts are validated.
        trusted: File names, family names or globs of fonts that lose only their blanks and missing-glyph boxes.
    """
    scans = [find_reachable_files(source.absolute(), SUFFIXES) for source in sources]
    paths = list(dict.fromkeys(path for found, _ in scans for path in found))
    unreachable = {path: reason for _, missing in scans for path, reason in missing.items()}
    places = ", ".join(map(str, sources))
    if not paths and not unreachable:
        raise InputError(f"No font files in {places}. Give a folder that holds {', '.join(SUFFIXES)} files.")
    # The shipped findings leave out the trusted faces, which are seldom needed.
    shipped = {path: faces for path in paths if (faces := shipped_faces(path)) and not _matches(trusted, path, faces)}
    infos = _validate([path for path in paths if path not in shipped], workers, progress)
    index, unique = FontIndex(rejected=unreachable, is_default=list(sources) == default_font_folders()), {}
    for path in paths:
        info = infos.get(path) or FontInfo(shipped[path])
        index.matched |= _matches(trusted, path, info.trusted_faces)
        usable = {face.index: face for face in info.faces}
        vouched = {face.index: face for face in info.trusted_faces if _matches(trusted, path, [face])}
        for face in (usable | vouched).values():
            if face.index in vouched or (face.name, face.digest, face.index) not in unique:
                unique[face.name, face.digest, face.index] = face, path
        if not usable and not vouched:
            index.rejected[path] = info.rejection + f". {TRUST_HINT}" * bool(info.trusted_faces)
    if not unique:
        require_matches(trusted, [index])
        reasons = "".join(f"\n  {path} {reason}." for path, reason in list(index.rejected.items())[:10])
        raise InputError(f"No usable font in {places}:{reasons}")
    index.faces = dict(unique[key] for key in sorted(unique))
    return index


def require_matches(trusted: Sequence[str], indexes: Iterable[FontIndex]) -> None:
    """Raise InputError if the name of a trusted font matches no font.

    Args:
        trusted: The names that were given to `index_fonts`.
        indexes: All the fonts of a run.
    """
    if unmatched := set(trusted).difference(*(index.matched for index in indexes)):
        raise InputError(
            f"trusted_fonts (--trust-font) names {', '.join(map(repr, sorted(unmatched)))}, which matches none of the "
            "fonts in use. Give a file name, a family name or a glob, and add the font itself to fonts (--fonts)."
        )


def _matches(trusted: Sequence[str], path: Path, faces: list[Face]) -> set[str]:
    """Those of the names that match the end of the path, the file's stem, or a face's family or full name."""
    if not trusted:
        return set()
    tails = ["/".join(path.parts[start:]) for start in range(1, len(path.parts))]
    names = [path.as_posix(), *tails[-1:], path.stem, *(name for face in faces for name in (face.family, face.name))]
    matched = set()
    for given in trusted:
        pattern = Path(given).as_posix().casefold()
        # A pattern without a slash is not tried on folders. Equality comes first, for names such as Inter[wght].ttf.
        candidates = [names[0], *tails, *names[2:]] if "/" in pattern else names[1:]
        if any(name == pattern or fnmatchcase(name, pattern) for name in map(str.casefold, candidates)):
            matched.add(given)
    return matched


def _validate(paths: list[Path], workers: int | None, progress: Progress) -> dict[Path, FontInfo]:
    records = {path: cache_folder("fonts") / f"{file_key(path, _validation_key())}.json.gz" for path in paths}
    infos = {path: info for path, record in records.items() if (info := load_info(record, path))}
    if new := [path for path in paths if path not in infos]:
        from synthtext_ml.text.fonts.inspection import inspect_font  # fontTools is slow to import

        for done, (path, info) in enumerate(zip(new, parallel_map(inspect_font, new, workers), strict=True), 1):
            infos[path] = info
            save_info(info, records[path])
            progress("Validating fonts", done, len(new))
    return infos


@cache
def _validation_key() -> str:
    """Changes with the code of this package and with the references, so that findings are never stale."""
    modules = sorted(f"text/fonts/{module.stem}" for module in Path(__file__).parent.glob("*.py"))
    return code_key(*modules) + file_sha256(bundled("fonts") / "references.npz")
