import json

import pytest

import warpwave


@pytest.fixture(scope="module")
def listings():
    """A kernel, and the same with a factor that is 0.01% too large."""
    lines = [
        "S2R R0, SR_TID.X",
        "IMAD.WIDE R2, R0, 0x4, c[0x0][0x160]",
        "LDG.E R4, [R2.64]",
        "FMUL R4, R4, 1.1",
        "STG.E [R2.64], R4",
        "EXIT",
    ]
    code = "".join(f"/*{16 * at:04x}*/ {line} ;\n" for at, line in enumerate(lines))
    right = f"code for sm_89\nFunction : _Z1kPf\n{code}"
    return right, right.replace("1.1", "1.10011")


def test_a_counterexample_is_a_launch_and_the_settings_count(listings):
    [found] = warpwave.verify(*listings, block=32)["kernels"]
    assert (found["verdict"], found["input_kind"]) == ("differs", "ordinary")
    for launch in (found["counterexample"], json.loads(found["counterexample"])):
        [again] = warpwave.verify(*listings, launch=launch)["kernels"]
        assert (again["verdict"], again["input_kind"], again["a_value"]) == ("differs", "given", found["a_value"])
    [seeded] = warpwave.verify(*listings, block=32, seed=1)["kernels"]
    assert seeded["counterexample"] != found["counterexample"]
    [lenient] = warpwave.verify(*listings, block=32, tolerance=1e-3, effort=2)["kernels"]
    assert lenient["verdict"] == "same"
    with pytest.raises(warpwave.UsageError, match="effort"):
        warpwave.verify(*listings, effort=0)
