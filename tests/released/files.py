"""What the releases wrote, as record.py recorded it."""

import json
from pathlib import Path

RELEASE = Path(__file__).with_name("0.1.0")
SECOND = Path(__file__).with_name("5f0f654")
SURFACE, SECOND_SURFACE = (
    json.loads((at / "surface.json").read_text()) for at in (RELEASE, SECOND)
)
