import numpy as np
from pytest import approx

from hammerite_addon.core.modelling.magnets import Magnet
from support.levels import box, graph_of, prism

FLOOR = np.eye(3)[:2]


def pulled(magnet, x, y):
    return magnet.pull(np.array([x, y, 0.0]), FLOOR)[0][:2].tolist()


def test_a_point_goes_to_a_near_wall_line_or_a_wall_behind_it_or_else_to_the_grid():
    graph = graph_of(box("Hall", (0, 0, 0), (4.03, 3, 3)))
    assert pulled(Magnet(graph, reach=0.1, thickness=0.3), 4.4, 6.2) == approx([4.33, 6.2])
    assert pulled(Magnet(graph, step=1, reach=0.1), 3.99, 6.2) == approx([4.03, 6])
    assert pulled(Magnet(graph, step=1, reach=0.1), 3.99, 26.2) == approx([4, 26])


def test_a_skewed_wall_draws_only_what_is_at_it_and_two_make_a_corner():
    magnet = Magnet(graph_of(prism("Bay", [(0, 0), (4, 1), (3, 5)], 0, 3)), reach=0.1)
    assert pulled(magnet, 4.03, 0.96) == approx([4, 1])
    x, y = pulled(magnet, 2, 0.55)
    assert x == approx(4 * y) and pulled(magnet, 8, 2.05) == [8, 2.05]
