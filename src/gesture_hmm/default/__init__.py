"""The default stage-1 classifier."""

from gesture_hmm.default.classifier import Assessment, DefaultClassifier

__all__ = ["Assessment", "DefaultClassifier"]
