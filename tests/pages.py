"""Reading the HTML pages that the product writes, with the standard library's parser."""

from base64 import b64decode
from html.parser import HTMLParser
from io import BytesIO
from xml.etree.ElementTree import TreeBuilder

import numpy as np
from PIL import Image


class Page(HTMLParser):
    """A page as an element tree. Every tag must be closed in order."""

    def __init__(self, path):
        super().__init__()
        self._tree = TreeBuilder()
        self.feed(path.read_text("utf-8"))
        self.root = self._tree.close()

    def handle_starttag(self, tag, attributes):
        self._tree.start(tag, dict(attributes))
        if tag in ("img", "meta"):
            self._tree.end(tag)

    def handle_endtag(self, tag):
        assert self._tree.end(tag).tag == tag

    def handle_data(self, data):
        self._tree.data(data)

    def under(self, heading, path):
        """The elements at that path, between the heading with that id and the next."""
        found, is_inside = [], False
        for element in self.root.find("body"):
            is_inside = element.get("id") == heading if element.tag == "h2" else is_inside
            found += element.findall(path) if is_inside else []
        return found

    def chart(self, title):
        """The cells of each row of the chart whose title starts so, under the row's heading."""
        (box,) = (box for box in self.root.iter("section") if text_of(box.find("h3")).startswith(title))
        return {text_of(row[0]): " ".join(map(text_of, row[1:])).strip() for row in box.iter("tr")}


def text_of(element):
    return " ".join("".join(element.itertext()).split())


def pixels_of(figure):
    return np.asarray(Image.open(BytesIO(b64decode(figure.find("img").get("src").partition(",")[2]))), int)
