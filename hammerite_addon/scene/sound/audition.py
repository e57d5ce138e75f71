"""Audition: the weather and sounds, played as the listener moves and doors open."""

from __future__ import annotations

from collections.abc import Callable
from dataclasses import dataclass
from functools import cache
from math import dist, log10

import bpy
import numpy as np
from bpy.types import Context, RegionView3D

from ...core.problems.errors import HammeriteError
from ...core.sound.acoustics import Acoustics
from ...core.sound.render.cues import hear_cues
from ...core.sound.render.hearing import Source, reverb_at
from ...core.sound.render.mixing import Track
from ...core.steps import Task, finish
from ..session import session
from ..storage.builds import current_graph
from .acoustics import Needs, acoustics_of, ready_and_next
from .audaspace import aud
from .entities import scene_entities
from .listener import Ears, ears_of
from .player import Player
from .voices import Cast, Voice, load_samples

NO_AUD = "This Blender was built without its audio module, aud, so it cannot audition. Render Walk works on WAV files"
MOST_VOICES = 24
_INTERVAL = 1 / 30
_BAKING = 0.02
"""The seconds of each tick that go to baking, while the old levels play on."""


class _Audition:
    """Holds no Blender data, so it outlasts undo."""

    def __init__(self, context: Context, device_name: str, on_failure: Callable[[], None]) -> None:
        self.cast, self.on_failure = Cast(), on_failure
        self.area = context.area.as_pointer() if context.area else 0
        self._state: object = None
        self._settled = False
        """Whether nothing is left to bake for that state of the scene."""
        self._played: object = None
        if not self.cast.voices(context.scene, scene_entities(context)):
            raise self.cast.refusal()
        self.player = Player(device_name)
        self._samples_of = cache(load_samples)

    def follow(self, context: Context, patient: bool) -> None:
        self._listen(context, patient)
        self.player.feed()

    def _listen(self, context: Context, patient: bool) -> None:
        scene = context.scene
        graph, entities = current_graph(scene), scene_entities(context)  # this brings the listener up to date too
        ears = ears_of(scene, self._view(context))
        if ears is None:
            raise HammeriteError("Audition needs a listener object or a 3D view")
        voices = self.cast.voices(scene, entities)
        state = graph, entities, voices, ears
        moving, self._state = state != self._state, state
        if self._settled and not moving:
            return
        chosen = sorted(voices, key=lambda voice: -_loudest(voices[voice], ears))[:MOST_VOICES]
        sources, ready, waiting = {voice: voices[voice] for voice in chosen}, None, None
        if acoustics := acoustics_of(graph, entities):
            needs = Needs.of([ears.position], sources.values())
            if not patient:
                finish(needs.steps(acoustics))
            ready, waiting = ready_and_next(acoustics, needs)
            # While things move, little is mixed ahead, so a long step of refining would be heard as a gap.
            if waiting and not (ready and moving) and Task(needs.steps(waiting)).advance(_BAKING):
                ready, waiting = ready_and_next(acoustics, needs)
        self._settled = not waiting
        # Playing afresh throws away what is mixed ahead, which has to last through the bake's steps.
        if (ready or not waiting) and self._played != (played := (state, ready and ready.baker)):
            self._played = played
            self._play(ready, sources, ears)

    def _play(self, acoustics: Acoustics | None, voices: dict[Voice, Source], ears: Ears) -> None:
        cues = hear_cues(acoustics, [*voices.values()], np.array([ears]))
        tracks = {
            voice: Track(self._samples_of(voice.playback), voice.playback.loop, own)
            for voice, own in zip(voices, cues, strict=True)
        }
        self.player.play(tracks, reverb_at(acoustics, np.array([ears.position]))[0])

    def _view(self, context: Context) -> RegionView3D | None:
        """The one that it was started from, for as long as that is open."""
        areas = [area for window in context.window_manager.windows for area in window.screen.areas]
        views = {area.as_pointer(): area.spaces.active.region_3d for area in areas if area.type == "VIEW_3D"}
        return views.get(self.area) or next(iter(views.values()), None)


@dataclass
class _State:
    audition: _Audition | None = None
    failure: str = ""

    def close(self) -> None:
        if self.audition:
            self.audition.player.close()
        self.audition = None
        if bpy.app.timers.is_registered(_tick):
            bpy.app.timers.unregister(_tick)


def is_playing() -> bool:
    return session.of_file(_State).audition is not None


def last_failure() -> str:
    """Why the last audition stopped by itself, as for a bad sound file."""
    return session.of_file(_State).failure


def start(context: Context, device_name: str | None = None, on_failure: Callable[[], None] = lambda: None) -> list[str]:
    """Play on an ``aud`` device, by default the one in Blender's preferences. Return warnings."""
    if aud is None:
        raise HammeriteError(NO_AUD)
    stop()
    audition = _Audition(context, device_name or context.preferences.system.audio_device, on_failure)
    state = session.of_file(_State)
    state.audition, state.failure = audition, ""
    follow(context, patient=not bpy.app.background)
    bpy.app.timers.register(_tick, first_interval=_INTERVAL)
    return audition.cast.missing


def follow(context: Context, patient: bool = False) -> None:
    """Catch up with the scene, and mix on. A timer does this patiently, which leaves a long bake for later ticks."""
    try:
        if audition := session.of_file(_State).audition:
            audition.follow(context, patient)
    except BaseException:
        stop()
        raise


def stop() -> None:
    session.of_file(_State).close()


def _tick() -> float | None:
    state = session.of_file(_State)
    audition = state.audition
    assert audition is not None
    try:
        if bpy.app.is_job_running("RENDER"):
            audition.player.feed()
        else:
            follow(bpy.context, patient=True)
    except HammeriteError as error:
        state.failure = str(error)
        audition.on_failure()
        return None
    return _INTERVAL


def _loudest(source: Source, ears: Ears) -> float:
    """Its level if nothing were in the way."""
    return source.volume - 20 * log10(max(dist(getattr(source, "position", ears.position), ears.position), 1))
