"""The bundled fonts and corpora, and the table of the installable collection."""

import io
import unicodedata
from functools import cache
from pathlib import Path

import pytest
import regex
import uharfbuzz as hb
from fontTools.ttLib import TTFont
from helpers import bundled_lines

from synthtext_ml.core.paths import bundled
from synthtext_ml.text.corpus.bundle import bundled_path, catalog, read_bundled
from synthtext_ml.text.fonts.collection import read_collection, read_table, slug
from synthtext_ml.text.fonts.shares import SPECIAL_STYLES, STYLE_SHARES

FONTS, CORPORA = bundled("fonts"), bundled("corpora")
FONT_SOURCES = read_table(FONTS / "SOURCES.tsv")
FEWEST_FAMILIES = {
    **{"Latn": 170, "Cyrl": 25, "Arab": 15, "Deva": 10, "Beng": 8, "Cher": 1, "Thaa": 1},
    **dict.fromkeys(["Hans", "Jpan", "Kore", "Grek", "Hebr", "Thai", "Gujr", "Taml", "Telu", "Mlym"], 4),
    **dict.fromkeys(["Armn", "Geor", "Ethi", "Guru", "Orya", "Knda", "Sinh", "Laoo", "Khmr", "Mymr"], 2),
    **dict.fromkeys(["Tibt", "Cans", "Hant"], 2),
}
LICENSE_WORDS = {
    "OFL-1.1": "SIL OPEN FONT LICENSE",
    "Apache-2.0": "APACHE LICENSE",
    "MIT": "PERMISSION IS HEREBY GRANTED, FREE OF CHARGE",
    "permissive": "YOU MAY FREELY USE, MODIFY AND/OR DISTRIBUTE",
    "public domain": "PUBLIC DOMAIN",
}
KINDS = ["words", "phrases", "text", "addresses"]
# Tag: the script of its fonts, and the letters of its text.
LANGUAGES = {
    "ar": ("Arab", r"\p{Block=Arabic}"),
    "bn": ("Beng", r"\p{Bengali}"),
    "hi": ("Deva", r"\p{Devanagari}"),
    "zh": ("Hans", r"\p{Han}"),
    "ja": ("Jpan", r"\p{Han}\p{Hiragana}\p{Katakana}ー"),
    "ko": ("Kore", r"\p{Hangul}"),
    **dict.fromkeys(["en", "fr", "de", "it"], ("Latn", r"\p{Latin}")),
}


lines = cache(bundled_lines)


@cache
def words(tag):
    return dict(zip(lines(tag, "words"), read_bundled(bundled_path(tag), "words")[1], strict=True))


@cache
def fonts_for(script):
    rows = (row for row in FONT_SOURCES if script in row["scripts"].split() and row["style"] not in SPECIAL_STYLES)
    return {name: TTFont(FONTS / name) for row in rows for name in row["files"].split()}


def harfbuzz_font(font):
    """Rebuilt from the raw tables, which only works if WOFF2 has not transformed them."""
    assert not any(entry.transformed for entry in font.reader.tables.values())
    plain = TTFont(recalcBBoxes=False, recalcTimestamp=False)
    plain.reader = font.reader
    plain.save(stream := io.BytesIO())
    return hb.Font(hb.Face(stream.getvalue()))


@pytest.mark.parametrize(("script", "fewest"), FEWEST_FAMILIES.items())
def test_each_script_has_enough_families_and_a_bold_face(script, fewest):
    assert len({row["family"] for row in FONT_SOURCES if script in row["scripts"].split()}) >= fewest
    assert any(font["OS/2"].usWeightClass >= 700 for font in fonts_for(script).values())


@pytest.mark.parametrize("root", [FONTS, Path(__file__).parent / "fonts"], ids=["bundled", "tests"])
def test_every_font_has_its_source_and_license(root):
    rows = read_table(root / "SOURCES.tsv")
    on_disk = {path.relative_to(root).as_posix() for path in root.glob("*/*") if path.suffix not in (".txt", ".pyc")}
    assert {name for row in rows for name in row["files"].split()} == on_disk
    for row in rows:
        license = (root / row["files"].partition("/")[0] / "LICENSE.txt").read_text(encoding="utf-8")
        assert LICENSE_WORDS[row["license"]] in license.upper()
        assert regex.fullmatch(r"(pip|npm|apt) \S+ \d\S*", row["source"])
        if regex.search(rf"Reserved\s+Font\s+Names?[^\w.]+{row['family'].split()[0]}", license):
            assert row["changes"].startswith("font data unchanged")


@pytest.mark.parametrize("script", ["Latn", "Arab", "Deva", "Beng", "Hans", "Jpan", "Kore"])
def test_fonts_have_ascii_and_no_blank_glyphs(script):
    for name, font in fonts_for(script).items():
        drawn = harfbuzz_font(font)
        inked = [code for code in drawn.face.unicodes if unicodedata.category(chr(code))[0] in "LNPS"]
        assert {*map(ord, "09AZaz.,-:/()%&")} <= set(inked), name
        assert [chr(code) for code in inked if not drawn.get_glyph_extents(drawn.get_nominal_glyph(code)).width] == []


@pytest.mark.parametrize(("script", "bit"), [("Jpan", 17), ("Hans", 18), ("Kore", 19), ("Hant", 20)])
def test_east_asian_fonts_declare_one_region(script, bit):
    for font in fonts_for(script).values():
        assert font["OS/2"].getCodePageRanges() & set(range(17, 22)) == {bit}
        assert font["meta"].data["dlng"] == script


@pytest.mark.parametrize(("folder", "mebibytes"), [(FONTS, 20.9), (CORPORA, 3.2)], ids=["fonts", "corpora"])
def test_the_bundles_keep_to_their_size(folder, mebibytes):
    assert sum(path.stat().st_size for path in folder.rglob("*") if path.is_file()) <= mebibytes * 2**20


def test_every_corpus_has_its_source_and_license():
    rows = read_table(CORPORA / "SOURCES.tsv")
    packaged = [row for row in rows if row["source"].startswith(("pip ", "npm ", "apt "))]
    assert {CORPORA / row["license file"] for row in packaged} == set((CORPORA / "licenses").iterdir())
    assert set((CORPORA / "languages").glob("*.bz2")) == set(map(bundled_path, catalog()))
    credit = (CORPORA / "languages/CREDITS.md").read_text(encoding="utf-8")
    assert all(name in credit for name in ["Robyn Speer", "SUBTLEX", "OpenSubtitles", "CC BY-SA 4.0"])
    (adapted,) = (row["languages"].split() for row in rows if "wordfreq" in row["source"])
    assert set(LANGUAGES) <= set(adapted) <= set(credit.split())


@pytest.mark.parametrize("tag", LANGUAGES)
def test_corpora_are_clean_text_that_a_bundled_font_covers(tag):
    script, letters = LANGUAGES[tag]
    assert 10_000 <= len(words(tag)) == len(lines(tag, "words")) <= 30_000
    assert min(words(tag).values()) > 0
    is_word = regex.compile(rf"(?=\p{{L}})(?!.*\d)[{letters}]+(['-][{letters}]+)*").fullmatch
    assert [word for word in words(tag) if not is_word(word)] == []
    assert len(lines(tag, "phrases")) > 2000 and len(lines(tag, "text")) > 50 and len(lines(tag, "addresses")) > 350
    assert all(address.count("{number}") == address.count("{") == 1 for address in lines(tag, "addresses"))

    text = " ".join([*words(tag), *(line for kind in KINDS[1:] for line in lines(tag, kind))]).replace("{number}", "1")
    assert unicodedata.is_normalized("NFC", text)
    assert not regex.search(r"\p{C}|\p{Extended_Pictographic}|  | \p{M}", text)
    assert not regex.search(rf"(?V1)[\p{{L}}--[{letters}]]", text)
    assert any(set(map(ord, text)) <= font.getBestCmap().keys() for font in fonts_for(script).values())


@pytest.mark.parametrize(
    ("tag", "whole", "broken"),
    [
        ("de", "Straße Haus groß Bäckerei und", "strasse Strasse straße haus gross Und"),
        ("en", "London bakery don't", "london 00 th ll"),
        ("fr", "école Paris cœur aujourd'hui", "l qu jusqu ecole"),
        ("it", "città perché Roma", "l dell perchè"),
        ("ar", "إلى مدرسة صيدلية", "الى مدرسه"),
        ("ja", "行く 東京 ラーメン", "っ 行っ まし"),
        ("ko", "감사합니다 학교 먹다", "습니다 으로 는"),
    ],
)
def test_words_are_whole_and_properly_spelled(tag, whole, broken):
    assert set(whole.split()) <= words(tag).keys()
    assert words(tag).keys().isdisjoint(broken.split())


@pytest.mark.parametrize(
    ("tag", "obscene"),
    [
        ("en", r"fuck|shit|nigg|bitch|\b(cunt|ass|dick|fag|whore|rape)s?\b"),
        ("fr", r"merde|putain|salope|encul|\b(pute|bite|nègre)s?\b"),
        ("de", r"scheiß|fick|\barsch|fotze|neger|hure"),
        ("it", r"cazz|merda|stronz|puttan|\bfroci"),
        ("ar", r"شرموط|قحبة|طيز|سكس|\b(ال)?(كس|زب)\b"),
        ("hi", r"चोद|चूतिय|रंडी|भोसड|\bगांड\b"),
        ("bn", r"চুদ|খানকি|বেশ্যা|\bমাগি"),
        ("zh", r"他妈|傻逼|婊|操你|鸡巴|支那"),
        ("ja", r"セックス|ちんこ|まんこ|レイプ|キチガイ|死ね"),
        ("ko", r"씨발|시발|병신|좆|개새끼|섹스"),
    ],
)
def test_corpora_hold_no_listed_obscenity(tag, obscene):
    assert regex.findall(obscene, "\n".join(line for kind in KINDS for line in lines(tag, kind)).lower()) == []


def test_chinese_and_japanese_words_reach_a_large_alphabet():
    assert len(set("".join([*words("zh"), *words("ja")]))) >= 7800


def test_the_collection_is_pinned_and_starts_with_other_scripts_than_latin():
    families = read_collection()
    assert len({slug(family.name) for family in families}) == len(families) >= 800
    for family in families:
        assert family.package.client in ("pip", "npm", "apt")
        assert family.style in STYLE_SHARES
        assert regex.fullmatch(r"\d[\w.:+~-]*", family.package.version)
        assert regex.fullmatch("[0-9a-f]{64}", family.package.sha256)
    latin_only = [family.scripts == ("Latn",) for family in families]
    assert latin_only == sorted(latin_only)
    scripts = {script for family in families for script in family.scripts}
    assert scripts >= {"Arab", "Beng", "Deva", "Hans", "Jpan", "Kore", "Thai", "Hebr", "Taml", "Cyrl", "Ethi"}
