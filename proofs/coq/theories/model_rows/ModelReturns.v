(** The pairs of Cox's model and of fixed effects do not raise. For the other families the tactic needs no help. *)

From Certron Require Export Lengths FixedEffects.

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

#[global] Instance members_with_yields flags group groups :
  Yields (py_members_with flags group groups) True (fun r => forall k, In k r -> 0 <= k < len flags)%Z.
Proof. intros _ k. unfold py_members_with. rewrite map_id. now intros [?%in_range _]%filter_In. Qed.

#[global] Instance group_pairs_yields up down groups :
  Yields (py_group_pairs up down groups) (len up = len down)
    (fun r => forall p, In p r -> 0 <= fst p < len up /\ 0 <= snd p < len up)%Z.
Proof.
  intros L [a b] (g & [? _]%in_ups & [? _]%(in_downs up _ _ L))%(pair_is_opposed _ _ _ L). easy.
Qed.

Theorem group_pairs_returns : goal_group_pairs_returns.
Proof. returns. Qed.

Theorem absorbed_rows_returns : goal_absorbed_rows_returns.
Proof. returns. Qed.
