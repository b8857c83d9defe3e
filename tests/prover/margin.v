(** The proofs for margin.py: the margin perceptron is sound, and converges.
    The tactic proves its other goals: that lengths are kept, and that nothing raises. *)

From Python Require Import margin_goals.

(** * Soundness *)

(** While an epoch has made no mistake, its weights are the first ones, and cleared all it saw. *)
Lemma no_mistakes_clears T w threshold :
  snd (py_epoch T w threshold) = 0%Z -> py_clears T w threshold = true.
Proof.
  unfold py_epoch.
  by_invariant (fun (seen : list example) '((v, mistakes) : vec * Z) =>
    (0 <= mistakes)%Z /\ (mistakes = 0%Z -> v = w /\ py_clears seen w threshold = true)).
  - easy.
  - intros seen [x label] [v mistakes] _ [Hcount Hclean].
    destruct (Qcleb_spec (py_dot v (py_signed x label)) threshold) as [Hwrong|Hright].
    + split; lia.
    + split; [easy|]. intros [-> Hseen]%Hclean. split; [easy|].
      unfold py_clears in *. rewrite forallb_app, Hseen. cbn [forallb andb].
      now rewrite andb_true_r, Qcltb_iff.
  - intros [v mistakes] [_ Hclean] Hnone. now apply Hclean.
Qed.

Theorem clean_epoch : goal_clean_epoch.
Proof.
  intros T w threshold _.
  destruct (equal_spec (snd (py_epoch T w threshold)) 0%Z) as [Hnone|]; [|easy].
  now apply no_mistakes_clears.
Qed.

(** The loop returns weights only after a clean epoch, so it needs no invariant. *)
Theorem sound : goal_sound.
Proof.
  intros E T w threshold _. unfold py_margin_perceptron.
  by_invariant (fun (_ : Z) (_ : vec) => True).
  - easy.
  - intros i v next _ _ Hnext. pose proof (no_mistakes_clears T v threshold) as Hclean.
    destruct (py_epoch T v threshold) as [updated mistakes].
    destruct (equal_spec mistakes 0%Z); auto.
  - easy.
Qed.

(** * Convergence *)

Section Convergence.
  Set Default Proof Using "All". (* so that a lemma's statement does not depend on its proof *)
  Context (T : list example) (threshold M : Qc) (w_star : vec).
  Context (threshold_nonneg : 0 <= threshold) (M_nonneg : 0 <= M).
  Context (separated : forall e, In e T -> 1 <= dot w_star (signed e)).
  Context (bounded : forall e, In e T -> normsq (signed e) <= M).

  (** After k mistakes, w has gone far along w_star, and has not grown long. *)
  Definition progress (k : Z) (w : vec) : Prop :=
    of_Z k <= dot w_star w /\ normsq w <= of_Z k * (M + of_Z 2 * threshold).

  Lemma progress_at_zero n : progress 0 (origin n).
  Proof.
    unfold progress, normsq. rewrite !dot_origin. change (of_Z 0) with 0. split; linear.
  Qed.

  Lemma mistake_makes_progress k w e : In e T -> dot w (signed e) <= threshold ->
    progress k w -> progress (k + 1) (plus w (signed e)).
  Proof.
    intros He Hwrong [Hfar Hshort]. pose proof (separated e He). pose proof (bounded e He).
    unfold progress. rewrite dot_plus, normsq_plus, of_Z_add. numerals. split; linear.
  Qed.

  (** By Cauchy-Schwarz, k² <= (w_star . w)² <= |w_star|² |w|² <= |w_star|² k (M + 2 threshold). *)
  Lemma progress_is_bounded k w : (0 < k)%Z -> progress k w ->
    of_Z k <= (M + of_Z 2 * threshold) * normsq w_star.
  Proof.
    intros Hk%of_Z_pos [Hfar Hshort].
    assert (Hsquare : of_Z k * of_Z k <= dot w_star w * dot w_star w) by nonlinear.
    pose proof (dot_squared_le w_star w) as Hcauchy.
    apply (mult_le (normsq w_star)) in Hshort; [|apply normsq_nonneg].
    apply (Qcmult_lt_0_le_reg_r _ _ _ Hk). linear.
  Qed.

  Lemma epoch_makes_progress k w : progress k w ->
    let '(updated, mistakes) := py_epoch T w threshold in
    (0 <= mistakes)%Z /\ progress (k + mistakes) updated.
  Proof.
    intros Hstart. unfold py_epoch.
    by_invariant (fun (_ : list example) '((v, mistakes) : vec * Z) =>
      (0 <= mistakes)%Z /\ progress (k + mistakes) v).
    - now rewrite Z.add_0_r.
    - intros _ [x label] [v mistakes] He [Hcount Hprogress]. to_math.
      destruct (Qcleb_spec (dot v (signed (x, label))) threshold); [|easy].
      split; [lia|]. rewrite Z.add_assoc. now apply mistake_makes_progress.
    - now intros [v mistakes].
  Qed.

  (** Each epoch that does not return makes a mistake, and E mistakes are too many. *)
  Lemma enough_fuel E n : (M + of_Z 2 * threshold) * normsq w_star < of_Z E ->
    py_margin_perceptron E T (origin n) threshold <> None.
  Proof.
    intros Hfuel. unfold py_margin_perceptron.
    by_invariant (fun (epochs : Z) (w : vec) => exists k, (epochs <= k)%Z /\ progress k w).
    - exists 0%Z. split; [easy|apply progress_at_zero].
    - intros i w next _ (k & Hk & Hprogress%epoch_makes_progress) Hnext.
      destruct (py_epoch T w threshold) as [updated mistakes].
      destruct (equal_spec mistakes 0%Z); [easy|].
      apply Hnext. exists (k + mistakes)%Z. split; [lia|easy].
    - intros w (k & Hk & Hprogress) _. pose proof (normsq_nonneg w_star).
      assert (HE : (0 < E)%Z) by (apply of_Z_lt; change (of_Z 0) with 0; numerals; nonlinear).
      apply progress_is_bounded in Hprogress; [|lia].
      assert (of_Z E <= of_Z k) by (apply (proj1 (of_Z_le E k)); lia). linear.
  Qed.
End Convergence.

Theorem converges : goal_converges.
Proof.
  intros E T threshold w_star M Hfuel Hbounded Hseparated Hsigns _. facts.
  unfold py_with_enough_fuel. rewrite zero_like.
  enough (py_margin_perceptron E T (origin (length w_star)) threshold <> None)
    by now destruct (py_margin_perceptron _ _ _ _).
  apply (enough_fuel T threshold M w_star); try assumption.
  - intros [x label] He%Hseparated. facts. now to_math.
  - intros [x label] He%Hbounded. facts. now to_math.
  - now to_math.
Qed.
