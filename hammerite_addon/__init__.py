"""Hammerite carves brushes into rooms and portals. Importing this package needs no Blender; registering does."""


def register() -> None:
    from . import registration

    registration.register()


def unregister() -> None:
    from . import registration

    registration.unregister()
