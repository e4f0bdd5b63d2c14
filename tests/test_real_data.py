"""What is known of the public test datasets."""

import pytest

import rayqc
from tests.helpers import column, faults


@pytest.fixture(scope="module")
def lake(real, tmp_path_factory):
    path = tmp_path_factory.mktemp("real") / "lake"
    rayqc.check(*sorted(real.glob("*-v[23]*")), lake=path, engine="local")
    return path


def test_g1_passes(lake):
    assert column("select status from verdicts", lake=lake, dataset="g1-v30") == ["PASS"] * 10
    assert faults(lake=lake, dataset="g1-v30") == []


def test_the_black_camera_of_biso101_is_black_and_nothing_else(lake):
    found = faults(
        "rule, start_frame, end_frame",
        "episode_index = 0 and camera like '%cam0' and loader_effect is null",
        lake=lake,
        dataset="biso101-v21",
    )
    assert found == [("black", 0, 348)]
    assert column("select status from verdicts where episode_index = 0", lake=lake, dataset="biso101-v21") == ["FAIL"]
