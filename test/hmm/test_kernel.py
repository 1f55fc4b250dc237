"""The kernel and Baum-Welch, against hmmlearn and against sums over every path."""

from itertools import pairwise, product

import numpy as np
import pytest
from hmmlearn.hmm import CategoricalHMM

from gesture_hmm.hmm import emissions, training
from gesture_hmm.hmm.emissions import Mixtures, Symbols, monomials
from gesture_hmm.hmm.kernel import Chains, Lanes, final_weights, forward, posteriors, viterbi
from gesture_hmm.hmm.training import Sequences, baum_welch, first_mixtures
from support.oracle import as_hmmlearn

STATES, WIDTH = 4, 3
LENGTHS, CHAIN_OF = [7, 1, 30, 2, 30, 12], [0, 1, 2, 1, 0, 2]


def random_chains(rng, shape):
    allowed = (
        np.ones((3, STATES, STATES))
        if shape == "ergodic"
        else Chains.left_to_right(3, STATES, shape).transitions
    )
    weights = allowed * rng.uniform(0.1, 1, allowed.shape)
    start = rng.dirichlet(np.ones(STATES), 3) if shape == "ergodic" else np.eye(STATES)[[0, 0, 0]]
    return Chains(start, weights / weights.sum(axis=2, keepdims=True))


def random_mixtures(rng, full, scale=1.0):
    roots = rng.normal(size=(2, STATES, WIDTH, WIDTH))
    covariances = (roots @ roots.swapaxes(2, 3) + np.eye(WIDTH)) * (1 if full else np.eye(WIDTH))
    weights = rng.dirichlet(np.ones(2), STATES).T
    return Mixtures(weights, rng.normal(size=(2, STATES, WIDTH)), scale * covariances, full)


def ramps(rng, count=12):
    return [np.linspace(-2, 2, n)[:, None] + rng.normal(size=(n, WIDTH)) for n in rng.integers(30, 50, count)]


def likelihood(chains, mixtures, data):
    lanes = Lanes(data.lengths, [0] * len(data.lengths))
    return posteriors(chains, lanes, mixtures.log_likelihoods(data.observed)).log_likelihoods.sum()


@pytest.fixture
def no_priors(monkeypatch):
    for name in ("PRIOR_FRAMES", "PRIOR_SYMBOLS", "VARIANCE_FLOOR"):
        monkeypatch.setattr(emissions, name, 0)
    monkeypatch.setattr(training, "PRIOR_MOVES", 0)


@pytest.mark.parametrize("scale", [1, 1e-4], ids=["broad", "so narrow that scaled arithmetic underflows"])
@pytest.mark.parametrize("full", [True, False])
@pytest.mark.parametrize("shape", ["ergodic", 1, 2])
def test_likelihoods_paths_and_occupancy_are_hmmlearns(shape, full, scale):
    rng = np.random.default_rng(0)
    chains, each = random_chains(rng, shape), [random_mixtures(rng, full, scale) for _ in range(3)]
    oracles = [as_hmmlearn(*parts) for parts in zip(chains.start, chains.transitions, each, strict=True)]
    clips = [rng.normal(size=(length, WIDTH)) for length in LENGTHS]
    cases = list(zip(clips, CHAIN_OF, strict=True))
    lanes = Lanes(LENGTHS, CHAIN_OF)
    emitted = np.hstack([each[chain].log_likelihoods(monomials(clip, full)) for clip, chain in cases])

    found = posteriors(chains, lanes, emitted)
    assert found.log_likelihoods == pytest.approx([oracles[chain].score(clip) for clip, chain in cases])
    expected = np.vstack([oracles[chain].predict_proba(clip) for clip, chain in cases])
    np.testing.assert_allclose(found.occupancy.T, expected, atol=1e-6)
    for path, (clip, chain) in zip(viterbi(chains, lanes, emitted), cases, strict=True):
        assert path.tolist() == oracles[chain].predict(clip).tolist()

    against_all = Mixtures.side_by_side(each).log_likelihoods(monomials(clips[2], full))
    scores = np.logaddexp.reduce(final_weights(chains, against_all))
    assert scores == pytest.approx([oracle.score(clips[2]) for oracle in oracles])


def test_expected_moves_are_the_sum_over_every_path():
    rng = np.random.default_rng(1)
    chains, lengths, chain_of = random_chains(rng, 2), [4, 1, 3, 5], [0, 0, 2, 0]
    chances = [rng.uniform(0.01, 1, (STATES, length)) for length in lengths]
    expected = np.zeros_like(chains.transitions)
    for emitted, chain in zip(chances, chain_of, strict=True):
        weights = {
            path: chains.start[chain, path[0]]
            * np.prod([chains.transitions[chain][move] for move in pairwise(path)])
            * emitted[path, range(len(path))].prod()
            for path in product(range(STATES), repeat=emitted.shape[1])
        }
        total = sum(weights.values())
        for path, weight in weights.items():
            for move in pairwise(path):
                expected[chain][move] += weight / total
    found = posteriors(chains, Lanes(lengths, chain_of), np.log(np.hstack(chances)))
    np.testing.assert_allclose(found.moves, expected, atol=1e-12)


def test_the_textbook_umbrella_world():
    """Russell and Norvig: after two days with an umbrella, rain has the probability 0.883."""
    chains = Chains(np.array([[0.5, 0.5]]), np.array([[[0.7, 0.3], [0.3, 0.7]]]))
    alpha = np.exp(forward(chains, Lanes([2], [0]), np.log([[0.9, 0.9], [0.2, 0.2]])))
    assert alpha[0] / alpha.sum(axis=0) == pytest.approx([0.818, 0.883], abs=5e-4)


@pytest.mark.parametrize("full", [True, False])
def test_a_round_of_gaussians_is_hmmlearns(full, no_priors):
    takes = ramps(np.random.default_rng(2))
    first, data = first_mixtures(takes, 3, 2, full, seed=0)
    start = Chains.left_to_right(1, 3, 1)
    oracle = as_hmmlearn(start.start[0], start.transitions[0], first, n_iter=1)
    oracle.fit(np.vstack(takes), data.lengths)
    chains, (mixtures,) = baum_welch(start, [first], [data], rounds=1)

    ours = as_hmmlearn(chains.start[0], chains.transitions[0], mixtures)
    for name in ("transmat_", "weights_", "means_"):
        np.testing.assert_allclose(getattr(ours, name), getattr(oracle, name), atol=1e-8)
    # hmmlearn takes the scatter about the means from before the round, which adds the shift's square.
    shift = (mixtures.means - first.means).swapaxes(0, 1)
    squared = shift[..., :, None] * shift[..., None, :] if full else shift**2
    np.testing.assert_allclose(ours.covars_ + squared, oracle.covars_, atol=1e-8)


def test_rounds_of_symbols_are_hmmlearns(no_priors):
    rng = np.random.default_rng(3)
    data = Sequences(rng.integers(0, 5, sum(LENGTHS)), LENGTHS)
    start, first = Chains.left_to_right(1, STATES, 2), Symbols(rng.dirichlet(np.ones(5), STATES))
    oracle = CategoricalHMM(STATES, n_features=5, init_params="", n_iter=4, tol=-np.inf)
    oracle.startprob_, oracle.transmat_, oracle.emissionprob_ = (
        start.start[0],
        start.transitions[0],
        first.chances,
    )
    chains, (symbols,) = baum_welch(start, [first], [data], rounds=4)
    oracle.fit(data.observed[:, None], LENGTHS)
    np.testing.assert_allclose(chains.transitions[0], oracle.transmat_, atol=1e-9)
    np.testing.assert_allclose(symbols.chances, oracle.emissionprob_, atol=1e-9)


def test_an_hmm_trains_the_same_in_a_batch_as_alone():
    rng = np.random.default_rng(4)
    starts = [first_mixtures(ramps(rng, count), 3, 2, True, seed=0) for count in (1, 12, 4)]
    chains, together = baum_welch(Chains.left_to_right(3, 3, 1), *zip(*starts, strict=True))
    for index, (first, data) in enumerate(starts):
        flat = Chains.left_to_right(1, 3, 1)
        chain, (alone,) = baum_welch(flat, [first], [data])
        np.testing.assert_allclose(chains.transitions[index], chain.transitions[0], atol=1e-8)
        np.testing.assert_allclose(together[index].means, alone.means, atol=1e-8)
        assert likelihood(chain, alone, data) > likelihood(flat, first, data)


THIN = {
    "states that no frame reaches": lambda take: [take[:2]],
    "one frame": lambda take: [take[:1]],
    "a constant axis": lambda take: [take * [1, 0, 1]],
    "every axis constant": lambda take: [take * 0],
    "two axes the same": lambda take: [take[:, [0, 0, 1]]],
    "duplicate takes": lambda take: [take] * 30,
}


@pytest.mark.filterwarnings("error")
@pytest.mark.parametrize("full", [True, False])
@pytest.mark.parametrize("thin", THIN)
def test_thin_data_stays_finite_and_forbidden_transitions_stay_zero(thin, full):
    rng = np.random.default_rng(5)
    first, data = first_mixtures(THIN[thin](ramps(rng)[0]), 5, 5, full, seed=0)
    start = Chains.left_to_right(1, 5, 1)
    chains, (mixtures,) = baum_welch(start, [first], [data])
    assert np.array_equal(chains.transitions > 0, start.transitions > 0)
    assert chains.transitions.sum(axis=2) == pytest.approx(1)
    far = Sequences(monomials(100 * rng.normal(size=(20, WIDTH)), full), [20])
    assert np.isfinite([likelihood(chains, mixtures, data), likelihood(chains, mixtures, far)]).all()
