"""Hammerite carves brushes into rooms and portals. Importing this package needs no Blender; registering does."""

from .core.io.garbage import without_garbage_collection


def register() -> None:
    with without_garbage_collection():
        from . import registration

        registration.register()


def unregister() -> None:
    from . import registration

    registration.unregister()
