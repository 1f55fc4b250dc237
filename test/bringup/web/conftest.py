import pytest


@pytest.fixture(scope="module")
def browser():
    from support.browser import chromium

    with chromium() as running:
        yield running
