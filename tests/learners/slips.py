"""For each draft, a slip that its author might make, and the contract that the slip breaks."""

from pathlib import Path

DRAFTS = Path(__file__).parent / "drafts"
SLIPS = [
    ("ada", "d / (2 * (1 - eps))", "d / (2 - eps)", "reweight.normalised"),
    ("batch", "if not wrong:", "if len(wrong) <= 1:", "batch.sound"),
    ("gd", "<= 2)", "<= 3)", "step.descent"),
    ("halving", "2 * yes >= len(alive)", "3 * yes >= len(alive)", "halving.log_bound"),
    ("kmeans", "mpq(1, len(X))", "mpq(1, len(X) + 1)", "lloyd.cost_falls"),
    ("nn", "dist(e[0], q))", "sum(abs(a - b) for a, b in zip(e[0], q)))", "nearest.closest"),
    ("pa", "max(0, 1 - dot(w, z))", "abs(1 - dot(w, z))", "pa_step.loss_falls"),
    ("pocket", "best_errors = w, e\n", "best_errors = z, e\n", "pocket.never_worse"),
    ("rate", "dot(w, z) <= 0", "dot(w, z) < 0", "rate.sound"),
    ("winnow", "if on) >= n", "if on) > 2 * n", "winnow.capped"),
]


def write_with_slip(folder, name, right, wrong):
    text = (DRAFTS / f"{name}.py").read_text()
    assert text.count(right) == 1
    (folder / f"{name}.py").write_text(text.replace(right, wrong))
    return folder / f"{name}.py"
