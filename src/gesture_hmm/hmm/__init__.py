"""Hidden Markov models in batches: one kernel, and the emission models and training built on it."""
