"""The one trainer, which knows nothing of any one model."""
