"""The funnel algorithm: the taut path through a row of gates, in plan."""

Spot = tuple[float, float]


def side(start: Spot, end: Spot, spot: Spot) -> float:
    """Positive if the spot is left of the line, negative if right."""
    return (end[0] - start[0]) * (spot[1] - start[1]) - (end[1] - start[1]) * (spot[0] - start[0])


def taut_path(start: Spot, gates: list[tuple[Spot, Spot]], goal: Spot) -> list[Spot]:
    """Where the shortest way from start to goal crosses each gate, given as its left and right end."""
    gates = [*gates, (goal, goal)]
    spots: list[Spot] = []
    while len(spots) < len(gates):
        index, corner = _next_corner(start, gates, len(spots))
        spots += [*(_crossing(start, corner, *gate) for gate in gates[len(spots) : index]), corner]
        start = corner
    return spots[:-1]


def _next_corner(apex: Spot, gates: list[tuple[Spot, Spot]], first: int) -> tuple[int, Spot]:
    """Narrow the funnel from the apex gate by gate, until one lies wholly to one side of it."""
    left, right = gates[first]
    if side(left, right, apex) > -1e-7 and first < len(gates) - 1:
        # The apex is on the gate's own line, as when gates share a corner, and so sees nothing through it.
        return first, _nearest(apex, left, right)
    left_index = right_index = first
    for index in range(first + 1, len(gates)):
        new_left, new_right = gates[index]
        if side(apex, left, new_right) > 0 and side(apex, right, new_right) >= 0:
            return left_index, left
        if side(apex, right, new_left) < 0 and side(apex, left, new_left) <= 0:
            return right_index, right
        if side(apex, left, new_left) <= 0:
            left, left_index = new_left, index
        if side(apex, right, new_right) >= 0:
            right, right_index = new_right, index
    return len(gates) - 1, gates[-1][0]


def _along(left: Spot, right: Spot, share: float) -> Spot:
    share = min(max(share, 0), 1)
    return left[0] + (right[0] - left[0]) * share, left[1] + (right[1] - left[1]) * share


def _nearest(spot: Spot, left: Spot, right: Spot) -> Spot:
    x, y = right[0] - left[0], right[1] - left[1]
    return _along(left, right, ((spot[0] - left[0]) * x + (spot[1] - left[1]) * y) / (x * x + y * y))


def _crossing(start: Spot, end: Spot, left: Spot, right: Spot) -> Spot:
    before, after = side(start, end, left), side(start, end, right)
    return _along(left, right, before / (before - after)) if before - after > 1e-12 else _nearest(start, left, right)
