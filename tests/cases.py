"""Small hard inputs with their exact answers."""

from typing import NamedTuple


class Case(NamedTuple):
    name: str
    X: list
    y: list
    verdict: str
    separated_rows: list
    coefficients: list
    fewest_errors: int


CASES = [
    Case(
        "timestamps",
        [[str(1_700_000_000_000 + i)] for i in range(10)],
        [0, 0, 0, 0, 0, 1, 1, 1, 1, 1],
        "complete",
        [0, 1, 2, 3, 4, 5, 6, 7, 8, 9],
        ["-inf", "+inf"],
        0,
    ),
    Case(
        "offset",
        [["10"], ["11"], ["12"], ["13"]],
        [0, 0, 1, 1],
        "complete",
        [0, 1, 2, 3],
        ["-inf", "+inf"],
        0,
    ),
    Case(
        "slow",
        [["100"], ["101"], ["102"], ["103"]],
        [0, 0, 1, 1],
        "complete",
        [0, 1, 2, 3],
        ["-inf", "+inf"],
        0,
    ),
    Case(
        "thin gap",
        [["0"], ["1"], ["1.0000000001"], ["2"]],
        [0, 0, 1, 1],
        "complete",
        [0, 1, 2, 3],
        ["-inf", "+inf"],
        0,
    ),
    Case(
        "thin overlap",
        [["0"], ["1.00000001"], ["1"], ["2"]],
        [0, 0, 1, 1],
        "overlap",
        [],
        ["finite", "finite"],
        1,
    ),
    Case(
        "large units",
        [["10000"], ["20000"], ["30000"], ["40000"]],
        [0, 0, 1, 1],
        "complete",
        [0, 1, 2, 3],
        ["-inf", "+inf"],
        0,
    ),
    Case(
        "small units",
        [["1e-10"], ["2e-10"], ["3e-10"], ["4e-10"]],
        [0, 1, 0, 1],
        "overlap",
        [],
        ["finite", "finite"],
        1,
    ),
    Case(
        "beyond doubles",
        [["0"], ["18446744073709551616"], ["18446744073709551617"], ["36893488147419103232"]],
        [0, 0, 1, 1],
        "complete",
        [0, 1, 2, 3],
        ["-inf", "+inf"],
        0,
    ),
    Case(
        "beyond the double range",
        [["1e400"], ["2e400"], ["3e400"], ["4e400"]],
        [0, 0, 1, 1],
        "complete",
        [0, 1, 2, 3],
        ["-inf", "+inf"],
        0,
    ),
    Case(
        "decimal midpoint",
        [["0.1", "0.3"], ["0.3", "0.1"], ["0.2", "0.2"]],
        [1, 1, 0],
        "overlap",
        [],
        ["undetermined", "undetermined", "undetermined"],
        1,
    ),
    Case(
        "xor",
        [["0", "0"], ["1", "1"], ["0", "1"], ["1", "0"]],
        [0, 0, 1, 1],
        "overlap",
        [],
        ["finite", "finite", "finite"],
        1,
    ),
    Case(
        "empty cell of a 2x2 table",
        [["0"], ["0"], ["0"], ["0"], ["1"], ["1"]],
        [0, 1, 0, 1, 1, 1],
        "quasi-complete",
        [4, 5],
        ["finite", "+inf"],
        2,
    ),
    Case(
        "saturated",
        [["0"], ["0"], ["0"], ["0"], ["1"], ["1"], ["1"], ["1"]],
        [1, 0, 0, 0, 1, 1, 1, 0],
        "overlap",
        [],
        ["finite", "finite"],
        2,
    ),
    Case(
        "free intercept",
        [["-2"], ["-1"], ["1"], ["2"]],
        [0, 0, 1, 1],
        "complete",
        [0, 1, 2, 3],
        ["undetermined", "+inf"],
        0,
    ),
    Case(
        "tie on the boundary",
        [["1"], ["2"], ["2"], ["3"]],
        [0, 0, 1, 1],
        "quasi-complete",
        [0, 3],
        ["-inf", "+inf"],
        1,
    ),
    Case(
        "collinear columns",
        [["1", "2"], ["2", "4"], ["3", "6"], ["4", "8"]],
        [0, 1, 0, 1],
        "overlap",
        [],
        ["finite", "undetermined", "undetermined"],
        1,
    ),
    Case(
        "one stray point",
        [["1"], ["2"], ["3"], ["4"], ["5"], ["6"]],
        [0, 0, 1, 0, 1, 1],
        "overlap",
        [],
        ["finite", "finite"],
        1,
    ),
    Case(
        "contradiction", [["5"], ["5"]], [0, 1], "overlap", [], ["undetermined", "undetermined"], 1
    ),
]
BY_NAME = {case.name: case for case in CASES}
