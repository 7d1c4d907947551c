"""The events of a dispatch mode that only watches. native/python/dispatch_modes.cpp sends them."""

from __future__ import annotations

from typing import Any

from typedtensor import _native
from typedtensor._native import Tensor


class Observer:
    """Its methods run without gradient, and the calls that they make are not observed."""

    def begin(self) -> Any:
        """A call or a node is about to run. The event that ends it gets the result as `token`."""

    def called(self, token: Any, name: str, inputs: list[Tensor], results: list[Tensor]) -> None:
        """An operation that the user called has returned."""

    def recorded(self, node: _native.Node) -> None:
        """A forward call has added a node to the graph."""

    def differentiated(
        self, token: Any, node: _native.Node, gradients: list[Tensor | None]
    ) -> None:
        """A node has given the gradients of its inputs."""

    def failed(self, node: _native.Node, error: BaseException) -> None:
        """A node has raised."""
