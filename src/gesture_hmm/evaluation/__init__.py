"""The papers' comparison, on anyone's takes: figures, and a page that shows them."""

from gesture_hmm.evaluation.page import write_report
from gesture_hmm.evaluation.run import Evaluation, evaluate

__all__ = ["Evaluation", "evaluate", "write_report"]
