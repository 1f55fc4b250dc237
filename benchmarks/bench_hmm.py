"""The first paper's HMM beside hmmlearn and pomegranate

Ten gestures of 50 takes, as the paper's eight numbers a frame, with 5 states of 5 full-covariance
Gaussians. The takes are real ones from MSRC-12 (Fothergill, Mentis, Kohli and Nowozin) where that set
is at hand, else the synthetic performer's. Every library starts from the same parameters and runs the
same five rounds on one thread; its own initialisation is not timed. A round covers all ten gestures,
and a clip is scored against all ten. hmmlearn computes the likelihood of both trained models. Since
pomegranate batches only sequences of equal length, it is also given takes stretched to one length.
hmmlearn gets a covariance prior about as small as our floor, without which it goes singular.
pomegranate is optional: `pip install pomegranate`. Times are CPU time.
"""

import logging
import time
from functools import partial
from importlib.util import find_spec

import numpy as np

from gesture_hmm.hmm.emissions import Mixtures, monomials
from gesture_hmm.hmm.kernel import Chains, final_weights
from gesture_hmm.hmm.training import baum_welch, first_mixtures
from gesture_hmm.papers.signals import distances_and_directions
from gesture_perception.performer import synthetic_lessons
from support.oracle import as_hmmlearn
from support.shared import SHARED, as_recording, dataset

GESTURES, TAKES, UNSEEN, STATES, COMPONENTS, ROUNDS = 10, 50, 10, 5, 5, 5


def recordings():
    if not SHARED.is_dir():
        return list(synthetic_lessons("skeleton", takes=6, people=10).takes.values())
    clips = {}
    for recording in dataset("msrc12").recordings:
        for clip in recording.clips():
            clips.setdefault(clip.label, []).append(clip)
    pick = np.random.default_rng(0).choice
    return [
        [as_recording(clips[name][i]) for i in pick(len(clips[name]), TAKES + UNSEEN, replace=False)]
        for name in sorted(clips)[:GESTURES]
    ]


def signals():
    raw = [[distances_and_directions(take.tracks["skeleton"]) for take in takes] for takes in recordings()]
    frames = np.concatenate([take for takes in raw for take in takes])
    centre, spread = frames.mean(axis=0), frames.std(axis=0)
    scaled = [[(take - centre) / spread for take in takes] for takes in raw]
    return [takes[:TAKES] for takes in scaled], [takes[TAKES:] for takes in scaled]


def timed(work, count, repeats=1):
    """The result of `work`, and its least milliseconds for each of `count` things."""
    times = []
    for _ in range(repeats):
        started = time.process_time()
        result = work()
        times.append(time.process_time() - started)
    return result, 1000 * min(times) / count


def first_models(taught):
    starts = [first_mixtures(takes, STATES, COMPONENTS, full=True, seed=0) for takes in taught]
    return Chains.left_to_right(GESTURES, STATES, 1), *zip(*starts, strict=True)


def ours(taught, clips):
    first = first_models(taught)
    (chains, each), round_ms = timed(lambda: baum_welch(*first, ROUNDS, least_gain=-np.inf), ROUNDS, 3)
    mixtures = Mixtures.side_by_side(each)

    def score(clip):
        return np.logaddexp.reduce(final_weights(chains, mixtures.log_likelihoods(monomials(clip, True))))

    _, clip_ms = timed(lambda: [score(clip) for clip in clips], len(clips), 5)
    models = [as_hmmlearn(*parts) for parts in zip(chains.start, chains.transitions, each, strict=True)]
    return models, round_ms, clip_ms


def hmmlearn(taught, clips):
    chains, mixtures, _ = first_models(taught)
    models = [
        as_hmmlearn(*parts, n_iter=ROUNDS, tol=-np.inf, covars_prior=0.002 * np.eye(8))
        for parts in zip(chains.start, chains.transitions, mixtures, strict=True)
    ]

    def fit():
        for model, takes in zip(models, taught, strict=True):
            model.fit(np.concatenate(takes), [len(take) for take in takes])

    _, round_ms = timed(fit, ROUNDS)
    _, clip_ms = timed(lambda: [model.score(clip) for clip in clips for model in models], len(clips), 3)
    return models, round_ms, clip_ms


def pomegranate(taught, clips):
    import torch
    from pomegranate.distributions import Normal
    from pomegranate.gmm import GeneralMixtureModel
    from pomegranate.hmm import DenseHMM

    torch.set_num_threads(1)
    tensor = partial(torch.tensor, dtype=torch.float32)  # its own precision; ours is double
    chains, mixtures, _ = first_models(taught)

    def state(mixture, index):
        parts = zip(mixture.means[:, index], mixture.covariances[:, index], strict=True)
        normals = [Normal(tensor(mean), tensor(covariance)) for mean, covariance in parts]
        return GeneralMixtureModel(normals, tensor(mixture.weights[:, index]), check_data=False)

    models = [
        DenseHMM(
            [state(mixture, index) for index in range(STATES)],
            edges=tensor(transitions),
            starts=tensor(start),
            ends=torch.full((STATES,), 1 / STATES),
            check_data=False,
        )
        for start, transitions, mixture in zip(chains.start, chains.transitions, mixtures, strict=True)
    ]
    tensors = [tensor(clip)[None] for clip in clips]
    _, clip_ms = timed(lambda: [m.log_probability(clip) for clip in tensors for m in models], len(clips), 2)

    def one_round():
        for model, takes in zip(models, taught, strict=True):
            for length in {len(take) for take in takes}:
                model.summarize(tensor(np.array([take for take in takes if len(take) == length])))
            model.from_summaries()

    return timed(one_round, 1)[1], clip_ms


def stretched(takes):
    length = round(np.mean([len(take) for take in takes]))
    return [take[np.linspace(0, len(take) - 1, length).round().astype(int)] for take in takes]


def likelihood(models, groups):
    pairs = zip(models, groups, strict=True)
    total = sum(model.score(np.concatenate(takes), list(map(len, takes))) for model, takes in pairs)
    return total / sum(len(take) for takes in groups for take in takes)


def row(what, our_ms, peer, peer_ms, goal):
    print(f"| {what} | {our_ms:.2f} ms | {peer} {peer_ms:.1f} ms | {peer_ms / our_ms:.1f}x | {goal}x |")


def main():
    logging.disable(logging.WARNING)  # hmmlearn's notes on convergence
    taught, unseen = signals()
    clips = [takes[0] for takes in unseen]
    our_models, our_round, our_clip = ours(taught, clips)
    their_models, their_round, their_clip = hmmlearn(taught, clips)
    print(f"| {'Real' if SHARED.is_dir() else 'Synthetic'} takes | Ours | Peer | Ratio | Goal |")
    print("|---|---|---|---|---|")
    row("A round of training", our_round, "hmmlearn", their_round, 30)
    row("Scoring a clip", our_clip, "hmmlearn", their_clip, 50)
    for what, groups in (("the takes", taught), ("unseen takes", unseen)):
        mine, theirs = likelihood(our_models, groups), likelihood(their_models, groups)
        print(f"| Log-likelihood a frame, {what} | {mine:.3f} | hmmlearn {theirs:.3f} | | no lower |")
    if not find_spec("pomegranate"):
        print("| pomegranate is not installed | | | | 2x |")
        return
    their_round, their_clip = pomegranate(taught, clips)
    row("A round of training", our_round, "pomegranate", their_round, 2)
    row("Scoring a clip", our_clip, "pomegranate", their_clip, 2)
    even = [stretched(takes) for takes in taught]
    row("A round, takes of one length", ours(even, clips)[1], "pomegranate", pomegranate(even, clips)[0], 2)


if __name__ == "__main__":
    main()
