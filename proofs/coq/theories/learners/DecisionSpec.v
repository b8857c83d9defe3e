(** What it is to decide rows R of width n, stated apart from the Python. *)

From Certron Require Export RuleSpec.

Definition is_witness (R : list vec) (n : Z) (m : multipliers) : Prop :=
  m <> [] /\ balance_clause R n m.

Definition decides (R : list vec) (n : Z) (result : option vec * option multipliers) : Prop :=
  match result with
  | (Some w, None) => len w = n /\ separator R w
  | (None, Some m) => is_witness R n m
  | _ => False
  end.
