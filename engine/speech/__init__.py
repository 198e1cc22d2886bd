"""Spoken lines: how long they take, and how they move a mouth."""

import os

# Piper's ONNX Runtime otherwise reports to its maker from the moment that it is imported, whatever
# Allow Online Access says, and leaves an identifier in the temporary and the cache folder.
os.environ.setdefault("ORT_DISABLE_TELEMETRY", "1")
