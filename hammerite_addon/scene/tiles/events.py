"""Telling scripts that a tilemap's rooms have changed."""

import traceback
from collections.abc import Callable

from bpy.types import Object

Callback = Callable[[Object], object]
Topic = int | str
"""A tilemap's session id, or the name of a message."""

_subscribers: dict[object, tuple[Topic, Callback]] = {}


def subscribe(topic: Topic, callback: Callback) -> Callable[[], None]:
    """Return a function that ends the subscription."""
    token = object()
    _subscribers[token] = topic, callback

    def cancel() -> None:
        _subscribers.pop(token, None)

    return cancel


def send_changed(tilemap: Object) -> bool:
    """Return whether anyone was listening."""
    topics = tilemap.session_uid, tilemap.hammerite.tilemap.message or None
    callbacks = [callback for topic, callback in _subscribers.values() if topic in topics]
    for callback in callbacks:
        try:
            callback(tilemap)
        except Exception:  # One script's fault must not keep the news from the others.
            traceback.print_exc()
    return bool(callbacks)


def clear() -> None:
    _subscribers.clear()
