"""The Jinja templates of the HTML pages."""
