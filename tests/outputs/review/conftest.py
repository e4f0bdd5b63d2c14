import pytest

from tests.support import browser


@pytest.fixture(scope="module")
def downloads(tmp_path_factory):
    return tmp_path_factory.mktemp("downloads")


@pytest.fixture(scope="module")
def chromium(downloads):
    if not browser.is_installed():
        pytest.skip("needs chromium and chromedriver on PATH")
    with browser.chromium(downloads) as opened:
        yield opened
