from contextlib import closing

import pytest

from inspector.demo.library import demo_world
from inspector.demo.rulebook import Rulebook
from inspector.demo.sandbox.state import Sandbox


@pytest.fixture
def sandbox():
    with closing(Sandbox(demo_world())) as fresh:
        yield fresh


@pytest.fixture(scope="session")
def rulebook():
    return Rulebook.shipped()


@pytest.fixture(scope="session")
def no_rules():
    return Rulebook("{version: 1, unknown_arguments: allow, unlisted_tools: recorded}", "lax.yaml")
