"""Blender's audio module, ``aud``, or None: some Linux distributions build Blender without it."""

from importlib import import_module
from importlib.util import find_spec
from typing import Any

aud: Any = import_module("aud") if find_spec("aud") else None
