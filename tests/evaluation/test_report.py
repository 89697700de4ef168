"""The page and the table of an evaluation's errors."""

import csv
import json
import re
from base64 import b64decode
from collections import Counter
from io import BytesIO

import cv2
import numpy as np
import pytest
from fontTools.ttLib import TTFont
from helpers import LATIN
from labeled import InMemory
from pages import Page, pixels_of, text_of
from PIL import Image
from scipy.stats import binomtest
from typer.testing import CliRunner

import synthtext_ml as st
from synthtext_ml.cli.main import app
from synthtext_ml.evaluation.report import examples
from synthtext_ml.evaluation.report.table import as_spreadsheet_text
from synthtext_ml.evaluation.report.tallies import Score

HOSTILE = '</bdi><script>alert("x")</script><img src=//a.b>&amp;'
READINGS = {
    "HOUSE": "house",
    "BOOK": "B0OK",
    "COOL": "C0OL",
    "007": "07",
    "=1+2": "=1+3",
    HOSTILE: "{{ 7 * 7 }}",
    "سعر 45!": "سعد 45!",
    "ابحرم": "مرحبا",
    "a\u202eb": "ac",
    "한국": "한극",
}


def box(left, top, right, bottom):
    return f"{left},{top},{right},{top},{right},{bottom},{left},{bottom}"


def crop_of(text, height=32):
    image = np.full((height, 3 * height, 3), 230, np.uint8)
    cv2.putText(image, "word", (4, height * 3 // 4), cv2.FONT_HERSHEY_SIMPLEX, height / 32, (20, 20, 20), 2)
    script = "Arab" if re.search("[ا-ي]", text) else "Kore" if re.search("[가-힣]", text) else "Latn"
    return st.Sample(0, image, [st.Word(text, np.zeros((4, 2), np.float32), script, "", "", ignore=text == "###")])


def results_file(folder, answers):
    lines = (f"word_{number}.jpg,{answer}\n" for number, answer in enumerate(answers, 1))
    (folder / "results.txt").write_text("".join(lines), "utf-8")
    return folder / "results.txt"


def rows_in(path):
    with path.open(encoding="utf-8-sig", newline="") as file:
        return list(csv.DictReader(file) if path.suffix == ".csv" else map(json.loads, file))


@pytest.fixture(scope="module")
def folder(tmp_path_factory):
    folder = tmp_path_factory.mktemp("report")
    crops = InMemory("words", [crop_of(text, 20 if text == "HOUSE" else 32) for text in [*READINGS, "###"]])
    results = results_file(folder, READINGS.values())
    st.evaluate("recognition", crops, results, report=folder / "page.html", table=folder / "rows.csv")
    st.evaluate("recognition", crops, results, table=folder / "rows.jsonl")
    return folder


def test_each_error_is_a_picture_with_its_labels_as_text_in_their_own_direction(folder):
    cards = Page(folder / "page.html").under("wrong", "figure")
    shown = {card.find(".//dd/bdi").text: card.findall(".//dd/bdi") for card in cards}
    wrong = {truth.replace("\u202e", "<U+202E>"): reading for truth, reading in READINGS.items() if truth != "HOUSE"}
    assert {truth: labels[1].text for truth, labels in shown.items()} == wrong
    assert {truth for truth, labels in shown.items() if labels[0].get("dir") == "rtl"} == {"سعر 45!", "ابحرم"}
    assert np.abs(pixels_of(cards[0]) - crop_of("").image).mean() < 5


def test_the_page_holds_all_that_it_needs_with_fonts_for_its_scripts(folder):
    elements = list(Page(folder / "page.html").root.iter())
    addresses = [element.get(name) for element in elements for name in ("src", "href") if element.get(name)]
    assert all(address.startswith(("data:", "#")) for address in addresses)
    assert not {"script", "link"} & {element.tag for element in elements}
    fonts = re.findall(r"url\(data:font/ttf;base64,(.*?)\)", (folder / "page.html").read_text("utf-8"))
    drawable = {chr(code) for font in fonts for code in TTFont(BytesIO(b64decode(font))).getBestCmap()}
    assert set("سعرد한국극") <= drawable and "가" not in drawable


def test_breakdowns_confusions_and_labels_in_visual_order(folder):
    page = Page(folder / "page.html")
    assert page.chart("Accuracy by script") == {"Latn": "14.3% of 7", "Arab": "0.0% of 2", "Kore": "0.0% of 1"}
    assert page.chart("Accuracy by size") == {"16 to 23": "100.0% of 1", "32 to 47": "0.0% of 9"}
    assert page.chart("Accuracy by length")["3 to 4"] == "0.0% of 5"
    assert page.chart("Accuracy by contrast") == {"180 and up": "10.0% of 10"}
    confusions = [text_of(item) for item in page.under("confusions", "div")]
    assert "O → 02 of 5" in confusions and "0 dropped1 of 2" in confusions and not any("H →" in c for c in confusions)
    # These results have no confidences, so none of them is sure.
    assert [card.find(".//dd/bdi").text for card in page.under("doubts", "figure")] == ["ابحرم"]


def test_the_tables_hold_every_scored_word_exactly_or_as_spreadsheet_text(folder):
    exact, safe = rows_in(folder / "rows.jsonl"), rows_in(folder / "rows.csv")
    assert {row["truth"]: row["reading"] for row in exact} == READINGS
    assert [row["outcome"] for row in safe] == ["right"] + ["wrong"] * 9
    assert [row["truth"] for row in safe[:5]] == ["HOUSE", "BOOK", "COOL", "'007", "'=1+2"]
    assert (exact[0]["size"], exact[0]["confidence"], safe[0]["size"]) == (20, None, "20")


@pytest.mark.parametrize(
    "text", ["=A1", "+49", "-5", "@a", " =1", "\t=1", "a;=1;", 'a; "@b', "a\n=1", "1e5", "3/4", "True", "MAR1", "'a;'b"]
)
def test_no_cell_is_evaluated_or_converted_and_the_escape_can_be_undone(text):
    cell = as_spreadsheet_text(text)
    assert cell != text and not re.search(r'(^|[;\t\n])[\s"]*[-=+@]', cell)
    assert re.sub(r"(^|[;\t\r\n])'", r"\1", cell) == text


def test_intervals_are_wilsons():
    for right, total in (0, 3), (7, 20), (50, 50):
        assert Score(right, total).interval == pytest.approx(
            binomtest(right, total).proportion_ci(method="wilson"), abs=1e-4
        )


def test_a_page_does_not_grow_with_the_data_and_draws_on_all_of_it(tmp_path, monkeypatch):
    monkeypatch.setattr(examples, "MAX_CROPS", 20)
    crops = InMemory("words", [crop_of("x" * 3000, 8)] * 150)
    st.evaluate("recognition", crops, results_file(tmp_path, "y" * 150), report=tmp_path / "page.html")
    cards = Page(tmp_path / "page.html").under("wrong", "figure")
    numbers = [int(re.search(r"word_(\d+)", text_of(card))[1]) for card in cards]
    assert len(numbers) == 20 and min(numbers) < 50 < 100 < max(numbers)
    assert (tmp_path / "page.html").stat().st_size < 60_000


def test_a_model_finds_swapped_labels_and_generated_data_is_broken_down_by_font_and_effect(tmp_path):
    words = ["HOUSE", "MARKET", "STREET", "GARDEN", "CENTER", "PARKING"]
    recipe = st.Recipe(preset="clean", fonts=LATIN, text_source=words, camera={"noise": 0.5})
    crops = InMemory("words", [st.Words(recipe, workers=1).render(word, index) for index, word in enumerate(words)])
    crops[2].words[0].text = "AVENUE"
    st.evaluate("recognition", crops, st.Reader(), report=tmp_path / "page.html")
    page = Page(tmp_path / "page.html")
    (doubt,) = page.under("doubts", "figure")
    assert re.search(r"truthAVENUE readingSTREET confidence (0\.9|1\.0)\d\d · word_3", text_of(doubt))
    assert list(page.chart("Accuracy by font").values()) == ["83.3% of 6"]
    noisy = sum("camera.noise" in crop.effects for crop in crops)
    assert 0 < noisy < 6 and page.chart("Accuracy by effect")["camera.noise"].endswith(f"of {noisy}")


def test_scripts_are_confused_and_a_label_that_its_letters_contradict_is_doubted(tmp_path):
    crops = InMemory("words", list(map(crop_of, ["ONE", "TWO", "سعر", "###"])))
    crops[1].words[0].script = "Arab"
    results = results_file(tmp_path, ["Latin"] * 4)
    figures = st.evaluate("script-id", crops, results, report=tmp_path / "page.html")
    page = Page(tmp_path / "page.html")
    assert figures["words"] == 4 and page.chart("Accuracy by script") == {"Arab": "0.0% of 2", "Latn": "100.0% of 2"}
    assert [text_of(item) for item in page.under("confusions", "div")] == ["Arab → Latn2 of 2"]
    assert [card.find(".//dd/bdi").text for card in page.under("doubts", "figure")] == ["TWO"]


@pytest.fixture
def scenes(tmp_path):
    """Of four words, one is found, one misread, one missed and one don't-care. A fifth has no area."""
    (tmp_path / "scenes").mkdir()
    image = np.full((300, 400, 3), 128, np.uint8)
    image[200:212, 20:80] = 0
    Image.fromarray(image).save(tmp_path / "scenes/img_1.png")
    truth = [f"{box(20, 20, 120, 60)},Latin,ONE", f"{box(20, 100, 120, 140)},Latin,TWO"]
    truth += [f"{box(20, 200, 80, 212)},Arabic,سعر", f"{box(200, 20, 300, 60)},None,###", f"{box(9, 9, 9, 9)},Latin,I"]
    (tmp_path / "scenes/gt_img_1.txt").write_text("\n".join(truth), "utf-8")
    return tmp_path / "scenes"


@pytest.mark.filterwarnings("error")
@pytest.mark.parametrize(
    ("subject", "right", "wrong"),
    [("detection", "", ""), ("joint", ",Latin", ",Korean"), ("end-to-end", ",one", ",TOO")],
)
def test_scenes_show_missed_words_false_boxes_and_recall(subject, right, wrong, scenes, tmp_path):
    found = [f"{box(22, 20, 120, 60)},0.8{right}", f"{box(20, 100, 120, 140)},0.99{wrong}"]
    found += [f"{place},0.99{right}" for place in (box(200, 20, 300, 60), box(200, 200, 300, 240))]
    found += [f"{box(20, 100, 40, 140)},0.99{right}", f"{box(900, 900, 950, 920)},0.5{right}"]
    (tmp_path / "res_img_1.txt").write_text("\n".join(found), "utf-8")
    arguments = ["evaluate", subject, scenes, "--predictions", tmp_path / "res_img_1.txt", "--json"]
    arguments += ["--report", tmp_path / "page.html", "--table", tmp_path / "rows.jsonl"]
    figures = json.loads(CliRunner().invoke(app, list(map(str, arguments)), catch_exceptions=False).stdout)
    page, rows = Page(tmp_path / "page.html"), rows_in(tmp_path / "rows.jsonl")
    outcomes = Counter(row["outcome"] for row in rows)
    assert outcomes == Counter(right=figures["correct"], wrong=bool(wrong), missed=2, false=3)
    pictures = [len(page.under(name, "figure")) for name in ("wrong", "missed", "false", "scenes")]
    assert pictures == [bool(wrong), 2, 3, 1]
    assert page.chart("Recall by script")["Arab"] == page.chart("Recall by size")["12 to 15"] == "0.0% of 1"
    doubted = [row["quad"][:2] for row in rows if row["doubt"]]
    assert doubted == [[20, 100]] * (subject == "end-to-end") + [[200, 200]]
    close_up = pixels_of(page.under("missed", "figure")[0])
    assert close_up[len(close_up) // 2, close_up.shape[1] // 2].max() < 20, "the word is in the middle"
    assert (close_up[..., 0] - close_up[..., 1] > 150).sum() > 300, "it is outlined in red"


@pytest.mark.parametrize(
    ("option", "name", "cause"),
    [
        ("report", "mine.html", "exists already"),
        ("table", "link.csv", "exists already"),
        ("report", "page.pdf", r"\.html"),
        ("table", "rows.xlsx", r"\.csv or \.jsonl"),
        ("report", "absent/page.html", "folder that exists"),
        ("table", "rows.csv", "No word in the data"),
    ],
)
def test_no_file_is_overwritten_or_left_by_a_failure(option, name, cause, tmp_path):
    (tmp_path / "mine.html").write_text("precious")
    (tmp_path / "link.csv").symlink_to("elsewhere.csv")
    results = results_file(tmp_path, ["a"])
    with pytest.raises(st.InputError, match=cause):
        st.evaluate("recognition", InMemory("words", [crop_of("###")]), results, **{option: tmp_path / name})
    assert {path.name for path in tmp_path.iterdir()} == {"mine.html", "link.csv", "results.txt"}
    assert (tmp_path / "mine.html").read_text() == "precious"


def test_a_file_that_appears_during_the_run_is_kept(tmp_path):
    crops, page = InMemory("words", [crop_of("a")]), tmp_path / "page.html"
    with pytest.raises(st.InputError, match="meanwhile"):
        st.evaluate(
            "recognition", crops, results_file(tmp_path, "b"), report=page, progress=lambda *_: page.write_text("mine")
        )
    assert page.read_text() == "mine"
