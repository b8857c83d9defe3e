"""The one place where a claim becomes checked.

Read `claims` and `models` (what can be said), `rows` (what it is said about), `gate` (who decides),
`clauses` (by which rule) and `primitives` (what is taken on trust). The rules themselves are in
`certron.verified.claims`.
"""
