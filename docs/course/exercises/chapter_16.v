(** Chapter 16: proofs of the goals of chapter_16.py. *)

From Python Require Import chapter_16_goals.
Open Scope Z_scope.


(* 16.1  By cases. *)
Theorem hinge_falls : goal_hinge_falls.
Proof.
  intros score. apply Z.leb_le.
Admitted.


(* 16.2  By induction. *)
Theorem loss_bounds_errors : goal_loss_bounds_errors.
Proof.
  intros scores. apply Z.leb_le. unfold py_errors, py_loss, Zsum.
Admitted.


(* 16.3  By induction, for every count. *)
Theorem loss_bounds_tally : goal_loss_bounds_tally.
Proof.
  intros scores count. apply Z.leb_le. unfold py_tally, py_loss, Zsum.
Admitted.
