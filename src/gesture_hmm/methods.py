"""Every stage-1 method by name. Each is imported only when it is asked for, so commands start fast."""

from __future__ import annotations

from importlib import import_module
from typing import TYPE_CHECKING, Final

from gesture_perception.errors import InputError

if TYPE_CHECKING:
    from gesture_hmm.classifier import Classifier

_CLASSES: Final = {
    "default": "default.DefaultClassifier",
    "fcgm-hmm": "papers.hmms.FullCovarianceHmm",
    "dcgm-hmm": "papers.hmms.DiagonalCovarianceHmm",
    "chmm": "papers.hmms.ContinuousHmm",
    "dhmm": "papers.hmms.DiscreteHmm",
    "st-dtw": "papers.templates.SingleTemplateDtw",
    "cwt-dtw": "papers.templates.CrosswordsDtw",
    "lmnn": "papers.lmnn.Lmnn",
}
METHODS: Final = tuple(_CLASSES)


def classifier_class(name: str) -> type[Classifier]:
    if name not in _CLASSES:
        raise InputError(f"there is no method {name!r}; choose from {', '.join(METHODS)}")
    module, _, class_name = _CLASSES[name].rpartition(".")
    return getattr(import_module(f"gesture_hmm.{module}"), class_name)
