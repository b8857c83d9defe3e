"""`separate`, `certify` and `evaluate` for a table in shards. It loads only for such a table."""

from certron.separation.shards._judge import certify_in_parts, evaluate_in_parts
from certron.separation.shards._separate import ShardedSeparation, separate_in_parts

__all__ = ["ShardedSeparation", "certify_in_parts", "evaluate_in_parts", "separate_in_parts"]
