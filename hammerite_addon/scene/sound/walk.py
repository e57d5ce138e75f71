"""Render Walk: what the listener hears over the scene's frame range, as a WAV file."""

from functools import cache
from itertools import groupby, islice
from pathlib import Path

import numpy as np
from bpy.types import Context, Object, Scene

from ...core.arrays.indexing import Array
from ...core.level.entities import Entities
from ...core.level.graph import Graph
from ...core.problems.errors import HammeriteError
from ...core.sound.render.cues import Cues, hear_cues, silence
from ...core.sound.render.hearing import reverb_at
from ...core.sound.render.mixing import Track, write_mix
from ...core.steps import Steps, between, finish
from ..kinds import ENTITY_KINDS, kind_of
from ..rebuild import rebuild_steps
from ..record.entries import has_graph
from ..sync.census import Census
from ..sync.hidden import disabled_objects, revealed
from .acoustics import Needs, acoustics_of
from .entities import scene_entities
from .listener import Ears, ears_at, listener_of
from .voices import Cast, Voice, load_samples

LONGEST_SECONDS = 3600
_MOMENTS_AT_ONCE = 64


def render_walk(context: Context, path: Path, listener: Object | None = None) -> list[str]:
    """Write the file, and return warnings. The listener is by default the scene's, or else its camera.

    Doors and sounds follow their animation. The rooms are those of the current frame.
    """
    return finish(walk_steps(context, path, listener))


def walk_steps(context: Context, path: Path, listener: Object | None = None) -> Steps[list[str]]:
    scene = context.scene
    listener = listener or listener_of(scene) or scene.camera
    if listener is None:
        raise HammeriteError(f'Scene "{scene.name}" has no listener and no camera to walk with')
    frames, fps = range(scene.frame_start, scene.frame_end + 1), scene.render.fps / scene.render.fps_base
    if len(frames) / fps > LONGEST_SECONDS:
        raise HammeriteError(f"The frame range lasts {len(frames) / fps / 60:.0f} minutes. A walk may last an hour")
    graph = (yield from between(0, 0.1, rebuild_steps(context))) if has_graph(scene) else None
    cast, samples_of = Cast(), cache(load_samples)
    for voice in cast.voices(scene, scene_entities(context)):
        samples_of(voice.playback)  # a bad file fails now, not after the walk
        if path.exists() and path.samefile(voice.playback.path):
            raise HammeriteError(f'The walk would replace {path.name}, the sound file of "{voice.name}"')

    moments = yield from between(0.1, 0.3, _moments(context, listener, frames))
    cues, reverb = yield from between(0.3, 0.7, _hear_all(scene, graph, cast, moments))
    if not cues:
        raise cast.refusal()
    tracks = {voice: Track(samples_of(voice.playback), voice.playback.loop, own) for voice, own in cues.items()}
    excess, warnings = (yield from between(0.7, 1, write_mix(path, tracks, reverb, fps))), cast.missing
    if excess > 0:
        warnings.append(f"The walk was too loud for a WAV file, so all of it is turned down by {excess:.1f} dB")
    if acoustics_of(graph) is None:
        warnings.append("There is no audio graph, so weather plays 40 dB down")
    return warnings


def _hear_all(
    scene: Scene, graph: Graph | None, cast: Cast, moments: list[tuple[Entities, Ears]]
) -> Steps[tuple[dict[Voice, Cues], Array]]:
    """Each voice's cues, and the reverb times, at every moment."""
    cues: dict[Voice, Cues] = {}
    reverb, done = np.zeros((len(moments), 3)), 0
    for entities, run in groupby(moments, key=lambda moment: moment[0]):
        acoustics, voices = acoustics_of(graph, entities), cast.voices(scene, entities)
        while batch := [ears for _, ears in islice(run, _MOMENTS_AT_ONCE)]:
            rows, ears = slice(done, done + len(batch)), np.array(batch)
            if acoustics:
                steps = Needs.of([each.position for each in batch], voices.values()).steps(acoustics)
                yield from between(done / len(moments), (done + len(batch)) / len(moments), steps)
            reverb[rows] = reverb_at(acoustics, ears[:, 0])
            for voice, own in zip(voices, hear_cues(acoustics, [*voices.values()], ears), strict=True):
                if voice not in cues:
                    cues[voice] = silence(len(moments))
                for name, column in own.columns().items():
                    getattr(cues[voice], name)[rows] = column
            done += len(batch)
            yield done / len(moments)
    return cues, reverb


def _moments(context: Context, listener: Object, frames: range) -> Steps[list[tuple[Entities, Ears]]]:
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
            yield len(found) / len(frames)
    finally:
        ears_on(*current)
    return found


def _may_move(obj: Object) -> bool:
    return bool(obj.animation_data or obj.parent or obj.constraints)
