(** Chapter 16: proofs of the goals of chapter_16.py. *)

From Python Require Import chapter_16_goals.
Open Scope Z_scope.


(* 16.1  By cases. *)
Theorem hinge_falls : goal_hinge_falls.
Proof.
  intros score. apply Z.leb_le.
  unfold py_hinge.
  destruct (Z.ltb_spec (score + 1) 1).
  - destruct (Z.ltb_spec score 1); lia.
  - destruct (Z.ltb_spec score 1); lia.
Qed.


(* 16.2  By induction. *)
Theorem loss_bounds_errors : goal_loss_bounds_errors.
Proof.
  intros scores. apply Z.leb_le. unfold py_errors, py_loss, Zsum.
  induction scores as [|s rest IH].
  - cbn [map fold_right]. lia.
  - cbn [map fold_right]. unfold py_hinge in *.
    destruct (Z.leb_spec s 0); destruct (Z.ltb_spec s 1); lia.
Qed.


(* 16.3  By induction, for every count. *)
Theorem loss_bounds_tally : goal_loss_bounds_tally.
Proof.
  intros scores count. apply Z.leb_le. unfold py_tally, py_loss, Zsum.
  revert count. induction scores as [|s rest IH].
  - intros count. cbn [fold_left map fold_right]. lia.
  - intros count. cbn [fold_left map fold_right]. unfold py_hinge in *.
    pose proof (IH count). pose proof (IH (count + 1)).
    destruct (Z.leb_spec s 0); destruct (Z.ltb_spec s 1); lia.
Qed.
