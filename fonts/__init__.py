"""The bundled fonts. This file makes the folder importable, so that it ships in the wheel."""
