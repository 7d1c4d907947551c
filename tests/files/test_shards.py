"""Models in several files, as Hugging Face's own writer splits them."""

import json

import huggingface_hub
import pytest
import torch

import typedtensor as tt

STATE = {f"layer{i}.weight": torch.full((100,), float(i)) for i in range(5)}


def as_lists(state):
    return {key: tensor.tolist() for key, tensor in state.items()}


@pytest.fixture
def folder(tmp_path):
    (model := tmp_path / "model").mkdir()
    huggingface_hub.save_torch_state_dict(dict(STATE), model, max_shard_size=900)
    return model


@pytest.mark.parametrize("is_safetensors", [True, False])
@pytest.mark.parametrize("shard_size", [900, 10**6])
def test_a_folder_or_its_index_loads_as_one_dict(is_safetensors, shard_size, tmp_path):
    options = {"max_shard_size": shard_size, "safe_serialization": is_safetensors}
    huggingface_hub.save_torch_state_dict(dict(STATE), tmp_path, **options)
    indexes = list(tmp_path.glob("*.index.json"))
    assert len(indexes) == (shard_size == 900)
    for path in (tmp_path, *indexes):
        assert as_lists(tt.load(path)) == as_lists(STATE)
    assert tt.load(tmp_path, "meta")["layer4.weight"].is_meta


def test_a_folder_of_links_loads_as_in_the_hubs_cache(folder, tmp_path):
    (snapshot := tmp_path / "snapshot").mkdir()
    for i, path in enumerate(list(folder.iterdir())):
        (snapshot / path.name).symlink_to(path.rename(folder / f"blob{i}"))
    assert as_lists(tt.load(snapshot)) == as_lists(STATE)


@pytest.mark.parametrize("name", ["../outside.safetensors", "{outside}", "a/../../x", "..", "", 3])
def test_an_index_cannot_reach_outside_its_folder(name, folder):
    tt.save({"x": tt.ones(1)}, outside := folder.with_name("outside.safetensors"))
    shard = name.format(outside=outside) if isinstance(name, str) else name
    (folder / "model.safetensors.index.json").write_text(json.dumps({"weight_map": {"x": shard}}))
    with pytest.raises(ValueError, match="not a file in its own folder"):
        tt.load(folder)


def test_what_is_missing_is_named(folder):
    index = folder / "model.safetensors.index.json"
    first = min(folder.glob("*.safetensors")).name
    for contents, error, words in [
        ({"weight_map": {"absent": first}}, ValueError, "'absent' is in"),
        ({"weight_map": {"x": "gone.safetensors"}}, FileNotFoundError, "gone"),
        ({"weight_map": {"x": index.name}}, ValueError, "not a safetensors file"),
        ({"model_type": "gpt2"}, ValueError, "not an index"),
    ]:
        index.write_text(json.dumps(contents))
        with pytest.raises(error, match=words):
            tt.load(index)
    index.unlink()
    with pytest.raises(IsADirectoryError, match="give the one to load"):
        tt.load(folder)
    with pytest.raises(IsADirectoryError, match="no index"):
        tt.load(folder.parent)
