import pytest

import inkglass
from inkglass.demo.head import sculpt_head


@pytest.fixture(scope="session")
def head():
    return inkglass.prepare_surface(sculpt_head(cell_mm=1.5))
