From Python Require Import lowest_goals.
Open Scope Z_scope.

Theorem never_worse : goal_never_worse.
Proof.
  intros errors best. apply Z.leb_le. unfold py_lowest.
  revert best. induction errors as [|e rest IH].
  - intros best. cbn [fold_left]. lia.
  - intros best. cbn [fold_left].
    pose proof (IH e). pose proof (IH best).
    destruct (Z.ltb_spec e best); lia.
Qed.
