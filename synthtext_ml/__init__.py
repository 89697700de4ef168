"""Synthetic multi-language scene text.

>>> import synthtext_ml as st
>>> data = st.generate(st.Scenes(st.Recipe(languages=["ar", "bn"])), "out", count=200)
>>> st.export(data, "out-mlt", format="icdar-mlt")
"""
