"""Images from files."""

from pathlib import Path

import bpy
from bpy.types import Image


def load_image(path: str) -> Image | None:
    """None if the file is missing or cannot be opened."""
    try:
        return bpy.data.images.load(path, check_existing=True) if Path(path).is_file() else None
    except (OSError, RuntimeError):
        return None
