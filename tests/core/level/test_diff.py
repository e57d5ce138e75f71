from dataclasses import replace

from hammerite_addon.core.carve import carve
from hammerite_addon.core.level.diff import changes
from support.graphs import house_brushes, named
from support.levels import box, graph_of, keyed

FRONT = ("Doorway", "Hall")


def codes_after(edit, **names):
    """Edit the house's brushes, by name. The changes are the same whether or not the ids are kept."""
    before = keyed(house_brushes())
    carving = carve(before)
    edited = {brush.name: brush for brush in before.values()}
    edit(edited)
    keys = {brush.name: key for key, brush in before.items()}
    after = {keys.get(name, 100): brush for name, brush in edited.items()}
    old, names = named(carving.graph, front=FRONT), names or {"front": FRONT}
    kept_ids, fresh_ids = (
        sorted(change.code for change in changes(old, named(graph, **names)))
        for graph in (carve(after, carving).graph, graph_of(*reversed(after.values())))
    )
    assert kept_ids == fresh_ids
    return kept_ids


def test_resizing_a_room_is_no_news():
    assert codes_after(lambda level: level.update(Vault=box("Vault", (12, 0, 0), (15, 3, 2)))) == []


def test_removing_a_doorway_loses_its_name_and_seals_what_lay_behind():
    assert codes_after(lambda level: level.pop("Doorway"), front=("Gone",)) == sorted(
        ["room-lost", "name-lost", *["portal-lost"] * 2, *["sealed"] * 3, *["cut-off-from-sky"] * 3]
    )


def test_a_tunnel_unseals_the_vault():
    found = codes_after(lambda level: level.update(Tunnel=box("Tunnel", (8, 0, 0), (12, 1, 2))))
    assert found == ["portal-gained", "portal-gained", "reaches-sky", "room-gained", "unsealed"]


def test_a_sky_ceiling_opens_a_room():
    found = codes_after(lambda level: level.update(Vault=box("Vault", (12, 0, 0), (14, 2, 2), sky=True)))
    assert found == ["opened-to-sky", "reaches-sky", "unsealed", "zone-changed"]


def test_a_renamed_brush_is_the_same_room():
    assert codes_after(lambda level: level.update(Yard=replace(level["Yard"], name="Court"))) == ["room-renamed"]


def test_names_that_move_or_appear_are_told():
    found = codes_after(lambda level: None, front=("Hall", "Cellar"), side=("Yard", "Awning"))
    assert found == ["name-gained", "name-moved"]
