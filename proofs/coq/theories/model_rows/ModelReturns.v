(** The pairs of Cox's model do not raise. For the other families the tactic needs no help. *)

From Certron Require Export Lengths.

#[global] Instance latest_is_safe rows time :
  Yields (returns_latest rows time) (forall i, In i rows -> 0 <= i < len time)%Z (eq true).
Proof.
  intros H. symmetry. returns. invariant (fun best => In best rows). apply item_in. lia.
Qed.

Theorem cox_pairs_returns : goal_cox_pairs_returns.
Proof. returns. Qed.

#[global] Instance unlinked_leaders_yields j leaders entry time strata :
  Yields (py_unlinked_leaders j leaders entry time strata) True (fun r => forall i, In i r -> In i leaders).
Proof.
  intros _ i. unfold py_unlinked_leaders. rewrite !map_id. now intros [[? _]%filter_In _]%filter_In.
Qed.

Theorem late_entry_pairs_returns : goal_late_entry_pairs_returns.
Proof. returns. Qed.
