"""The model in version1.pickle, which the first release wrote with `pickle.dumps(build())`."""

import typedtensor as tt
from typedtensor import nn


def negate(module, args, kwargs, output):
    return -output


class Restored(nn.Module):
    """It never calls `Module.__init__` or `Module.__setstate__`."""

    def __init__(self):
        self._items = ["its own"]
        self.scale = nn.Parameter(tt.ones(2))
        self.register_buffer("count", tt.zeros(1))
        self.register_buffer("scratch", tt.zeros(1), persistent=False)

    def __setstate__(self, state):
        vars(self).update(state)


def build():
    model = nn.Module()
    model.layers = nn.Sequential(
        nn.Conv1d(1, 2, 3, padding=1, padding_mode="reflect"), nn.BatchNorm1d(2), nn.Linear(3, 2)
    )
    model.attention = nn.TransformerEncoderLayer(2, 1, 2)
    model.recurrent = nn.GRU(2, 2)
    model.restored = Restored()
    model.tied = nn.ParameterList([model.restored.scale])
    model.handle = model.layers.register_forward_hook(negate, with_kwargs=True)
    for parameter in model.parameters():
        parameter.detach().copy_(tt.arange(1.0, parameter.numel() + 1).sin().view_as(parameter))
    return model.eval()
