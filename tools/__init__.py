"""Scripts that rebuild the bundled fonts and corpora from pinned packages. They are not part of the wheel."""
