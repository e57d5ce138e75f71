import pytest

from support.redraws import every_panel_open


@pytest.fixture
def open_panels():
    with every_panel_open():
        yield
