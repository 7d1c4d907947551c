"""An older way into `torch.hub`."""

from typedtensor.compat.torch import hub

load_url, tqdm = hub.load_state_dict_from_url, hub.tqdm
