"""The bundled backgrounds. This file makes the folder importable, so that it ships in the wheel."""
