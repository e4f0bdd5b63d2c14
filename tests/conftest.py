import os
import shutil
from pathlib import Path

import pytest
from hypothesis import HealthCheck, settings

from rayqc.calibration.demo.dataset import generate
from tests.support.helpers import SMALL

settings.register_profile(
    "seeded", derandomize=True, deadline=None, database=None, suppress_health_check=list(HealthCheck)
)
settings.load_profile("seeded")

REAL_DATA = Path(os.environ.get("RAYQC_TEST_DATA") or Path(__file__).parents[2] / "shared/data").absolute()
LONGEST = {f"test_{name}.py" for name in ("any_sequence", "cluster", "docs", "labelled", "real_data", "survival")}


def pytest_collection_modifyitems(items):
    """A long file that is left to the end keeps one worker busy and the other idle."""
    items.sort(key=lambda item: item.path.name not in LONGEST)


@pytest.hookimpl(wrapper=True)
def pytest_runtest_makereport():
    """CI has all that the tests need, so there a skip is a failure."""
    report = yield
    if report.skipped and os.environ.get("RAYQC_NO_SKIPS"):
        report.outcome, report.longrepr = "failed", f"Skipped: {report.longrepr[-1]}"
    return report


@pytest.fixture(autouse=True)
def in_own_folder(tmp_path, monkeypatch):
    """The default lake and configuration are relative to the working folder."""
    monkeypatch.chdir(tmp_path)


@pytest.fixture(scope="session")
def real():
    if not (REAL_DATA / "g1-v30").is_dir():
        pytest.skip("set RAYQC_TEST_DATA to a folder of the public test datasets")
    return REAL_DATA


@pytest.fixture(scope="session")
def pristine(tmp_path_factory):
    """Three healthy AV1 episodes with two cameras. Never changed."""
    return generate(tmp_path_factory.mktemp("pristine") / "robot", [45, 51, 48], cameras=["top", "left"], size=SMALL)


@pytest.fixture
def robot(pristine, tmp_path):
    """A copy of it that a test may damage."""
    return Path(shutil.copytree(pristine, tmp_path / "robot"))
