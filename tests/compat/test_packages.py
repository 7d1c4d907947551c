"""Published packages run unchanged, and agree with PyTorch in outputs and gradients."""

import importlib.util
import pickle
import subprocess
import sys
from pathlib import Path

import numpy as np
import pytest

PROGRAMS = Path(__file__).parent / "programs"
RUN = [sys.executable, "-m", "typedtensor", "run"]


def largest(arrays):
    return max(float(np.abs(array[np.isfinite(array)]).max(initial=0)) for array in arrays)


@pytest.mark.parametrize("program", ["language_models", "other_models"])
def test_models_agree_with_pytorch(program, tmp_path):
    if program == "other_models" and not importlib.util.find_spec("timm"):
        pytest.skip("needs `pip install --no-deps -r tests/compat/requirements.txt`")
    for command in ([sys.executable], RUN):
        subprocess.run([*command, PROGRAMS / f"{program}.py", tmp_path], check=True)
    theirs, ours = (
        pickle.loads((tmp_path / f"{library}.pickle").read_bytes())
        for library in ("torch", "typedtensor")
    )
    assert len(theirs) > 15
    failures = [found for found in (*theirs.values(), *ours.values()) if isinstance(found, str)]
    assert not failures, "\n".join(failures)
    for model, wanted in theirs.items():
        assert ours[model].keys() == wanted.keys(), model
        # A gradient that is zero in theory holds the rounding errors of the others.
        noise = 1e-6 * largest(array for name, array in wanted.items() if name.startswith("grad"))
        for name, array in wanted.items():
            atol = 1e-4 * largest([array]) + noise * name.startswith("grad")
            np.testing.assert_allclose(
                ours[model][name], array, 1e-4, atol, err_msg=f"{model}: {name}", strict=True
            )


@pytest.mark.download
def test_a_pretrained_model_answers():
    script = """\
from transformers import AutoModelForCausalLM, AutoTokenizer
name = "HuggingFaceTB/SmolLM2-135M-Instruct"
tokenizer, model = AutoTokenizer.from_pretrained(name), AutoModelForCausalLM.from_pretrained(name)
chat = [{"role": "user", "content": "What is the capital of France?"}]
prompt = tokenizer.apply_chat_template(chat, add_generation_prompt=True, return_tensors="pt")
print(tokenizer.decode(model.generate(**prompt, max_new_tokens=10)[0]))
"""
    assert "is Paris" in subprocess.check_output([*RUN, "-c", script], text=True)
