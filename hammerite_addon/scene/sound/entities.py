"""Reading doors, weather, sounds and the acoustics of materials from the scene."""

from collections.abc import Iterable
from contextlib import ExitStack
from dataclasses import replace
from functools import cache, partial
from typing import Any

import bpy
from bpy.types import Context, Material, Scene

from ...core.level.doors import door_diagnostics
from ...core.level.entities import Door, Entities, Sound, Surface, Weather
from ...core.level.graph import Graph
from ...core.problems.diagnostics import Diagnostic, Point
from ...core.sound.diagnostics import sound_diagnostics
from ...core.sound.presets import CUSTOM, GENERIC, PRESETS
from ..doors.leaves import leaf_size
from ..meshes import read_positions
from ..rebuild import annotators
from ..sync.reader import Placed, placed_entities
from ..units import metres_per_unit
from .files import is_missing, name_in_folder

_PRESETS = {preset.key: preset for preset in PRESETS}


def with_entities(context: Context, graph: Graph) -> Graph:
    """The graph with the scene's entities as they are now, and their warnings added to its diagnostics."""
    placed = placed_entities(context)
    graph = replace(graph, entities=entities_of(context.scene, placed))
    warnings = (*door_diagnostics(graph), *sound_diagnostics(graph), *_file_diagnostics(context.scene, placed))
    return replace(graph, diagnostics=(*graph.diagnostics, *warnings))


def scene_entities(context: Context) -> Entities:
    """As they are now, with or without a graph."""
    return entities_of(context.scene, placed_entities(context))


def entities_of(scene: Scene, placed: Iterable[Placed]) -> Entities:
    doors, weather, sounds = [], [], []
    file_name = cache(partial(name_in_folder, scene))

    def playing(own: Any) -> dict[str, Any]:
        return {
            "sound_file": file_name(own.sound_file),
            "volume": _typed(own.volume),
            "autoplay": own.autoplay,
            "loop": own.loop,
        }

    for one in placed:
        settings = one.object.hammerite
        if settings.kind == "DOOR":
            door = settings.door
            openness, loss_db = _typed(door.openness), _typed(door.loss_db)
            doors.append(Door(one.name, door.portal, _position(one), openness, loss_db, _door_size(scene, one)))
        elif settings.kind == "WEATHER":
            weather.append(
                Weather(one.name, direction=_triple(settings.weather.direction), **playing(settings.weather))
            )
        elif settings.kind == "SOUND":
            sounds.append(Sound(one.name, _position(one), **playing(settings.sound)))
    return Entities(tuple(doors), tuple(weather), tuple(sounds), _surfaces())


def surface_of(material: Material) -> Surface:
    if not material.is_property_set("hammerite"):
        return Surface(material.name, GENERIC.key, GENERIC.absorption)
    settings = material.hammerite
    preset = settings.preset or GENERIC.key  # a later release's preset reads as empty
    figures = settings if preset == CUSTOM else _PRESETS[preset]
    transmission = _triple(figures.transmission if settings.passes_sound else (0, 0, 0))
    return Surface(material.name, preset, _triple(figures.absorption), transmission)


def _surfaces() -> tuple[Surface, ...]:
    surfaces = [surface_of(material) for material in bpy.data.materials if material.is_property_set("hammerite")]
    return tuple(surface for surface in surfaces if surface.preset != GENERIC.key or any(surface.transmission))


def _typed(number: float) -> float:
    """Blender stores 0.1 as 0.100000001."""
    return float(f"{number:.7g}")


def _triple(numbers: Iterable[float]) -> Point:
    x, y, z = map(_typed, numbers)
    return x, y, z


def _position(placed: Placed) -> Point:
    x, y, z = (float(placed.matrix[axis][3]) for axis in range(3))
    return x, y, z


def _door_size(scene: Scene, placed: Placed) -> tuple[float, float]:
    """As set, or else that of the door's own mesh."""
    obj, scale = placed.object, metres_per_unit(scene)
    width, height = (side * scale for side in obj.hammerite.door.size)
    if not width * height and obj.type == "MESH" and obj.data.vertices:
        width, height = leaf_size(read_positions(obj.data), placed.matrix)
    return round(width, 4), round(height, 4)


def _file_diagnostics(scene: Scene, placed: Iterable[Placed]) -> list[Diagnostic]:
    found, missing = [], cache(partial(is_missing, scene))
    for one in placed:
        settings = one.object.hammerite
        own = {"WEATHER": settings.weather, "SOUND": settings.sound}.get(settings.kind)
        if own and missing(own.sound_file):
            message = f'"{one.name}" is silent: its sound file "{own.sound_file}" is missing'
            found.append(Diagnostic("warning", "missing-sound-file", message, (one.name,), _position(one)))
    return found


def register(undo: ExitStack) -> None:
    annotators.add(undo, with_entities)
