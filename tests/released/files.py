"""What release 0.1.0 wrote, as record.py recorded it."""

import json
from pathlib import Path

RELEASE = Path(__file__).with_name("0.1.0")
SURFACE = json.loads((RELEASE / "surface.json").read_text())
