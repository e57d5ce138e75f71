"""Render Walk: what the listener hears over the scene's frame range, as a WAV file."""

from collections.abc import Callable
from functools import cache
from itertools import groupby
from pathlib import Path

import numpy as np
from bpy.types import Context, Object

from ...core.arrays.indexing import Array
from ...core.level.entities import Entities
from ...core.problems.errors import HammeriteError
from ...core.sound.render.gains import ear_gains, hear
from ...core.sound.render.mixing import Track, write_mix
from ..kinds import ENTITY_KINDS, kind_of
from ..rebuild import rebuild
from ..storage.record import has_graph
from ..sync.census import Census
from ..sync.hidden import disabled_objects, revealed
from .acoustics import acoustics_of
from .entities import scene_entities
from .listener import Ears, ears_at, listener_of
from .voices import Cast, Voice, load_clip

LONGEST_SECONDS = 3600


def render_walk(
    context: Context, path: Path, listener: Object | None = None, progress: Callable[[float], None] = lambda _: None
) -> list[str]:
    """Write the file, and return warnings. The listener is by default the scene's, or else its camera.

    Doors and sounds follow their animation. The rooms are those of the current frame.
    """
    scene = context.scene
    listener = listener or listener_of(scene) or scene.camera
    if listener is None:
        raise HammeriteError(f'Scene "{scene.name}" has no listener and no camera to walk with')
    frames, fps = range(scene.frame_start, scene.frame_end + 1), scene.render.fps / scene.render.fps_base
    if len(frames) / fps > LONGEST_SECONDS:
        raise HammeriteError(f"The frame range lasts {len(frames) / fps / 60:.0f} minutes. A walk may last an hour")
    graph, cast, clip_of = rebuild(context) if has_graph(scene) else None, Cast(), cache(load_clip)
    for voice in cast.voices(scene, scene_entities(context)):
        clip_of(voice.playback)  # a bad file fails now, not after the walk
        if path.exists() and path.samefile(voice.playback.path):
            raise HammeriteError(f'The walk would replace {path.name}, the sound file of "{voice.name}"')

    gains: dict[Voice, Array] = {}
    done = 0
    for entities, run in groupby(_moments(context, listener, frames, progress), key=lambda moment: moment[0]):
        points, rights = np.array([ears for _, ears in run]).transpose(1, 0, 2)
        voices = cast.voices(scene, entities)
        for voice, heard in zip(voices, hear(acoustics_of(graph, entities), [*voices.values()], points), strict=True):
            if voice not in gains:
                gains[voice] = np.zeros((len(frames), 3, 2), np.float32)
            gains[voice][done : done + len(points)] = ear_gains(heard, rights)
        done += len(points)
    if not gains:
        raise cast.refusal()

    tracks = [Track(clip_of(voice.playback), voice.playback.loop, own) for voice, own in gains.items()]
    excess, warnings = write_mix(path, tracks, len(frames), fps), cast.missing
    if excess > 0:
        warnings.append(f"The walk was too loud for a WAV file, so all of it is turned down by {excess:.1f} dB")
    if acoustics_of(graph) is None:
        warnings.append("There is no audio graph, so weather plays 40 dB down")
    return warnings


def _moments(
    context: Context, listener: Object, frames: range, progress: Callable[[float], None]
) -> list[tuple[Entities, Ears]]:
    scene, found = context.scene, list[tuple[Entities, Ears]]()
    current = scene.frame_current, scene.frame_subframe
    disabled = [
        obj
        for obj in disabled_objects(Census.of(context), set()).values()
        if kind_of(obj) in ENTITY_KINDS and _may_move(obj)
    ]
    disabled += [] if listener.visible_get() else [listener]

    def ears_on(frame: int, subframe: float = 0) -> Ears:
        scene.frame_set(frame, subframe=subframe)
        if disabled:
            # Blender does not animate an object that is disabled in viewports.
            with revealed(context.view_layer, disabled, ()):
                scene.frame_set(frame, subframe=subframe)
        return ears_at(scene, listener.matrix_world)

    try:
        for frame in frames:
            ears, entities = ears_on(frame), scene_entities(context)
            found.append((found[-1][0] if found and found[-1][0] == entities else entities, ears))
            progress(len(found) / len(frames))
    finally:
        ears_on(*current)
    return found


def _may_move(obj: Object) -> bool:
    return bool(obj.animation_data or obj.parent or obj.constraints)
