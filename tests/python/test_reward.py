"""The reward, called as TRL and verl call it, on the layouts that the export writes for them."""

import importlib.util
import pickle
from types import SimpleNamespace

import datasets
import pytest

import warpwave
import warpwave.verl


@pytest.fixture(scope="module")
def index(demo_rows, tmp_path_factory):
    return warpwave.index(demo_rows.slice(0, 1), tmp_path_factory.mktemp("saxpy") / "out", progress=False)


def example_of(index, folder, **options):
    warpwave.export(index, folder, split=(1, 0, 0), progress=False, **options)
    return datasets.load_dataset(str(folder), cache_dir=str(folder.parent / "cache"))["train"][0]


def test_trl_calls_it_with_messages_strings_and_none(index, tmp_path):
    example = example_of(index, tmp_path / "pairs", format="trl")
    assert example["prompt"][0]["role"] == "user" and example["judgeable"]
    right = example["completion"][0]["content"]
    wrong, invalid = (right.replace("v_fmac_f32", opcode) for opcode in ("v_mul_f32", "v_fancy_f32"))
    completions = [example["completion"], right, wrong, invalid, None, [{"role": "assistant", "content": None}]]
    columns = {name: [value] * len(completions) for name, value in example.items() if name != "prompt"}
    reward = pickle.loads(pickle.dumps(warpwave.reward(index)))
    rewards = reward(prompts=None, completions=completions, completion_ids=None, trainer_state=None, **columns)
    assert [int(10 * one) for one in rewards] == [10, 10, 3, 1, 0, 0] and reward.__name__
    assert reward(completions=[right], row_id=[0]) == [1.0]
    with pytest.raises(warpwave.UsageError, match="example_id"):
        reward(completions=[right])


def test_the_task_and_the_index_are_the_examples(index, demo_rows, tmp_path):
    example = example_of(index, tmp_path / "pairs", format="trl", task="amdgcn-to-sass")
    completions = [example["completion"], example["prompt"][0]["content"]]
    assert warpwave.reward(index)(completions=completions, example_id=[example["example_id"]] * 2) == [1.0, 0.0]
    other = warpwave.index(demo_rows.slice(1, 1), tmp_path / "other", progress=False)
    with pytest.raises(warpwave.UsageError, match="other inputs"):
        warpwave.reward(other)(completions=[""], example_id=[example["example_id"]])


def test_each_step_has_inputs_of_its_own(index, demo_rows):
    wrong = demo_rows["hip_device"][0].as_py().replace("v_fmac_f32", "v_mul_f32")
    reward = warpwave.reward(index)

    def counterexamples(step):
        return [scores[0]["reason"] for scores in reward._score([wrong] * 2, [{"row_id": 0}] * 2, step)]

    assert len({*counterexamples(1), *counterexamples(1)}) == 1
    assert len({counterexamples(step)[0] for step in range(6)}) > 1
    assert reward(completions=[wrong], row_id=[0], trainer_state=SimpleNamespace(global_step=3))[0] < 1


def test_verl_loads_it_from_a_file(index, tmp_path):
    example = example_of(index, tmp_path / "pairs", format="verl")
    specification = importlib.util.spec_from_file_location("custom_module", warpwave.verl.__file__)
    module = importlib.util.module_from_spec(specification)
    specification.loader.exec_module(module)
    truth = example["reward_model"]["ground_truth"]
    call = {"data_source": example["data_source"], "ground_truth": truth, "extra_info": example["extra_info"]}
    assert module.compute_score(solution_str=truth, index=str(index.path), **call)["score"] == 1
    assert module.compute_score(solution_str="No.", index=str(index.path), **call)["acc"] == 0
