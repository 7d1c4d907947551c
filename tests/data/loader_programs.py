"""Programs that test_workers.py runs as scripts."""

import multiprocessing
import os
import random
import signal
import sys
import time

import numpy as np

import typedtensor as tt
from typedtensor.utils import data


class Draws(data.Dataset):
    def __init__(self, reads):
        self.rows, self.reads = tt.arange(4), reads

    def __len__(self):
        return 4

    def __getitem__(self, index):
        with self.reads.get_lock():
            self.reads.value += 1
        return self.rows[index], tt.rand(()), random.random(), np.random.random()


class Stuck(data.Dataset):
    def __len__(self):
        return 4

    def __getitem__(self, index):
        os.write(1, f"{os.getpid()}\n".encode())
        time.sleep(600)


def same_as_fork(method):
    def epoch(method):
        tt.manual_seed(0)
        reads = multiprocessing.get_context(method).Value("i", 0)
        loader = data.DataLoader(Draws(reads), 2, num_workers=2, multiprocessing_context=method)
        return [[field.tolist() for field in batch] for batch in loader], reads.value

    assert epoch(method) == epoch("fork")


def stuck():
    # A job that a shell starts in the background inherits an ignored SIGINT.
    signal.signal(signal.SIGINT, signal.default_int_handler)
    list(data.DataLoader(Stuck(), num_workers=2))


def unguarded():
    list(data.DataLoader(tt.zeros(10**6), num_workers=1, multiprocessing_context="spawn"))


if __name__ == "__main__" or sys.argv[1] == "unguarded":
    globals()[sys.argv[1]](*sys.argv[2:])
