"""Dtype groups at run time."""

from typing import Annotated

from typedtensor._hints.groups import GROUPS

STANDARD_GROUPS = dict.fromkeys(GROUPS, Annotated)
