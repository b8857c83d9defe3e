"""Linear classifiers whose answers come with proofs."""
