import json

import numpy as np
import pyarrow.parquet as pq
import pytest

import warpwave


@pytest.fixture(scope="module")
def programs(root):
    rows = pq.read_table(root / "data" / "verify" / "kernels.parquet").to_pylist()
    return {"faulty" if "FAULT" in row["cuda_source"] else "sound": row for row in rows}


@pytest.mark.parametrize("column", ["cuda_device", "hip_device"])
def test_arrays_come_back_in_their_shapes_and_the_given_ones_stay(programs, column):
    values = np.array([[0.5, np.inf], [-2, 3]], np.float16)
    out = np.zeros_like(values)
    ran = warpwave.run(programs["sound"][column], [values, out, 2], kernel="halves", grid=1, block=np.int64(4))
    assert (ran.stop, ran.hazards, ran.arguments[2]) == (None, [], 2)
    np.testing.assert_array_equal(ran.arguments[1], 3 * values, strict=True)
    assert not out.any()


def test_a_view_points_into_its_array_and_a_tuple_is_a_struct(programs):
    values = np.arange(6, dtype=np.float32)
    ran = warpwave.run(
        programs["faulty"]["cuda_device"], [values, values[3:], 10, 3], kernel="wrong_sign", grid=1, block=32
    )
    assert ran.arguments[0].tolist() == [0, 1, 2, 3, 14, 25]
    assert np.shares_memory(ran.arguments[0], ran.arguments[1])
    struct = (values, np.float32(2))
    ran = warpwave.run(programs["faulty"]["cuda_device"], [struct], kernel="wrong_in_a_struct", grid=(2,), block=3)
    assert ran.arguments[0][0].tolist() == [0, 2, 4, 6, 8, 10]


def test_variables_are_given_and_read_back(programs):
    second = np.arange(2, dtype=np.int32)
    listing = programs["faulty"]["hip_device"]
    ran = warpwave.run(listing, [], kernel="wrong_with_variables", grid=1, block=3, variables={"second": second})
    assert ran.variables["first"][:4].tolist() == [2, 3, 2, 0]


def test_a_launch_file_is_run_and_hazards_are_listed(programs, tmp_path):
    arguments = [{"type": "int32", "count": 2}, {"type": "int32", "value": 3}]
    path = tmp_path / "launch.json"
    path.write_text(json.dumps({"kernel": "wrong_bound", "grid": [1], "block": [32], "arguments": arguments}))
    ran = warpwave.run(programs["faulty"]["cuda_device"], path)
    assert ran.arguments[0].tolist() == [-1, -1]
    assert [hazard["kind"] for hazard in ran.hazards] == ["overrun of global memory"]


def test_a_wrong_call_names_its_cause(programs):
    listing = programs["faulty"]["cuda_device"]
    with pytest.raises(warpwave.UsageError, match="a buffer of float32 here, not of float64"):
        warpwave.run(listing, [np.ones(4)], kernel="slightly_wrong", grid=1, block=4)
    with pytest.raises(warpwave.KernelNotFoundError, match="wrong_bound"):
        warpwave.run(listing, [], grid=1, block=1)
    with pytest.raises(warpwave.UsageError, match="grid"):
        warpwave.run(listing, [], kernel="wrong_bound")
