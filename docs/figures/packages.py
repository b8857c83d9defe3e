"""The pictures for docs/architecture.md: the packages, and the way of a table."""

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
    [
        ("verified", "the paper, and each claim's predicate", "proved"),
        ("_support", "text, arguments, files", "trusted"),
    ],
    [("_kernel", "Rows, the primitives, the gate", "trusted")],
    [("_cone", "searches on Rows", "search")],
    [
        ("_tables", "any input to a Source", "trusted"),
        ("_design", "Spec, the families", "trusted"),
        ("data", "load, Dataset", "trusted"),
    ],
    [("certificates", "the file, check, predict", "trusted")],
    [
        ("separation", "verdicts, margins", "search"),
        ("zero_one", "the fewest errors", "search"),
        ("training", "the fast perceptron", "search"),
    ],
    [(name, "", "other") for name in ("estimators", "testing", "plots", "prover", "course", "cli")],
]
# Each stage of a table's way: where it stands, what it is, and its colour.
STAGES = {
    "Input": ((0, 0), "file, frame, array,\nmodel or Dask", "other"),
    "Source": ((0, -2), "typed columns,\nin one part or many", "trusted"),
    "Spec": ((4, 0), "columns, levels, classes,\nterms, family", "trusted"),
    "Dataset": ((4, -2), "the model's columns,\nfor each part", "trusted"),
    "Rows": ((4, -4), "exact vectors z", "trusted"),
    "Search": ((4, -6), "finds a model\nor a witness", "search"),
    "Gate": ((8, -4), "runs the proved\npredicates", "trusted"),
    "Certificate": ((8, 0), "the Spec, a model,\nits claims", "other"),
}
# An arrow's two ends, its words, and where those stand.
STEPS = [
    ((0, -0.6), (0, -1.4), "open", (0.4, -1)),
    ((1.1, -1.4), (2.6, -0.3), "infer", (2.25, -1)),
    ((1.4, -2), (2.6, -2), "apply", (2, -2.25)),
    ((4, -0.6), (4, -1.4), "encodes", (4.6, -1)),
    ((4, -2.6), (4, -3.4), "by the family", (4.85, -3)),
    ((4, -4.6), (4, -5.4), "", (0, 0)),
    ((5.4, -4), (6.6, -4), "", (0, 0)),
    ((5.4, -6), (7.6, -4.6), "claims and\nevidence", (7.3, -5.6)),
    ((8, -3.4), (8, -0.6), "if all hold", (8.65, -2)),
    ((5.4, 0.15), (6.6, 0.15), "saved", (6, 0.4)),
    ((6.6, -0.15), (5.4, -0.15), "check,\npredict", (6, -0.6)),
]
ARROW = {"arrowstyle": "-|>", "color": "black"}


def draw_table(ax):
    for name, ((x, y), job, kind) in STAGES.items():
        box = FancyBboxPatch((x - 1.35, y - 0.55), 2.7, 1.1, "round,pad=0.04", color=COLOURS[kind])
        ax.add_patch(box)
        ax.text(x, y + 0.3, name, weight="bold", size=12, **CENTRED)
        ax.text(x, y - 0.2, job, size=10, **CENTRED)
    for start, end, words, place in STEPS:
        ax.annotate("", end, start, arrowprops=ARROW)
        ax.text(*place, words, size=10, style="italic", **CENTRED)
    for kind in ("trusted", "search"):
        ax.plot([], [], "s", color=COLOURS[kind], markersize=13, label=MEANINGS[kind])
    ax.legend(loc="lower left", frameon=False, fontsize=10)
    ax.set(xlim=(-1.5, 9.5), ylim=(-6.7, 0.7))
    ax.axis("off")


def draw_packages(ax):
    for depth, layer in enumerate(LAYERS):
        width = 8 / len(layer)
        for k, (name, job, kind) in enumerate(layer):
            corner, style = (k * width + 0.1, -depth - 0.36), "round,pad=0.04"
            ax.add_patch(FancyBboxPatch(corner, width - 0.2, 0.72, style, color=COLOURS[kind]))
            middle, size = (k + 0.5) * width, 12 if job else 10
            ax.text(middle, 0.15 * bool(job) - depth, name, weight="bold", size=size, **CENTRED)
            ax.text(middle, -0.2 - depth, job, size=10, **CENTRED)
    ax.annotate("", (-0.3, 0.3), (-0.3, -6.3), arrowprops=ARROW)
    ax.text(-0.55, -3, "imports point up, and to the left", rotation=90, size=11, **CENTRED)
    for kind, meaning in MEANINGS.items():
        ax.plot([], [], "s", color=COLOURS[kind], markersize=13, label=meaning)
    ax.legend(loc="lower center", ncols=4, frameon=False, fontsize=10, columnspacing=1)
    ax.set(xlim=(-0.8, 8.1), ylim=(-7.2, 0.5))
    ax.axis("off")
