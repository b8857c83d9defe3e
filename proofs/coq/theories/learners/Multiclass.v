(** The contract of the learner for many classes, and its convergence. *)

From Certron Require Export MarginInvariants Kesler.
From Certron Require FamilyStatements.

Theorem classes_fit_means : FamilyStatements.Multiclass.classes_fit_means.
Proof. exact classes_fit_iff. Qed.

Theorem multiclass_soundness_means : FamilyStatements.Multiclass.multiclass_soundness_means.
Proof.
  intros T result. apply (if_returned (fun W => forallb _ T)). intros W.
  unfold leads, class_score. rewrite forallb_forall. split.
  - intros H x label rival HT%H Hr Hne. rewrite forallb_forall in HT. specialize (HT rival).
    rewrite filter_In, in_range, Qcltb_iff, !dot_agrees in HT. unfold py_consb in HT.
    destruct (equal_spec rival label); [easy|]. specialize (HT (conj Hr eq_refl)). linear.
  - intros H [x label] HT. apply forallb_forall. intros rival [Hr%in_range Hne]%filter_In.
    destruct (equal_spec rival label) as [|G]; [easy|]. specialize (H x label rival HT Hr G).
    rewrite Qcltb_iff, !dot_agrees. unfold py_consb. linear.
Qed.

Lemma multiclass_sound E T W W' : classes_fit T W ->
  py_multiclass_perceptron E T W = Some W' -> len W' = len W /\ leads (Qclt 0) T W'.
Proof.
  intros [_ Hfit]. rewrite multiclass_agrees. destruct (outcome _) as [w|] eqn:H; [|easy].
  intros [= <-]. split; [apply split_length|]. intros x label rival HT Hr Hne.
  rewrite split_length in Hr. destruct (Hfit _ _ HT) as [Hl HW].
  rewrite !block_of_split, <- (proj1 (kesler_row_spec x _ _ W w Hl Hr Hne)) by assumption.
  apply (learn_clears _ _ _ _ _ _ H), in_kesler_rows. now exists x, label, rival.
Qed.

Theorem multiclass_soundness : FamilyStatements.Multiclass.multiclass_soundness.
Proof.
  intros E T W Hfit%classes_fit_means. apply multiclass_soundness_means.
  intros W' H. apply (multiclass_sound _ _ _ _ Hfit H).
Qed.

(** From zero weights mu is 0, and the bound is 2 M / A. *)
Theorem multiclass_converges E T W W_star a A radius mu :
  classes_fit T W -> classes_fit T W_star -> len W_star = len W ->
  0 < a -> leads (Qcle a) T W_star -> 0 < A -> A * normsq (concat W_star) <= a * a ->
  (forall x label, In (x, label) T -> normsq (1 :: x) <= radius) ->
  leads (Qcle mu) T W -> mu <= radius ->
  let C := of_Z 2 * (radius - mu) in
  A * size (mistakes_of (py_margin_run E (py_kesler_rows T (len W)) (concat W) 0)) <= C /\
  (C < A * of_Z E -> py_multiclass_perceptron E T W <> None).
Proof.
  intros HW Hstar L Ha Hlead HA HN HM Hmu Hle C. rewrite margin_run_agrees, multiclass_agrees.
  set (run := margin_run _ _ _ _). assert (G : A * size (mistakes_of run) <= C).
  { apply margin_mistakes; split; [easy| |unfold C; numerals; linear|].
    - exists (concat W_star), a. rewrite <- L. repeat split; trivial. intros z.
      now apply leads_on_rows.
    - intros z Hz. pose proof (leads_on_rows _ _ _ z HW Hmu Hz).
      apply in_kesler_rows in Hz as (x & label & rival & HT & Hr & Hne & ->).
      rewrite (proj2 (kesler_row_spec x _ _ W [] (proj1 (proj2 HW _ _ HT)) Hr Hne)).
      apply HM in HT. unfold C. numerals. linear. }
  split; [exact G|]. intros HE. pose proof (learn_converges _ _ _ (fewer _ _ _ _ HA G HE)) as H.
  change (outcome run <> None) in H. now destruct (outcome run).
Qed.
