"""Labels in the order in which they are seen, which CTC needs."""

from synthtext_ml.text.bidi import as_seen, is_right_to_left, visual_runs


def visual_order(text: str) -> str:
    """The characters from left to right, with each bracket as it looks."""
    return text if text.isascii() else as_seen(text, is_right_to_left(text))


def visual_positions(text: str) -> list[int]:
    """For each character of `visual_order(text)`, its position in `text`."""
    runs = visual_runs(text, is_right_to_left(text))
    return [position for start, end, backwards in runs for position in range(start, end)[:: -1 if backwards else 1]]
