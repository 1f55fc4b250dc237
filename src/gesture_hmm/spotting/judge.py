"""The classifier's word on a clip, and on what a chain proposes."""

from __future__ import annotations

from typing import Final, NamedTuple

from gesture_hmm.classifier import Classifier, Verdict
from gesture_hmm.default import DefaultClassifier
from gesture_hmm.methods import classifier_class
from gesture_perception.errors import InputError
from gesture_perception.recording import Lessons, Recording, Sensor

_WEIGHT: Final = 0.45  # of the classifier's misfit in a geometric mean with the chain's
_ROUGH_CUT: Final = 1.1  # a proposal fits less well than a clip that a person cut
_DISSENT: Final = 0.1  # the power by which a low share counts against a proposal


class Opinion(NamedTuple):
    gesture: str
    misfit: float  # 0 is perfect, 1 the limit
    share: float = 1.0  # the gesture's chance against the other gestures


class Judge(NamedTuple):
    """A paper's method keeps no takes to be fitted anew with, so each refinement adds a classifier."""

    method: str
    seed: int
    classifiers: tuple[Classifier, ...] = ()

    @property
    def sensors(self) -> set[Sensor]:
        return {sensor for classifier in self.classifiers for sensor in classifier.sensors}

    def knows(self, gesture: str) -> bool:
        return any(gesture in classifier.gestures for classifier in self.classifiers)

    def refined(self, lessons: Lessons) -> Judge:
        if self.classifiers and isinstance(default := self.classifiers[0], DefaultClassifier):
            return self._replace(classifiers=(default.refined(lessons),))
        if self.classifiers and not any(lessons.takes.values()):
            return self
        latest = classifier_class(self.method).fit(lessons, self.seed)
        return self._replace(classifiers=(latest, *self.classifiers))

    def warned_of(self, lookalikes: list[Recording]) -> Judge:
        """Only the default classifier can learn what is no gesture."""
        if lookalikes and isinstance(default := self.classifiers[0], DefaultClassifier):
            return self._replace(classifiers=(default.refined(Lessons({}), lookalikes),))
        return self

    def prepare(self) -> None:
        """Do now the training that a first clip with fewer joints, or no gyroscope, would wait for."""
        if isinstance(default := self.classifiers[0], DefaultClassifier):
            default.prepare()

    def classify(self, clip: Recording) -> Verdict:
        """The latest classifier that accepts the clip has the word, or else the oldest."""
        able = [each for each in self.classifiers if set(each.sensors) & set(clip.sensors)]
        for classifier in able or self.classifiers:
            if (verdict := classifier.classify(clip)).accepted:
                break
        return verdict

    def opinion(self, clip: Recording, proposal: Opinion, leniency: float) -> Opinion | None:
        """The default classifier weighs in by degrees. A paper's method names the clip, or vetoes it."""
        try:
            if not isinstance(default := self.classifiers[0], DefaultClassifier):
                best, accepted, confidence = self.classify(clip)
                return Opinion(best, proposal.misfit, confidence) if accepted else None
            shares, misfits = default.assess(clip)
        except InputError:  # too short for the method, or without a joint that it needs
            return None
        index = default.gestures.index(proposal.gesture)
        own = misfits[index] / leniency / _ROUGH_CUT
        misfit = (proposal.misfit + 1e-6) ** (1 - _WEIGHT) * own**_WEIGHT / (shares[index] + 0.02) ** _DISSENT
        return Opinion(proposal.gesture, float(misfit), float(shares[index]))
