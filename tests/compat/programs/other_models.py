"""Models of timm, vit-pytorch, x-transformers and denoising-diffusion-pytorch."""

import importlib
import sys
from importlib.machinery import ModuleSpec
from unittest import mock

import torch
from recording import floats, integers, record


class StandIns:
    """The packages import these for data and training, which no model here uses."""

    def find_spec(self, name, *_):
        absent = name.partition(".")[0] in (
            "torchvision",
            "accelerate",
            "ema_pytorch",
            "assoc_scan",
        )
        return ModuleSpec(name, self, is_package=True) if absent else None

    def create_module(self, spec):
        kinds = {name: type(name, (), {}) for name in ("FrozenBatchNorm2d", "ToTensor")}
        return mock.MagicMock(**kinds)

    def exec_module(self, module):
        pass


def classifier(path, side=32, **options):
    def made():
        module, _, name = path.rpartition(".")
        model = getattr(importlib.import_module(module), name)(num_classes=11, **options).eval()
        return model, lambda: model(floats(2, 3, side, side))

    return path, made


def transformer(name, **options):
    def made():
        from x_transformers import Decoder, TransformerWrapper

        layers = Decoder(dim=32, depth=2, heads=4, attn_dim_head=32, **options)
        model = TransformerWrapper(num_tokens=53, max_seq_len=19, attn_layers=layers)
        return model, lambda: model(
            integers(53, 2, 7), mask=torch.arange(7) < torch.tensor([[7], [5]])
        )

    return f"x_transformers {name}", made


def training_resnet():
    from timm.models.resnet import Bottleneck, ResNet

    model = ResNet(Bottleneck, (1, 1, 1, 1), num_classes=11, channels=(8, 12, 20, 24))
    return model, lambda: (model(floats(4, 3, 64, 64)), dict(model.named_buffers()))


def diffusion():
    from denoising_diffusion_pytorch import GaussianDiffusion, Unet

    model = GaussianDiffusion(
        Unet(dim=8, dim_mults=(1, 2), attn_dim_head=4), image_size=16, timesteps=9
    )

    def run():
        images, steps = floats(2, 3, 16, 16), torch.tensor([2, 7])
        assert model.sample(batch_size=1).isfinite().all()
        return model.p_losses(images, steps, floats(2, 3, 16, 16)), model.p_mean_variance(
            images, steps
        )

    return model, run


def karras_unet():
    from denoising_diffusion_pytorch.karras_unet import KarrasUnet

    sizes = {"dim": 12, "dim_max": 48, "num_downsamples": 1, "num_blocks_per_stage": 1}
    model = KarrasUnet(image_size=16, attn_res=(8,), attn_dim_head=6, dropout=0, **sizes)
    return model, lambda: model(floats(2, 4, 16, 16), torch.ones(2))


PATCHES = {"img_size": 32, "patch_size": 8, "embed_dim": 24}
VIT = {"image_size": 32, "patch_size": 8, "dim": 20, "depth": 2, "heads": 4, "mlp_dim": 28}
CASES = [
    ("timm resnet, training", training_resnet),
    classifier("timm.models.VisionTransformer", **PATCHES, depth=2, num_heads=4),
    classifier("timm.models.Xcit", **PATCHES, depth=2, num_heads=4),
    classifier("timm.models.MlpMixer", **PATCHES, num_blocks=2),
    classifier("timm.models.ConvNeXt", depths=(1, 1, 2, 1), dims=(8, 12, 20, 24)),
    classifier(
        "timm.models.SwinTransformer",
        48,
        img_size=48,
        embed_dim=20,
        depths=(2, 2),
        num_heads=(2, 4),
        window_size=3,
    ),
    classifier("timm.models.test_efficientnet"),
    classifier("timm.models.test_nfnet"),
    classifier("vit_pytorch.ViT", **VIT),
    classifier("vit_pytorch.SimpleViT", **VIT),
    classifier("vit_pytorch.cait.CaiT", **VIT, cls_depth=1),
    classifier("vit_pytorch.max_vit.MaxViT", 48, dim=12, dim_head=4, depth=(1, 1), window_size=3),
    transformer("rotary", rotary_pos_emb=True, attn_flash=True, use_rmsnorm=True, ff_glu=True),
    transformer("alibi", alibi_pos_bias=True, attn_pre_talking_heads=True, attn_num_mem_kv=2),
    transformer("relative", rel_pos_bias=True, attn_kv_heads=2, gate_residual=True),
    ("diffusion", diffusion),
    ("karras_unet", karras_unet),
]
sys.meta_path.insert(0, StandIns())
record(dict(CASES))
