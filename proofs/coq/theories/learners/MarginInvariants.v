(** The bounds that rest on the invariants of margin.py. The first two theorems are postconditions
    there, and the rest put them in the terms of FamilySpec.v. *)

From Certron Require Export FamilyAgreement.
From Certron Require Import Marked.
From Certron Require FamilyStatements.

Theorem far_along : FamilyStatements.MarginInvariants.far_along.
Proof. by_invariants py_margin_epochs. Qed.

Theorem slow_growth : FamilyStatements.MarginInvariants.slow_growth.
Proof. by_invariants py_margin_epochs. Qed.

Theorem margin_invariants threshold E R w w_star a C :
  (forall z, In z R -> a <= dot w_star z) ->
  (forall z, In z R -> normsq z + of_Z 2 * threshold - of_Z 2 * dot w z <= C) ->
  let '(M, last) := fst (margin_run threshold E R w) in
  a * size M <= dot w_star last - dot w_star w /\ distsq last w <= C * size M.
Proof.
  intros Ha HC. pose proof (far_along (Z.of_nat E) R w threshold w_star a C) as Hfar.
  pose proof (slow_growth (Z.of_nat E) R w threshold w_star a C) as Hslow. cbv zeta in *.
  change (py_margin_epochs ?E R w threshold _ _ _) with (py_margin_run E R w threshold) in *.
  rewrite margin_run_agrees, Nat2Z.id, !forallb_forall, !Qcleb_iff in *.
  destruct (margin_run _ _ _ _) as [[M last] converged]. cbn [fst].
  rewrite <- !dot_agrees, <- squared_distance_agrees. split; [apply Hfar|apply Hslow];
    intros z Hz; rewrite Qcleb_iff, ?normsq_agrees, dot_agrees; auto; apply HC in Hz; linear.
Qed.

(** Inequality 8. *)
Lemma far_is_long a k w_star d : 0 <= a * k -> a * k <= dot w_star d ->
  a * a * k * k <= normsq w_star * normsq d.
Proof. intros. eapply Qcle_trans; [|apply dot_squared_le]. nonlinear. Qed.

Theorem margin_mistakes threshold E R w A C : has_margin R A -> has_growth R w threshold C ->
  A * size (mistakes_of (margin_run threshold E R w)) <= C.
Proof.
  intros (HA & w_star & a & Ha & HN & Hsep) [HC Hgrow].
  pose proof (margin_invariants threshold E R w w_star a C Hsep Hgrow) as H.
  destruct (fst _) as [M last], H as [Hfar Hslow]. cbn [fst]. pose proof (size_nonneg M) as Hk.
  destruct (Qcleb_spec (size M) 0); [nonlinear|]. assert (Hak : 0 < a * size M) by nonlinear.
  pose proof (far_is_long a (size M) w_star (plus last (times (- (1)) w))) as G.
  rewrite dot_plus, dot_times in G. specialize (G ltac:(linear) ltac:(linear)).
  apply (mult_le _ _ _ (normsq_nonneg w_star)) in Hslow. unfold distsq in Hslow.
  apply (mult_le _ _ _ (mult_nonneg _ _ HC Hk)) in HN.
  apply (Qcmult_lt_0_le_reg_r _ _ (a * (a * size M))); [clear - Ha Hak; nonlinear|].
  apply (mult_le A) in G, Hslow; linear.
Qed.
