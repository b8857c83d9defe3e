"""From a `Source` to the rows z of a model.

`summary` goes over the table once, `Spec.infer` decides from that what the model reads, and
`Spec.apply` encodes each part. A `Dataset` is such a part, and its family makes the rows. `reading`
takes those steps for a new table, and `rereading` for a table that a saved `Spec` is to fit.
"""
