"""What a certificate can claim, as the predicates that every check runs.

Coq proves that if one holds, so does its claim. Each checks lengths, indices and signs itself.

A predicate is a clause `_on_rows`, about each row alone, and a clause `_on_evidence`, which asks
only about the rows that the evidence names. Some have just one of the two. So a table can be
checked in parts: `parts` says how.
"""
