"""Keeping the labels on a scene's brushes in step with its tracks.

A name is stored on both brushes of its opening, so that it waits if either goes, or else on its passage alone. An
instance's goes on its instancer. Only a name that none of those can take, between linked brushes, goes on the scene.
"""

import secrets
from collections import defaultdict
from collections.abc import Callable, Iterable, Sequence
from dataclasses import replace

import numpy as np
from bpy.types import Object, Scene

from ...core.arrays.indexing import Array
from ...core.geometry.tolerances import TOUCH
from ...core.level.names import Bearer, Claim, Label, Ruling, judge
from ...core.level.tracks import Pose, Survey, Track, moved
from ..record.entries import read_entry, record_of, write_bytes
from ..sync import format_1_names
from ..sync.identity import keys_in, objects_with
from ..sync.labels import is_writable, read_labels, space_of, write_labels
from ..sync.reader import Reading


def new_token() -> str:
    return secrets.token_hex(8)


def bearers_of(scene: Scene, reading: Reading) -> list[Bearer]:
    found = [bearer for own in reading.bearers.values() for bearer in own]
    labels = read_labels(scene)
    return [*found, Bearer(scene.session_uid, None, np.eye(4), labels)] if labels else found


def settle(scene: Scene, reading: Reading, tracks: Sequence[Track], last: Sequence[Track], survey: Survey) -> Ruling:
    """Judge the labels, and write what follows. ``last`` holds the tracks that they were last in step with."""
    bearers = bearers_of(scene, reading)
    ruling = judge(tracks, bearers, survey)
    rewrite(scene, ruling.copies, lambda _: None)
    tokens: dict[str, str] = defaultdict(new_token)
    rewrite(scene, ruling.dropped, lambda label: replace(label, token=tokens[label.token], dropped=True))
    # A library's names are left to it, so that the level follows when they change there.
    local = {label.token for bearer in bearers if bearer.writable for label in bearer.labels}
    unchanged = set(map(id, last))
    store_names(
        scene, [each for each in ruling.tracks if each.token in local and each.portals and id(each) not in unchanged]
    )
    return ruling


def rewrite(scene: Scene, claims: Sequence[Claim], change: Callable[[Label], Label | None]) -> None:
    """Change or remove these labels. One that another scene also shows is left: it may be in order there."""
    blocks = {**objects_with({bearer.id for bearer, _ in claims}), scene.session_uid: scene} if claims else {}
    for bearer, old in claims:
        if (block := blocks[bearer.id]) == scene or len(block.users_scene) <= 1:
            set_label(block, old.token, change(old))


def store_names(scene: Scene, tracks: Iterable[Track]) -> None:
    """Store the names of these tracks."""
    tracks, identities = list(tracks), keys_in(scene).identities
    known = {key: identities[key] for track in tracks for key in track.brushes if key in identities}
    objects = objects_with({identity.owner for identity in known.values()}) if known else {}
    for track in tracks:
        spaces: dict[Object | Scene, Array] = {}
        for key, pose in zip(track.brushes, track.poses, strict=True):
            if key in known and (obj := objects.get(known[key].owner)) and is_writable(obj):
                spaces[obj] = np.array(pose.matrix) if known[key].source == known[key].owner else space_of(scene, obj)
        set_label(scene, track.token, None if spaces else Label(track.token, track.name, track.corners))
        for block, matrix in spaces.items():
            corners = moved(np.array(track.corners), np.linalg.pinv(matrix)).tolist()
            set_label(block, track.token, Label(track.token, track.name, corners, len(spaces)))


def set_label(block: Object | Scene, token: str, new: Label | None) -> None:
    """Put a label in place of the one with this token. Nothing is written if that would change nothing."""
    labels = read_labels(block)
    old = next((each for each in labels if each.token == token), None)
    if old and new and np.allclose(old.corners, new.corners, atol=TOUCH):
        new = replace(new, corners=old.corners)
    if old != new:
        write_labels(block, filter(None, [*(each for each in labels if each is not old), new]))


def save_tracks(scene: Scene, tracks: Sequence[Track]) -> None:
    if (record := record_of(scene)) is not None:
        write_bytes(record, {"tracks": b"[%b]" % b",".join(track.as_json for track in tracks)})


def load_tracks(scene: Scene) -> tuple[Track, ...]:
    """In format 1, names were only in the record. They have no tokens until ``migrate`` has run."""
    entries = read_entry(scene, "tracks") or read_entry(scene, format_1_names.ENTRY, [])
    return tuple(
        Track(
            token=entry.get("token", ""),
            name=entry["name"],
            brushes=(entry["brushes"][0], entry["brushes"][1]),
            portals=tuple(entry["portals"] if "portals" in entry else filter(None, [entry["portal"]])),
            corners=entry["corners"],
            normal=entry["normal"],
            poses=tuple(Pose(**pose) for pose in entry["poses"]),
            revisions=(entry["revisions"][0], entry["revisions"][1]),
            chosen=entry.get("chosen") or entry.get("portal", 0),
        )
        for entry in entries
    )


def migrate(scene: Scene) -> bool:
    """Put the names of a format 1 record on their brushes. Return whether there was such a record."""
    record = record_of(scene)
    if record is None or format_1_names.ENTRY not in record or scene.library:
        return False
    # No room has the revision zero, so each opening is looked at again, and a passage's name moves to the passage.
    tracks = [
        replace(each, token=each.name and format_1_names.token_of(each.name, each.corners), revisions=(0, 1))
        for each in load_tracks(scene)
    ]
    store_names(scene, [each for each in tracks if each.name])
    save_tracks(scene, tracks)
    for obj in filter(is_writable, scene.objects):
        if obj.type == "MESH" and obj.data.library_weak_reference:
            obj.hammerite.has_own_names = True  # the level was built without those of the file that it came from
    del record[format_1_names.ENTRY]
    return True
