"""Rebuild fonts/references.npz and its list of sources: python -m tools.build_references [SCRIPT...]

Given some ISO 15924 codes, it measures only those and keeps the projection, to which validation's thresholds are tuned.
It needs pip, npm and, for the fonts that Debian packages, Debian 12's apt-get and dpkg-deb.
"""

import sys
import warnings
from collections import Counter, defaultdict
from collections.abc import Iterator, Set
from dataclasses import dataclass
from pathlib import Path

import numpy as np
import regex
import scipy.linalg
import uharfbuzz as hb
from scipy.cluster.hierarchy import fcluster, linkage

from synthtext_ml.text.fonts.collection import read_table
from synthtext_ml.text.fonts.descriptors import Shapes, unit_rows
from synthtext_ml.text.fonts.drawing import JOINER, draw_text
from synthtext_ml.text.fonts.face import Font
from synthtext_ml.text.fonts.files import faces_in, unpack
from synthtext_ml.text.fonts.placement import MEASURES, has_marks, measure_placement
from synthtext_ml.text.fonts.references import REFERENCES, VERSION, Reference
from synthtext_ml.text.fonts.shares import EUROPEAN, SPECIAL_STYLES
from synthtext_ml.text.unicode.scripts import COMMON, script_of
from tools.packages import ROOT, package_files, source_of, write_table
from tools.reference_probes import choose_probes, cluster_counts

DEBIAN_FONTS = ["noto-core", "lohit-gujr", "lohit-orya", "sil-abyssinica", "sil-padauk", "smc-gayathri", "smc-rachana"]
"""Noto for every script, and families that have other accepted forms, such as traditional Malayalam."""
GOOGLE_FONTS = ["abhaya-libre", "google-sans"]
NOT_TEXT = regex.compile("Music|Math|Symbols|Numbers|Numerals|SignWriting|Supplement|Display|Tifinagh[A-Z]|Thin|Book")
STYLES = {
    "allura": "latin",
    "aref-ruqaa": "arabic",
    "bad-script": "latin|cyrillic",
    "freehand": "khmer",
    "great-vibes": "latin|cyrillic",
    "indie-flower": "latin",
    "itim": "latin|thai",
    "marck-script": "latin|cyrillic",
    "medievalsharp": "latin",
    "pinyon-script": "latin",
    "press-start-2p": "latin|cyrillic|greek",
    "reem-kufi": "arabic",
    "sacramento": "latin",
    "unifrakturmaguntia": "latin",
}
"""Fontsource's files for the cursive, blackletter, pixel and calligraphic styles that the other fonts lack."""
ONE_CASE = ("Bebas Neue", "Cinzel", "Permanent Marker", "ZCOOL KuaiLe", "Black Han Sans")
"""Bundled families whose Latin small letters are, wholly or partly, capitals."""
UNTRUSTED_FOLDERS = ("latin-", "luckiest-guy", "syncopate")
"""Many display families have one case only, or a few wrong letters."""
LEFT_FOR_TESTS = ("Cinzel Decorative", "Noto Sans Myanmar", "UnifrakturCook")
SOURCE_LIST = ROOT / "fonts/references.tsv"
MIN_LETTERS = 12
DIMENSIONS = 64
SHRINKAGE = 0.3
MAX_PROTOTYPES = defaultdict(lambda: 4, Latn=5, Cyrl=6, Grek=6, Arab=6, Hani=1, Hang=2)
MAX_ASCII_PROTOTYPES = 24
SAME_STYLE = 0.12
"""Drawings of a probe within this cosine distance share a prototype."""
LEVELS = 30


@dataclass(frozen=True)
class Source:
    family: str
    scripts: set[str]
    font: Font
    origin: str
    license: str = "OFL-1.1"


@dataclass(frozen=True)
class Measured:
    """What the trusted fonts make of one script's probes."""

    probes: list[str]
    proportions: np.ndarray
    placement: np.ndarray
    features: list[np.ndarray]


def open_fonts(data: bytes) -> Iterator[Font]:
    """The font, or a regular and a bold instance of a variable one."""
    (face,) = faces_in(unpack(data))
    for weight in (400, 800) if face.has_var_data else (400,):
        font = hb.Font(face)
        font.set_variations({"wght": weight})
        yield Font(font)


def scripts_in(font: Font) -> set[str]:
    letters = Counter(script_of(c) for c in map(chr, font.hb.face.unicodes) if c.isalpha())
    return {script for script, count in letters.items() if count >= MIN_LETTERS} - {COMMON}


def debian_files(package: str) -> list[bytes]:
    files = package_files(package, r"[^/]+\.[ot]tf")
    return [content for path, content in sorted(files.items()) if not NOT_TEXT.search(Path(path).name)]


def is_trusted_in_latin(row: dict[str, str]) -> bool:
    return row["family"] not in ONE_CASE and not row["files"].startswith(UNTRUSTED_FOLDERS)


def trusted_fonts() -> Iterator[Source]:
    for root in (ROOT / "fonts", ROOT / "tests/fonts"):
        for row in (row for row in read_table(root / "SOURCES.tsv") if row["family"] not in LEFT_FOR_TESTS):
            if row["style"] in SPECIAL_STYLES:
                continue
            for font in (font for name in row["files"].split() for font in open_fonts((root / name).read_bytes())):
                scripts = scripts_in(font) - (set() if is_trusted_in_latin(row) else set(EUROPEAN))
                yield Source(row["family"], scripts, font, row["source"], row["license"])
    patterns = {f"@fontsource/{name}": rf"{name}-({subsets})-400-normal\.woff" for name, subsets in STYLES.items()}
    patterns |= {f"@expo-google-fonts/{name}": r"\w+_400Regular\.ttf" for name in GOOGLE_FONTS}
    files = {package: list(package_files(package, pattern).values()) for package, pattern in patterns.items()}
    files |= {f"fonts-{name}": debian_files(f"fonts-{name}") for name in DEBIAN_FONTS}
    for package, contents in files.items():
        for font in (font for data in contents for font in open_fonts(data)):
            yield Source(font.hb.face.get_name(1, "en"), scripts_in(font), font, source_of(package))


def measure(script: str, fonts: list[Font], counts: Counter[str]) -> Measured:
    mapped = [set(map(chr, font.hb.face.unicodes)) | {JOINER} for font in fonts]
    probes = choose_probes(script, set().union(*mapped), counts)
    drawn = []
    for font, characters in zip(fonts, mapped, strict=True):
        drawings = {probe: draw_text(font, probe) for probe in probes if characters.issuperset(probe)}
        whole = {p: d for p, d in drawings.items() if d and all(g[1] not in (0, font.dotted_circle) for g in d.glyphs)}
        if len(whole) >= MIN_LETTERS:
            drawn.append((font, list(whole), Shapes(list(whole.values()))))
    proportions, placements, features = defaultdict(list), defaultdict(list), defaultdict(list)
    for font, texts, shapes in drawn:
        for text, row in zip(texts, shapes.proportions, strict=True):
            proportions[text].append(row)
            if has_marks(text):
                placements[text].append(measure_placement(font, text))
    usual = {probe: np.median(proportions[probe], axis=0) for probe in probes if probe in proportions}
    for _, texts, shapes in drawn:
        for text, row in zip(texts, shapes.describe(np.array([usual[text] for text in texts])), strict=True):
            features[text].append(row)
    with warnings.catch_warnings(action="ignore"):  # A measure that no font gives stays NaN.
        ranges = [placement_range(probe, np.array(placements[probe])) for probe in usual if has_marks(probe)]
    return Measured(
        list(usual),
        np.array(list(usual.values()), np.float16),
        np.array(ranges, np.float16).reshape(-1, 2, len(MEASURES)),
        [np.array(features[probe]) for probe in usual],
    )


def placement_range(cluster: str, measures: np.ndarray) -> np.ndarray:
    """The least and greatest of each measure."""
    extremes = np.array([np.nanmin(measures, 0), np.nanmax(measures, 0)])
    # Even a trusted font may pile two marks up. Only the parts of a conjunct overlap by design.
    if not any(map(str.isalpha, cluster[1:])):
        extremes[1, MEASURES.index("overlap")] = np.nanmedian(measures[:, MEASURES.index("overlap")])
    return extremes


def fit_projection(measured: list[Measured]) -> tuple[np.ndarray, np.ndarray]:
    """Linear discriminant analysis, with each probe as a class. A class counts by the root of its size."""
    classes = [rows.astype(float) for script in measured for rows in script.features if len(rows) >= 4]
    weights = np.sqrt([len(rows) for rows in classes])
    centers = np.array([rows.mean(0) for rows in classes])
    deviations = np.vstack([(rows - rows.mean(0)) / len(rows) ** 0.25 for rows in classes])
    within = deviations.T @ deviations / weights.sum()
    within += SHRINKAGE * np.trace(within) / len(within) * np.eye(len(within))
    _, directions = scipy.linalg.eigh(np.cov(centers.T, aweights=weights), within)
    mean = np.average(centers, axis=0, weights=weights)
    return mean.astype(np.float32), directions[:, ::-1][:, :DIMENSIONS].astype(np.float32)


def prototypes_of(embedded: np.ndarray, limit: int) -> np.ndarray:
    """The centers of the styles among a probe's drawings, as small integers."""
    styles = np.ones(len(embedded))
    if len(embedded) > 1:
        tree = linkage(embedded, "complete", "cosine")
        styles = min(fcluster(tree, SAME_STYLE, "distance"), fcluster(tree, limit, "maxclust"), key=max)
    centers = unit_rows(np.array([embedded[styles == style].mean(0) for style in np.unique(styles)]))
    return np.rint(LEVELS * centers).astype(np.int8)


def main(only: Set[str]) -> None:
    sources, counts = list(trusted_fonts()), cluster_counts()
    measured = {}
    for script in sorted(only or set().union(*(source.scripts for source in sources))):
        print(script, end=" ", file=sys.stderr, flush=True)
        found = measure(script, [source.font for source in sources if script in source.scripts], counts[script])
        if len(found.probes) >= MIN_LETTERS:
            measured[script] = found
    if only:
        arrays = dict(np.load(REFERENCES))
        mean, projection = arrays["mean"], arrays["projection"]
        arrays["scripts"] = sorted({*arrays["scripts"].tolist(), *measured})
    else:
        mean, projection = fit_projection(list(measured.values()))
        arrays = {"version": VERSION, "scripts": list(measured), "mean": mean, "projection": projection}
    for script, found in measured.items():
        limits = [MAX_ASCII_PROTOTYPES if probe.isascii() else MAX_PROTOTYPES[script] for probe in found.probes]
        styles = list(map(prototypes_of, (unit_rows((rows - mean) @ projection) for rows in found.features), limits))
        sizes = np.array(list(map(len, styles)), np.int16)
        reference = Reference(np.array(found.probes), found.proportions, found.placement, np.vstack(styles), sizes)
        arrays |= {f"{script}.{name}": array for name, array in vars(reference).items()}
    np.savez_compressed(REFERENCES, **arrays)
    list_sources(sources, measured.keys(), read_table(SOURCE_LIST) if only else [])


def list_sources(sources: list[Source], scripts: Set[str], earlier: list[dict[str, str]]) -> None:
    used, notices = defaultdict(set), {row["family"]: row["copyright"] for row in earlier}
    for row in earlier:
        used[row["family"], row["source"], row["license"]] = set(row["scripts"].split()) - scripts
    for source in sources:
        used[source.family, source.origin, source.license] |= source.scripts & scripts
        notices[source.family] = " ".join((source.font.hb.face.get_name(0, "en") or "").split())
    rows = [(name, " ".join(sorted(own)), *rest, notices[name]) for (name, *rest), own in sorted(used.items()) if own]
    write_table(SOURCE_LIST, ["family", "scripts", "source", "license", "copyright"], rows)


if __name__ == "__main__":
    main(set(sys.argv[1:]))
