"""Coq proofs about the Python in `certron.verified`. Run them with `python -m proofs.coq`."""
