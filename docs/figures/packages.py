"""The picture of the packages for docs/architecture.md."""

from matplotlib.patches import FancyBboxPatch

COLOURS = {"proved": "#b7e0cf", "trusted": "#fbd9a8", "search": "#cfe3f3", "other": "#eeeeee"}
MEANINGS = {
    "proved": "proved in Coq",
    "trusted": "trusted by a check",
    "search": "searches: never believed",
    "other": "presents the answers",
}
CENTRED = {"ha": "center", "va": "center"}
# From the top down. Each row imports only from the rows above it, and from its left.
LAYERS = [
    [("verified", "the paper, and a predicate for each claim", "proved")],
    [("_support", "text, arguments, files", "trusted")],
    [("_kernel", "Rows, the primitives, the gate", "trusted")],
    [("_cone", "searches on Rows", "search"), ("data", "from bytes to Rows", "trusted")],
    [("certificates", "the file, check, predict", "trusted")],
    [
        ("separation", "verdicts, margins", "search"),
        ("zero_one", "the fewest errors", "search"),
        ("training", "the fast perceptron", "search"),
    ],
    [(name, "", "other") for name in ("estimators", "testing", "plots", "prover", "course", "cli")],
]


def draw_packages(ax):
    for depth, layer in enumerate(LAYERS):
        width = 8 / len(layer)
        for k, (name, job, kind) in enumerate(layer):
            corner, style = (k * width + 0.1, -depth - 0.36), "round,pad=0.04"
            ax.add_patch(FancyBboxPatch(corner, width - 0.2, 0.72, style, color=COLOURS[kind]))
            middle, size = (k + 0.5) * width, 12 if job else 10
            ax.text(middle, 0.15 * bool(job) - depth, name, weight="bold", size=size, **CENTRED)
            ax.text(middle, -0.2 - depth, job, size=10, **CENTRED)
    ax.annotate("", (-0.3, 0.3), (-0.3, -6.3), arrowprops={"arrowstyle": "-|>", "color": "black"})
    ax.text(-0.55, -3, "imports point this way", rotation=90, size=11, **CENTRED)
    for kind, meaning in MEANINGS.items():
        ax.plot([], [], "s", color=COLOURS[kind], markersize=13, label=meaning)
    ax.legend(loc="lower center", ncols=4, frameon=False, fontsize=10, columnspacing=1)
    ax.set(xlim=(-0.8, 8.1), ylim=(-7.2, 0.5))
    ax.axis("off")
