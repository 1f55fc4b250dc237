"""Our HMMs as hmmlearn's, which is the independent answer in tests and the peer in benchmarks."""

from hmmlearn.hmm import GMMHMM


class _Given(GMMHMM):
    def _init(self, X, lengths=None):
        """Keep the given parameters, and skip the k-means that would run even so."""
        self.n_features = X.shape[1]
        self._init_covar_priors()
        self._fix_priors_shape()


def as_hmmlearn(start, transitions, mixtures, **settings):
    components, states = mixtures.weights.shape
    kind = "full" if mixtures.full else "diag"
    model = _Given(states, components, covariance_type=kind, init_params="", **settings)
    model.startprob_, model.transmat_ = start.copy(), transitions.copy()
    model.weights_ = mixtures.weights.T.copy()
    model.means_ = mixtures.means.swapaxes(0, 1).copy()
    covariances = mixtures.covariances.swapaxes(0, 1)
    model.covars_ = (covariances if mixtures.full else covariances.diagonal(axis1=2, axis2=3)).copy()
    return model
