"""Short chains of arithmetic, and optimiser steps, each in one pass over memory."""

from typedtensor._native.functions_fused import *  # noqa: F403
