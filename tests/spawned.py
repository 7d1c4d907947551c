"""What a spawned process runs. It must import this by name, as it cannot a test's module."""


def double_each(_, inbox, outbox):
    for tensor in inbox.get():
        tensor.detach().mul_(2)
        outbox.put((type(tensor), tensor.names, tensor.is_shared()))
