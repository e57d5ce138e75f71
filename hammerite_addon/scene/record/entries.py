"""The data-block in which a scene keeps its graph, its brushes' keys and the tracks of its named openings.

It is a hidden text with custom properties. So it is saved, autosaved and undone with the file, even while the extension
is off; it outlives the generated collection; and Blender never copies it to evaluate the scene. It points at its scene,
not the scene at it, so a copy of the scene starts afresh.
"""

import json
from typing import Any

import bpy
from bpy.types import Scene, Text

from ...core.arrays.packing import Packed, unpack
from ...core.arrays.table import join
from ...core.problems.errors import HammeriteError

FORMAT_VERSION = 2
_OWNER = "hammerite_scene"
_VERSION = "hammerite_format"


def record_of(scene: Scene) -> Text | None:
    return next((text for text in bpy.data.texts if text.get(_OWNER) == scene), None)


def has_graph(scene: Scene) -> bool:
    return record_of(scene) is not None


def new_record(scene: Scene) -> Text:
    record = bpy.data.texts.new(".Hammerite")
    record.write("Hammerite keeps a scene's graph and room ids in this text's properties.\n")
    record.use_fake_user = True
    record[_OWNER] = scene
    mark_as_current(record)
    return record


def mark_as_current(record: Text) -> None:
    record[_VERSION] = FORMAT_VERSION


def is_readable(record: Text) -> bool:
    return record.get(_VERSION) in range(1, FORMAT_VERSION + 1)


def check_version(scene: Scene) -> None:
    record = record_of(scene)
    if record is not None and not is_readable(record):
        raise HammeriteError(
            f'Scene "{scene.name}" was saved by a newer Hammerite. Update the extension to work on it.'
        )


def read_entry(scene: Scene, name: str, default: Any = None) -> Any:
    record = record_of(scene)
    return json.loads(record[name]) if record is not None and is_readable(record) and name in record else default


def read_table(record: Text, entry: str, kind: type[Packed]) -> Packed:
    """One that is stored in chunks."""
    return join([unpack(kind, data) for _, data in sorted(record[entry].items())])


def write_entry(record: Text, name: str, value: Any) -> None:
    write_bytes(record, {name: json.dumps(value).encode()})


def write_bytes(properties: Any, entries: dict[str, bytes]) -> None:
    for name, data in entries.items():
        # Over an existing property, Blender would copy only as far as the first zero byte.
        properties.pop(name, None)
        properties[name] = data


def remove_ownerless_records() -> None:
    """Those of scenes that have been deleted."""
    for text in [text for text in bpy.data.texts if _VERSION in text and text.get(_OWNER) is None]:
        bpy.data.texts.remove(text)
