(** Every postcondition holds, for all inputs. The translator states the goals, and the audit
    derives each from the theorem here, which may need fewer preconditions. *)

From Certron Require Import Constants LineSearch Statements.

Ltac given_separator H :=
  destruct (py_correctly_classified _ _) eqn:H; [apply correctly_classified_agrees in H|easy];
  cbn [negb orb].

Theorem soundness : Statements.Contracts.soundness.
Proof.
  intros E T w. rewrite perceptron_agrees. destruct (perceptron _ T w) eqn:H; [|easy].
  eapply correctly_classified_agrees, perceptron_sound, H.
Qed.

Theorem inner_perceptron_MCE_correctly_classified : goal_inner_perceptron_MCE_correctly_classified.
Proof.
  intros T w. rewrite inner_perceptron_MCE_agrees.
  destruct (inner_perceptron_MCE T w) eqn:H; [easy|].
  now apply correctly_classified_agrees, certifier_sound.
Qed.

Lemma nothing_misclassified T w : misclassified T w = [] <-> correctly_classifiedP T w.
Proof.
  rewrite <- clean_pass. unfold misclassified. induction T as [|e T IH]; cbn; [easy|].
  now destruct (correct w e).
Qed.

Lemma certifier_agrees T w : py_certifier T w = misclassified T w.
Proof.
  unfold py_certifier. rewrite inner_perceptron_MCE_agrees, misclassified_agrees.
  destruct (inner_perceptron_MCE T w) eqn:H; [easy|].
  symmetry. now apply nothing_misclassified, certifier_sound.
Qed.

Theorem certifier_decides : Statements.Contracts.certifier_decides.
Proof.
  intros T w. apply equal_iff, eq_true_iff_eq.
  rewrite certifier_agrees, correctly_classified_agrees, <- nothing_misclassified, equal_iff.
  now destruct (misclassified T w).
Qed.

Theorem weights_are_sum : Statements.Contracts.weights_are_sum.
Proof.
  intros E T w. rewrite perceptron_MCE_agrees. destruct (perceptron_MCE _ T w) eqn:H; [|easy].
  apply perceptron_MCE_result in H as ->. apply equal_iff. now rewrite sum_class_agrees.
Qed.

Theorem perceptron_MCE_eq_perceptron : Statements.Contracts.perceptron_MCE_eq_perceptron.
Proof.
  intros E T w. rewrite perceptron_MCE_agrees, perceptron_agrees, perceptron_refines.
  destruct (perceptron_MCE _ T w); [now apply equal_iff|easy].
Qed.

Theorem MCE_sub_perceptron_MCE : Statements.Contracts.MCE_sub_perceptron_MCE.
Proof.
  intros E T w. unfold py_MCE_sub_perceptron_MCE.
  destruct (Z.ltb_spec E 1); [easy|]. given_separator Hsep. apply equal_iff.
  rewrite perceptron_MCE_agrees, sum_class_agrees, MCE_agrees in *. apply MCE_settles; [lia|easy].
Qed.

Theorem perceptron_averaged_perceptron : Statements.Contracts.perceptron_averaged_perceptron.
Proof.
  intros E T w. rewrite averaged_agrees, perceptron_agrees, perceptron_refines.
  unfold averaged_perceptron. pose proof (history_stops (Z.to_nat E) T w).
  destruct (history _ T w), (perceptron_MCE _ T w); intuition discriminate.
Qed.

Theorem perceptron_voted_perceptron : Statements.Contracts.perceptron_voted_perceptron.
Proof.
  intros E T w. rewrite voted_agrees, perceptron_MCE_agrees.
  unfold voted_perceptron. pose proof (history_stops (Z.to_nat E) T w).
  destruct (history _ T w), (perceptron_MCE _ T w) eqn:G; try (intuition discriminate).
  apply perceptron_MCE_result in G as ->. now apply equal_iff.
Qed.

Theorem Cauchy_Schwarz : Statements.Contracts.Cauchy_Schwarz.
Proof.
  intros E T w. apply Qcleb_iff. rewrite !normsq_agrees, !dot_agrees. apply dot_squared_le.
Qed.

Theorem AC_lower_bound : Statements.Contracts.AC_lower_bound.
Proof.
  intros E T w. given_separator Hsep. apply Qcleb_iff.
  rewrite normsq_agrees, drift_agrees. rewrite MCE_agrees in *. now apply lower_constant_spec.
Qed.

Theorem AC_lower_bound_for_any_separator : Statements.Contracts.AC_lower_bound_for_any_separator.
Proof.
  intros E T w w_star. unfold py_AC_lower_bound. given_separator Hsep. apply Qcleb_iff.
  rewrite normsq_agrees, drift_agrees, MCE_agrees. now apply lower_constant_spec.
Qed.

Theorem AC_upper_bound : Statements.Contracts.AC_upper_bound.
Proof.
  intros E T w. apply Qcleb_iff. rewrite normsq_agrees, drift_agrees, MCE_agrees.
  apply upper_constant_spec.
Qed.

Theorem MCE_bounded : Statements.Contracts.MCE_bounded.
Proof.
  intros E T w. unfold py_MCE_bounded. given_separator Hsep.
  pose proof (ABC_spec T w _ Hsep (Z.to_nat E) (length w)) as H.
  destruct (py_ABC _ _ _) as [[A B] C]. rewrite normsq_agrees, drift_agrees, MCE_agrees.
  rewrite !andb_true_iff, !Z.ltb_lt, !Qcleb_iff. cbv zeta in H. tauto.
Qed.

Theorem mistakes_bounded : Statements.Contracts.mistakes_bounded.
Proof.
  intros E T w. unfold py_mistakes_bounded. given_separator Hsep.
  apply Z.leb_le. rewrite MCE_agrees in *. now apply mistake_bound_spec.
Qed.

Theorem perceptron_converges : Statements.Contracts.perceptron_converges.
Proof.
  intros E T w. unfold py_perceptron_converges. given_separator Hsep.
  destruct (fuel_suffices T w _ Hsep) as [w' H].
  destruct (Z.ltb_spec E (py_sufficient_fuel T w (py_sum_class w (py_MCE E T w)))); [easy|].
  now rewrite H.
Qed.

Theorem error_never_rises : Statements.Contracts.error_never_rises.
Proof.
  intros rows w d H. apply Qcleb_iff.
  rewrite (weighted_error_agrees rows w d), error_at_agrees. now apply line_search_optimal.
Qed.

Theorem no_step_does_better : Statements.Contracts.no_step_does_better.
Proof.
  intros rows w d H. apply forallb_forall. intros t _.
  rewrite !andb_true_iff, !Qcleb_iff, !error_at_agrees. auto using line_search_optimal.
Qed.
