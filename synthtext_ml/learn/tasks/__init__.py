"""Each model as the trainer sees it: its batches, its loss and its validation."""
