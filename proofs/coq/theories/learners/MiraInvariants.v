(** The bound that rests on the invariants of mira.py: its postcondition, and that in the terms of
    FamilySpec.v. *)

From Certron Require Export FamilyAgreement.
From Certron Require Import Marked.
From Certron Require FamilyStatements.

Theorem MIRA_comes_nearer : FamilyStatements.MiraInvariants.MIRA_comes_nearer.
Proof. by_invariants py_MIRA_epochs. Qed.

Theorem MIRA_mistakes E T w radius u :
  has_radius (map signed T) radius -> (forall z, In z (map signed T) -> 1 <= dot u z) ->
  size (mistakes_of (MIRA_run (Z.to_nat E) (map signed T) w)) <= radius * distsq w u.
Proof.
  intros [H0 HR] Hu. pose proof (MIRA_comes_nearer E T w (Some u) radius) as H. cbv zeta in H.
  change (py_MIRA_epochs E T w _ _) with (py_MIRA_run E T w) in H.
  rewrite MIRA_run_agrees, rows_of_agrees, forallb_forall, !Qcleb_iff, !squared_distance_agrees in H.
  destruct (MIRA_run _ _ _) as [[M last] converged].
  pose proof (mult_nonneg _ _ H0 (distsq_nonneg last u)). eapply Qcle_trans; [apply H; [|easy]|].
  - intros z Hz. rewrite andb_true_iff, !Qcleb_iff, dot_agrees, normsq_agrees. auto.
  - cbn [py_reached]. linear.
Qed.
