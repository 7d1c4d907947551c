"""A PyTorch program that trains alone, or as one of several ranks, and gives its weights."""

import contextlib

import numpy as np
import torch
import torch.distributed as dist
from torch import nn


class Net(nn.Module):
    def __init__(self):
        super().__init__()
        self.first, self.norm = nn.Conv1d(2, 3, 2), nn.BatchNorm1d(3, momentum=None)
        self.last, self.extra, self.never = nn.Linear(9, 1), nn.Linear(9, 1), nn.Linear(1, 1)

    def forward(self, x, is_even):
        features = self.norm(self.first(x)).tanh().flatten(1)
        output = self.last(features)
        # With two ranks, only the first has even samples.
        return {"y": output + self.extra(features) * is_even if is_even.any() else output}


def train():
    rank, size = (dist.get_rank(), dist.get_world_size()) if dist.is_initialized() else (0, 1)
    random = np.random.default_rng(0)
    inputs, targets = (torch.tensor(random.normal(size=shape)) for shape in ((24, 2, 4), (24, 1)))
    is_even = (torch.arange(24) % 2 == 0).double()[:, None]
    samples = torch.utils.data.TensorDataset(inputs, is_even, targets)
    sampler = torch.utils.data.DistributedSampler(samples, size, rank, shuffle=False)
    loader = torch.utils.data.DataLoader(samples, 6 // size, sampler=sampler)

    model = net = Net().double()
    for parameter in net.parameters():
        parameter.data = torch.tensor(random.normal(size=parameter.shape) + rank)
    net.last.bias.requires_grad_(False)
    if size > 1:
        net = nn.SyncBatchNorm.convert_sync_batchnorm(net)
        model = nn.parallel.DistributedDataParallel(
            net, bucket_cap_mb=1e-4, gradient_as_bucket_view=size == 3
        )
    optimizer = torch.optim.SGD(net.parameters(), 0.05, momentum=0.9, weight_decay=0.1)
    for _ in range(3):
        for step, (x, even, y) in enumerate(loader):
            accumulates = step % 2 == 0
            with model.no_sync() if accumulates and size > 1 else contextlib.nullcontext():
                (model(x, even)["y"] - y).square().mean().backward()
            if not accumulates:
                optimizer.step()
                optimizer.zero_grad()
        net.last.bias.requires_grad_(True)
    return {name: tensor.tolist() for name, tensor in net.state_dict().items()}
