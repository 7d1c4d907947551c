"""The LoRA example: exact resuming, and the transformers library's logits."""

import pytest
import torch
from examples.test_models import imported

import typedtensor as tt
from parity.bridge import to_torch

lora = imported("examples/lora.py")


def test_fine_tuning_moves_only_the_adapters_and_resumes_exactly(device, tmp_path):
    lessons = [lora.Lesson([1] * n + [n + 5], [n, n + 1]) for n in range(1, 5)]

    def started(steps):
        tt.manual_seed(0)
        return lora.Training(
            lora.Llama(lora.Config(20, 24, 32, 4, 2, 2, 1e-5, 1e4, 0)).to(device), steps
        )

    def losses(training):
        for batch in training.batches(lessons, 4, seed=0):
            yield training.step(*(part.to(device) for part in batch))
            if training.schedule.last_epoch == 5:
                training.save(tmp_path / "run")

    whole, resumed = started(16), started(1)
    expected = list(losses(whole))
    assert sum(expected[-4:]) < sum(expected[:4])
    resumed.resume(tmp_path / "run")
    assert list(losses(resumed)) == expected[5:]
    before, after = started(1).model.state_dict(), whole.model.state_dict()
    assert {name for name in after if not after[name].equal(before[name])} == set(whole.adapters)


@pytest.mark.download
def test_smollm_matches_the_transformers_library(device):
    from transformers import AutoModelForCausalLM, AutoTokenizer

    tokenizer, question = AutoTokenizer.from_pretrained(lora.REPOSITORY), "What do bees make?"
    assert lora.chat(question) == tokenizer.apply_chat_template(
        [{"role": "user", "content": question}], tokenize=False, add_generation_prompt=True
    )
    prompt, ours = tokenizer.encode(lora.chat(question)), lora.pretrained(device=device)
    theirs = AutoModelForCausalLM.from_pretrained(lora.REPOSITORY, dtype=torch.float32)
    answer = list(lora.generate(ours, prompt, 5))
    with torch.no_grad(), tt.no_grad():
        expected = theirs(torch.tensor([prompt + answer])).logits
        features = ours(tt.tensor([prompt + answer], device=device), ours.new_caches())
        torch.testing.assert_close(to_torch(ours.logits(features)), expected, rtol=0, atol=1e-3)
    assert len(answer) == 5
    assert answer == expected[0, len(prompt) - 1 : -1].argmax(-1).tolist()
