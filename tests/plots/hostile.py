"""Names that a careless figure or page would run, typeset, hide or choke on."""

import pandas as pd

COLUMNS = ["$x$ </script><b>bold</b>", "_hidden $\\bad{$ <!-- \x01"]
LABELS = ["_$a$ <i>", "W" * 300]
X = pd.DataFrame({COLUMNS[0]: [0, 1, 2, 3], COLUMNS[1]: [1, 0, 3, 2]})
SEPARABLE = [LABELS[0], LABELS[0], LABELS[1], LABELS[1]]
CROSSED = [LABELS[0], LABELS[1], LABELS[1], LABELS[0]]
