(** [cox_pairs] does not raise. For the other families the tactic needs no help. *)

From Certron Require Export Lengths.

#[global] Instance latest_is_safe rows time :
  Yields (returns_latest rows time) (forall i, In i rows -> 0 <= i < len time)%Z (eq true).
Proof.
  intros H. symmetry. returns. invariant (fun best => In best rows). apply item_in. lia.
Qed.

Theorem cox_pairs_returns : goal_cox_pairs_returns.
Proof. returns. Qed.
