"""TensorBoard's logs, which tensorboardX writes."""

from __future__ import annotations

import os
import warnings
from typing import Any

import tensorboardX


class SummaryWriter(tensorboardX.SummaryWriter):  # type: ignore[misc]
    def __init__(self, log_dir: Any = None, *args: Any, **kwargs: Any) -> None:
        super().__init__(log_dir and os.fspath(log_dir), *args, **kwargs)
        self.log_dir: str = self.logdir

    def get_logdir(self) -> str:
        return self.log_dir

    def add_scalar(
        self, *args: Any, new_style: bool = False, double_precision: bool = False, **kwargs: Any
    ) -> None:
        """The two flags choose between encodings that TensorBoard shows alike."""
        super().add_scalar(*args, **kwargs)

    def add_hparams(
        self,
        hparam_dict: dict[str, Any],
        metric_dict: dict[str, Any],
        hparam_domain_discrete: object = None,
        run_name: str | None = None,
        global_step: int | None = None,
    ) -> None:
        super().add_hparams(hparam_dict, metric_dict, run_name, global_step)

    def add_graph(self, *args: Any, **kwargs: Any) -> None:
        """A missing picture is no reason to stop the training that follows."""
        message = "SummaryWriter.add_graph is not supported by typedtensor; no graph was logged"
        warnings.warn(message, stacklevel=2)
