(** Each predicate of a contract says what Statements.v says that it does. A contract that held only
    because its predicate had been weakened would break a proof here. *)

From Certron Require Import Constants LineSearch OracleSpec Statements.
Import Statements.Meanings.

Lemma scores_agree T w :
  map (fun '((x, l) : example) => py_dot w (py_signed x l)) T = map (score w) T.
Proof. apply map_ext. intros []. apply score_agrees. Qed.

Lemma lower_constant_agrees T w : py_lower_constant T w = lower_constant T w.
Proof. unfold py_lower_constant. rewrite scores_agree, normsq_agrees. now destruct T. Qed.

Lemma upper_constant_agrees T w : py_upper_constant T w = upper_constant T w.
Proof.
  unfold py_upper_constant. rewrite scores_agree, (map_ext _ (fun e => normsq (signed e))).
  - now destruct T.
  - intros []. now rewrite normsq_agrees, signed_agrees.
Qed.

Lemma mistake_bound_agrees T w w_star : py_mistake_bound T w w_star = mistake_bound T w w_star.
Proof. unfold py_mistake_bound. now rewrite lower_constant_agrees, upper_constant_agrees. Qed.

Lemma ABC_agrees T w w_star : py_ABC T w w_star = whole_constants T w w_star.
Proof.
  unfold py_ABC, whole_constants. rewrite lower_constant_agrees, upper_constant_agrees.
  now destruct (Qcleb _ 0).
Qed.

Lemma crossings_agree rows w d : py_crossings rows w d = crossings rows w d.
Proof.
  unfold py_crossings, crossings. erewrite filter_ext; [apply map_ext|]; intros [];
    now rewrite !dot_agrees.
Qed.

Lemma if_separator T w (b : bool) P : (b = true <-> P) ->
  (if negb (py_correctly_classified T w) then true else b) = true <->
  (correctly_classifiedP T w -> P).
Proof.
  rewrite <- correctly_classified_agrees.
  destruct (py_correctly_classified T w); cbn; intuition easy.
Qed.

Theorem soundness_means : soundness_means.
Proof.
  intros T [w|]; [|easy]. unfold py_soundness. rewrite correctly_classified_agrees.
  split; [now intros H ? [= <-]|auto].
Qed.

Theorem inner_perceptron_MCE_correctly_classified_means :
  inner_perceptron_MCE_correctly_classified_means.
Proof. intros T w [run|]; [easy|]. rewrite <- correctly_classified_agrees. intuition. Qed.

Theorem certifier_decides_means : certifier_decides_means.
Proof.
  intros T w result. unfold py_certifier_decides.
  rewrite equal_iff, eq_iff_eq_true, correctly_classified_agrees, equal_iff.
  assert (len result = 0%Z <-> result = []) by now destruct result. tauto.
Qed.

Theorem weights_are_sum_means : weights_are_sum_means.
Proof.
  intros w [[M w']|]; [|easy]. unfold py_weights_are_sum. rewrite equal_iff, sum_class_agrees.
  split; [now intros H ? ? [= <- <-]|auto].
Qed.

Theorem perceptron_MCE_eq_perceptron_means : perceptron_MCE_eq_perceptron_means.
Proof. intros [run|] result; [apply equal_iff|now destruct result]. Qed.

Theorem MCE_sub_perceptron_MCE_means : MCE_sub_perceptron_MCE_means.
Proof.
  intros E T w earlier result. unfold py_MCE_sub_perceptron_MCE. rewrite sum_class_agrees.
  destruct (Z.ltb_spec E 1); [split; [lia|easy]|].
  etransitivity; [apply if_separator, equal_iff|tauto].
Qed.

Theorem perceptron_averaged_perceptron_means : perceptron_averaged_perceptron_means.
Proof. intros [plain|] [result|]; cbv; intuition easy. Qed.

Theorem perceptron_voted_perceptron_means : perceptron_voted_perceptron_means.
Proof.
  intros [run|] [result|]; try easy. unfold py_perceptron_voted_perceptron. rewrite equal_iff.
  cbn. split; congruence.
Qed.

Theorem Cauchy_Schwarz_means : Cauchy_Schwarz_means.
Proof. intros u v. rewrite <- !normsq_agrees, <- dot_agrees. apply Qcleb_iff. Qed.

Theorem AC_lower_bound_means : AC_lower_bound_means.
Proof.
  intros T w_star M. apply if_separator. cbv zeta.
  rewrite lower_constant_agrees, normsq_agrees, drift_agrees. apply Qcleb_iff.
Qed.

Theorem AC_upper_bound_means : AC_upper_bound_means.
Proof.
  intros T w M. rewrite <- upper_constant_agrees, <- normsq_agrees, <- drift_agrees.
  apply Qcleb_iff.
Qed.

Theorem MCE_bounded_means : MCE_bounded_means.
Proof.
  intros T w w_star M. apply if_separator. rewrite ABC_agrees, normsq_agrees, drift_agrees.
  destruct (whole_constants _ _ _) as [[A B] C].
  rewrite !andb_true_iff, !Z.ltb_lt, !Qcleb_iff. tauto.
Qed.

Theorem mistakes_bounded_means : mistakes_bounded_means.
Proof. intros T w w_star M. apply if_separator. rewrite mistake_bound_agrees. apply Z.leb_le. Qed.

Theorem perceptron_converges_means : perceptron_converges_means.
Proof.
  intros E T w w_star result. apply if_separator. unfold py_sufficient_fuel.
  rewrite mistake_bound_agrees, orb_true_iff, Z.ltb_lt. destruct result; cbn; [intuition easy|].
  split; [intros [|]; (lia || easy)|]. intros H. left. apply Z.nle_gt. intro. apply H; [lia|easy].
Qed.

Theorem error_never_rises_means : error_never_rises_means.
Proof.
  intros rows w d t. rewrite <- weighted_error_agrees, <- error_at_agrees. apply Qcleb_iff.
Qed.

Theorem no_step_does_better_means : no_step_does_better_means.
Proof.
  intros rows w d t. unfold py_no_step_does_better. cbv zeta.
  rewrite crossings_agree, forallb_forall. change (least _) with (nudge (crossings rows w d)).
  split; intros H p Hp; specialize (H p Hp); revert H;
    rewrite !Forall_cons_iff, !andb_true_iff, !Qcleb_iff, !error_at_agrees; intuition.
Qed.

Theorem fits_means : fits_means.
Proof.
  intros T w. unfold py_fits, signed, times. rewrite forallb_forall.
  split; intros H [x l] He%H; revert He; now rewrite equal_iff, len_map, len_cons.
Qed.

Theorem lineage_fits_means : lineage_fits_means.
Proof.
  intros R w updates sequence votes. unfold py_lineage_fits, all_of_width.
  rewrite !andb_true_iff, !forallb_forall. setoid_rewrite andb_true_iff.
  now setoid_rewrite equal_iff; setoid_rewrite Z.leb_le; setoid_rewrite Z.ltb_lt.
Qed.

Theorem is_separator_means : is_separator_means.
Proof. exact correctly_classified_agrees. Qed.

Theorem costs_are_nonnegative_means : costs_are_nonnegative_means.
Proof.
  intros rows. unfold py_costs_are_nonnegative. rewrite forallb_forall.
  split; intros H [z cost] Hin%H; now apply Qcleb_iff.
Qed.
