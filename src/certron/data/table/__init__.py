"""From a `Table` of cells to a `Dataset`: what each cell means, and each column's role."""
