(** The learners beyond the paper's do not raise under their preconditions. *)

From Certron Require Export Lengths.
From Certron Require Import FamilyAgreement Kesler.

#[global] Hint Unfold py_has_width : returns.

#[global] Instance rows_of_yields T : Yields (py_rows_of T) True
  (fun R => forall z, In z R -> exists x l, In (x, l) T /\ z = py_signed x l).
Proof. unfold py_rows_of. intros _ z ([x l] & <- & H)%in_map_iff. eauto. Qed.

Lemma signed_nonzero x l : py_normsq (py_signed x l) <> 0.
Proof.
  rewrite normsq_agrees, signed_agrees. unfold signed. rewrite normsq_times.
  pose proof (normsq_nonneg x). unfold normsq in *. destruct l; cbn; intro; linear.
Qed.

Lemma scoring_nonzero R w : 0 < py_least_score R w -> py_normsq w <> 0.
Proof.
  rewrite least_score_agrees, normsq_agrees. destruct R as [|z R]; [easy|]. intros H E.
  pose proof (least_score_le _ w z (in_eq z R)) as G. rewrite (normsq_zero _ E) in G. linear.
Qed.
#[global] Hint Resolve signed_nonzero : returns.
#[global] Hint Extern 1 (py_normsq _ <> 0) => eapply scoring_nonzero; eassumption : returns.

#[global] Instance reached_yields M w b : has_length (py_reached (M, w, b)) (len w).
Proof. easy. Qed.

Notation all_like w R := (forall z : vec, In z R -> len z = len w).
Notation trace_like w := (fun run => let '(M, v, _) := run in all_like w M /\ len v = len w).

#[global] Instance margin_run_yields E R w threshold :
  Yields (py_margin_run E R w threshold) (all_like w R) (trace_like w).
Proof. unfold py_margin_run. returns. Qed.

#[global] Instance margin_epochs_yields E R w threshold w_star a C :
  Yields (py_margin_epochs E R w threshold w_star a C) (all_like w R) (trace_like w).
Proof. exact (margin_run_yields E R w threshold). Qed.

Lemma rows_fit T (w : vec) : fit T w -> all_like w (py_rows_of T).
Proof. returns. Qed.

#[global] Instance MIRA_run_yields E T w : Yields (py_MIRA_run E T w) (fit T w) (trace_like w).
Proof.
  intros H. generalize (rows_fit _ _ H). clear H. intros H.
  change (such (py_MIRA_run E T w) (trace_like w)). unfold py_MIRA_run, py_MIRA_epochs, py_MIRA_step.
  generalize dependent (py_rows_of T). returns.
Qed.

#[global] Instance rounded_run_yields E T w grid :
  Yields (py_rounded_run E T w grid) (fit T w) (trace_like w).
Proof.
  intros H. generalize (rows_fit _ _ H). clear H. intros H.
  change (such (py_rounded_run E T w grid) (trace_like w)). unfold py_rounded_run.
  generalize dependent (py_rows_of T). returns.
Qed.

#[global] Instance margin_perceptron_yields E T w threshold :
  Yields (py_margin_perceptron E T w threshold) (fit T w) (weights_like w).
Proof. returns. Qed.

#[global] Instance MIRA_yields E T w : Yields (py_MIRA E T w) (fit T w) (weights_like w).
Proof. returns. Qed.

#[global] Instance rounded_perceptron_yields E T w grid :
  Yields (py_rounded_perceptron E T w grid) (fit T w) (weights_like w).
Proof. returns. Qed.

(** * Many classes *)

Lemma concat_length n (W : list vec) : has_width W n -> length (concat W) = (length W * n)%nat.
Proof.
  induction W as [|v W IH]; intros H; [easy|]. cbn [concat length]. apply all_cons in H as [H G].
  rewrite app_length, IH by exact G. lia.
Qed.

Lemma kesler_rows_fit T W : classes_fit T W -> all_like (concat W) (py_kesler_rows T (len W)).
Proof.
  intros [_ H] z (x & label & rival & [_ width]%H & _ & _ & ->)%in_kesler_rows. unfold len.
  now rewrite row_length, (concat_length _ _ width).
Qed.

Lemma split_fits T W w :
  classes_fit T W -> len w = len (concat W) ->
  forall x label, In (x, label) T -> forall v, In v (split_like W w) -> len v = (len x + 1)%Z.
Proof.
  intros Hfit L x label [_ width]%Hfit ?.
  intros ([c u] & <- & [Hc Hv%width]%in_enumerated)%in_map_iff.
  unfold len in L at 2. rewrite (concat_length _ _ width) in L.
  assert (len u = len x + 1 /\ 0 <= c * len u <= len w - len u)%Z as [] by (unfold len in *; nia).
  clear L Hv width Hfit. returns.
Qed.

Theorem multiclass_perceptron_returns : goal_multiclass_perceptron_returns.
Proof.
  intros E T W [HE Hfit%classes_fit_iff]%andb_prop.
  pose proof (kesler_rows_fit _ _ Hfit) as Hrows.
  unfold returns_multiclass_perceptron, demands. cbv zeta.
  rewrite multiclass_agrees, <- margin_run_agrees.
  replace (flat_map _ W) with (concat W) by (clear; induction W; cbn; now rewrite ?map_id, ?IHW).
  pose proof (margin_run_yields E _ (concat W) 0 Hrows) as Hrun.
  destruct (py_margin_run _ _ _ _) as [[M w] [|]]; cbn [outcome option_map]; [|returns].
  pose proof (split_fits _ _ w Hfit (proj2 Hrun)) as Hwidth. pose proof (split_length W w).
  assert (Hlabels : forall e, In e T -> (0 <= snd e < len W)%Z /\
    forall v, In v (split_like W w) -> len v = (len (fst e) + 1)%Z).
  { intros [x label] He. split; [now apply Hfit in He|eauto]. }
  clear Hwidth Hfit. returns.
Qed.
