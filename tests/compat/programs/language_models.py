"""Models of the transformers library, from small configurations."""

import tempfile

import torch
import transformers
from recording import floats, integers, record

LAYERS = {
    "hidden_size": 32,
    "intermediate_size": 40,
    "num_hidden_layers": 2,
    "num_attention_heads": 4,
}
WORDS = {"vocab_size": 53, "pad_token_id": 0, "bos_token_id": 1, "eos_token_id": 2}
DECODER = {**LAYERS, **WORDS, "num_key_value_heads": 2}
BOTH_WAYS = {
    f"{side}_{name}": size
    for side in ("encoder", "decoder")
    for name, size in (("layers", 2), ("attention_heads", 4), ("ffn_dim", 40))
}
PICTURES = {**LAYERS, "image_size": 32, "patch_size": 8}


def text():
    tokens = integers(53, 2, 7)
    mask = torch.tensor([[1] * 7, [1] * 5 + [0] * 2])
    return {"input_ids": tokens, "attention_mask": mask, "labels": tokens}


def pictures():
    return {"pixel_values": floats(2, 3, 32, 32)}


def case(name, inputs, **options):
    def made():
        kind = getattr(transformers, name)
        model = kind(kind.config_class(**options)).eval()
        return model, lambda: model(**inputs())

    return name, made


def saved_loaded_and_generating():
    config = transformers.LlamaConfig(
        **DECODER, tie_word_embeddings=True, attn_implementation="eager"
    )
    model = transformers.LlamaForCausalLM(config)

    def run():
        with tempfile.TemporaryDirectory() as folder:
            model.save_pretrained(folder)
            loaded = transformers.AutoModelForCausalLM.from_pretrained(folder)
        prompt = integers(53, 2, 4)
        greedy = loaded.generate(prompt, max_new_tokens=5, repetition_penalty=1.3)
        beams = loaded.generate(prompt, max_new_tokens=5, num_beams=3, no_repeat_ngram_size=2)
        sampled = loaded.generate(prompt, max_new_tokens=3, do_sample=True, top_p=1e-6, top_k=5)
        return greedy, beams, sampled, model(greedy).logits

    return model, run


CASES = [
    case("LlamaForCausalLM", text, **DECODER),
    case("Gemma2ForCausalLM", text, **DECODER, head_dim=8, sliding_window=3),
    case("MixtralForCausalLM", text, **DECODER, num_local_experts=3),
    case("GPT2LMHeadModel", text, **WORDS, n_embd=32, n_layer=2, n_head=4),
    case("GPTNeoXForCausalLM", text, **WORDS, **LAYERS),
    case("BloomForCausalLM", text, **WORDS, hidden_size=32, n_head=4),
    case("MambaForCausalLM", text, **WORDS, hidden_size=16, num_hidden_layers=2),
    case("BertForMaskedLM", text, **WORDS, **LAYERS),
    case("DebertaV2ForMaskedLM", text, **WORDS, **LAYERS, relative_attention=True),
    case("BartForConditionalGeneration", text, **WORDS, **BOTH_WAYS, d_model=32),
    case(
        "T5ForConditionalGeneration",
        text,
        **WORDS,
        d_model=32,
        d_kv=8,
        d_ff=36,
        num_layers=2,
        decoder_start_token_id=0,
    ),
    case(
        "WhisperForConditionalGeneration",
        lambda: {"input_features": floats(2, 10, 18), "labels": integers(53, 2, 7)},
        **WORDS,
        **BOTH_WAYS,
        d_model=32,
        num_mel_bins=10,
        max_source_positions=9,
        decoder_start_token_id=1,
    ),
    case(
        "Wav2Vec2Model",
        lambda: {"input_values": floats(2, 1500)},
        **LAYERS,
        conv_dim=[8] * 7,
        num_conv_pos_embeddings=4,
    ),
    case("ViTForImageClassification", pictures, **PICTURES),
    case(
        "SwinModel",
        pictures,
        image_size=32,
        embed_dim=12,
        depths=[2, 2],
        num_heads=[2, 4],
        window_size=2,
    ),
    case(
        "SegformerForSemanticSegmentation",
        pictures,
        depths=[1] * 4,
        hidden_sizes=[8, 12, 20, 24],
        decoder_hidden_size=8,
    ),
    case(
        "CLIPModel",
        lambda: {**pictures(), "input_ids": integers(53, 2, 7), "return_loss": True},
        text_config=LAYERS | WORDS,
        vision_config=PICTURES,
    ),
    ("generate", saved_loaded_and_generating),
]
record(dict(CASES))
