"""Replace a bundled text model with that of a training run, in 8 bits.

python -m tools.bundle_model RUN
"""

import sys
from pathlib import Path

from synthtext_ml.nets.model import load_models

if __name__ == "__main__":
    for model in load_models(Path(sys.argv[1])):
        model.save(Path(__file__).parent.parent / "models", eight_bit=True)
