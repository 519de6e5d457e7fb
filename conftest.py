"""Gives this checkout's tests the pytest plugin, with the program that `make build` leaves."""

import os
from pathlib import Path

os.environ.setdefault("WIREPROOF", str(Path(__file__).parent / "build" / "wireproof"))

pytest_plugins = ["wireproof.plugin"]
