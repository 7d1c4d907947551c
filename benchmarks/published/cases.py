"""The models. Each is built small and called once, on sizes that differ from each other."""

import importlib.util
from pathlib import Path
from typing import NamedTuple

# Install these with `--no-deps`. The last four are only what the others import.
VERSIONS = {
    "transformers": "5.27.1",
    "timm": "1.0.32",
    "vit-pytorch": "1.26.14",
    "x-transformers": "2.35.32",
    "denoising-diffusion-pytorch": "2.3.4",
    "monai": "1.6.2",
    "mambapy": "1.2.0",
    "segmentation-models-pytorch": "0.6.0",
    "einx": "0.4.3",
    "frozendict": "2.5.1",
    "loguru": "0.8.0",
    "torch-einops-utils": "0.2.11",
}


class Case(NamedTuple):
    name: str
    module: str
    names: str  # those that the call imports from the module
    call: str

    @property
    def package(self) -> str:
        return self.module.partition(".")[0]

    @property
    def folder(self) -> Path:
        spec = importlib.util.find_spec(self.package)
        if spec is None or spec.origin is None:
            raise ModuleNotFoundError(f"{self.name} needs the package {self.package}")
        return Path(spec.origin).parent

    @property
    def program(self) -> str:
        return f"import torch\nfrom {self.module} import {self.names}\n{self.call}\n"


def _transformers(folder: str, model: str, config: str, options: str, inputs: str) -> Case:
    module = f"transformers.models.{folder}.modeling_{folder}"
    return Case(folder, module, f"{model}, {config}", f"{model}({config}({options}))({inputs})")


def _model(name: str, module: str, model: str, options: str, inputs: str) -> Case:
    return Case(name, module, model, f"{model}({options})({inputs})")


def _timm(name: str, model: str, options: str, side: int) -> Case:
    inputs = f"torch.randn(2, 3, {side}, {side})"
    return _model(name, f"timm.models.{name}", model, f"num_classes=11, {options}", inputs)


def _vit(name: str, model: str, options: str, side: int) -> Case:
    inputs = f"torch.randn(2, 3, {side}, {side})"
    options = f"num_classes=11, {options}"
    return _model(f"vit_pytorch.{name}", f"vit_pytorch.{name}", model, options, inputs)


_TOKENS = "torch.randint(3, 53, (2, 7))"
_LABELLED = f"{_TOKENS}, labels={_TOKENS}"
_MASKED = f"{_TOKENS}, attention_mask=torch.ones(2, 7, dtype=torch.long)"
_LAYERS = "hidden_size=48, intermediate_size=40, num_hidden_layers=2, num_attention_heads=4"
_DECODER = f"vocab_size=53, {_LAYERS}, num_key_value_heads=2, pad_token_id=0"
_EAGER = "attn_implementation='eager'"
_IMAGES = "torch.randn(2, 3, 32, 32)"

# The checker was developed against these.
STUDIED = [
    _transformers("llama", "LlamaForCausalLM", "LlamaConfig", f"{_DECODER}, {_EAGER}", _LABELLED),
    _transformers(
        "gpt2",
        "GPT2LMHeadModel",
        "GPT2Config",
        "vocab_size=53, n_positions=19, n_embd=48, n_layer=2, n_head=4",
        _TOKENS,
    ),
    _transformers("bert", "BertForMaskedLM", "BertConfig", f"vocab_size=53, {_LAYERS}", _MASKED),
    _transformers(
        "t5",
        "T5ForConditionalGeneration",
        "T5Config",
        "vocab_size=53, d_model=48, d_kv=10, d_ff=36, num_layers=2, num_heads=4",
        f"{_TOKENS}, decoder_input_ids=torch.randint(53, (2, 5))",
    ),
    _transformers(
        "vit",
        "ViTForImageClassification",
        "ViTConfig",
        f"{_LAYERS}, image_size=32, patch_size=8, num_labels=11",
        _IMAGES,
    ),
    _transformers(
        "mixtral",
        "MixtralForCausalLM",
        "MixtralConfig",
        f"{_DECODER}, num_local_experts=5",
        _TOKENS,
    ),
    _transformers(
        "whisper",
        "WhisperModel",
        "WhisperConfig",
        "vocab_size=53, num_mel_bins=10, d_model=48, encoder_layers=2, decoder_layers=2, "
        "encoder_attention_heads=4, decoder_attention_heads=4, encoder_ffn_dim=40, "
        "decoder_ffn_dim=36, max_source_positions=9, max_target_positions=19, pad_token_id=0",
        f"torch.randn(2, 10, 18), decoder_input_ids={_TOKENS}",
    ),
    _timm(
        "vision_transformer",
        "VisionTransformer",
        "img_size=32, patch_size=8, embed_dim=48, depth=2, num_heads=4",
        32,
    ),
    Case(
        "resnet",
        "timm.models.resnet",
        "ResNet, Bottleneck",
        f"ResNet(Bottleneck, (1, 2, 1, 1), num_classes=11, channels=(8, 12, 20, 24))({_IMAGES})",
    ),
    _timm("convnext", "ConvNeXt", "depths=(1, 1, 2, 1), dims=(8, 12, 20, 24)", 64),
    _timm(
        "swin_transformer",
        "SwinTransformer",
        "img_size=48, embed_dim=20, depths=(2, 2), num_heads=(2, 4), window_size=3",
        48,
    ),
    _timm("mlp_mixer", "MlpMixer", "img_size=32, patch_size=8, num_blocks=2, embed_dim=20", 32),
    _model(
        "efficientnet",
        "timm.models.efficientnet",
        "efficientnet_b0",
        "num_classes=11",
        _IMAGES,
    ),
    _vit(
        "vit",
        "ViT",
        "image_size=32, patch_size=8, dim=20, depth=2, heads=4, dim_head=6, mlp_dim=28",
        32,
    ),
    _vit("max_vit", "MaxViT", "dim=12, dim_head=4, depth=(1, 1), window_size=3", 48),
    _vit(
        "cait",
        "CaiT",
        "image_size=32, patch_size=8, dim=20, depth=2, cls_depth=1, heads=4, mlp_dim=28",
        32,
    ),
    Case(
        "x_transformers",
        "x_transformers.x_transformers",
        "TransformerWrapper, Decoder",
        "layers = Decoder(dim=48, depth=2, heads=4, rotary_pos_emb=True)\n"
        f"TransformerWrapper(num_tokens=53, max_seq_len=19, attn_layers=layers)({_TOKENS})",
    ),
    Case(
        "diffusion",
        "denoising_diffusion_pytorch.denoising_diffusion_pytorch",
        "Unet, GaussianDiffusion",
        "model = Unet(dim=12, dim_mults=(1, 2), attn_dim_head=5)\n"
        "GaussianDiffusion(model, image_size=16, timesteps=9)(torch.rand(2, 3, 16, 16))",
    ),
    _model(
        "monai.unet",
        "monai.networks.nets.unet",
        "UNet",
        "2, 3, 5, channels=(4, 6, 10), strides=(2, 2), num_res_units=2",
        "torch.randn(2, 3, 16, 24)",
    ),
    Case(
        "mambapy",
        "mambapy.mamba",
        "Mamba, MambaConfig",
        "Mamba(MambaConfig(d_model=20, n_layers=2, d_state=6))(torch.randn(3, 7, 20))",
    ),
    _model(
        "smp.unet",
        "segmentation_models_pytorch.decoders.unet.model",
        "Unet",
        "'mit_b0', encoder_weights=None, classes=5",
        "torch.randn(2, 3, 64, 96)",
    ),
]

# These were first run when that work was done.
SET_ASIDE = [
    _transformers(
        "gemma2", "Gemma2ForCausalLM", "Gemma2Config", f"{_DECODER}, head_dim=10", _MASKED
    ),
    _transformers(
        "gpt_neox", "GPTNeoXForCausalLM", "GPTNeoXConfig", f"vocab_size=53, {_LAYERS}", _LABELLED
    ),
    _transformers(
        "segformer",
        "SegformerForSemanticSegmentation",
        "SegformerConfig",
        "depths=[1, 1, 1, 1], hidden_sizes=[8, 12, 20, 24], decoder_hidden_size=28",
        "torch.randn(2, 3, 64, 96)",
    ),
    _timm("xcit", "Xcit", "img_size=32, patch_size=8, embed_dim=48, depth=2, num_heads=4", 32),
    _timm(
        "pvt_v2",
        "PyramidVisionTransformerV2",
        "depths=(1, 1, 1, 1), embed_dims=(8, 12, 20, 24)",
        64,
    ),
    _vit(
        "cross_vit",
        "CrossViT",
        "image_size=48, sm_dim=20, lg_dim=28, depth=1, sm_enc_mlp_dim=36, lg_enc_mlp_dim=44",
        48,
    ),
    _model(
        "karras_unet",
        "denoising_diffusion_pytorch.karras_unet",
        "KarrasUnet",
        "image_size=16, dim=12, dim_max=48, num_downsamples=1, num_blocks_per_stage=1, "
        "attn_res=(8,), attn_dim_head=6",
        "torch.randn(2, 4, 16, 16), torch.ones(2)",
    ),
    _model(
        "monai.swin_unetr",
        "monai.networks.nets.swin_unetr",
        "SwinUNETR",
        "3, 5, feature_size=12, spatial_dims=2",
        "torch.randn(2, 3, 64, 96)",
    ),
]

CASES = STUDIED + SET_ASIDE
