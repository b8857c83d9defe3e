(** Chapter 9: the margin perceptron of margin.py is sound, and converges. Fill the four holes.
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
  (* 9.3  Choose an invariant for [by_invariant]. In the body, use no_mistakes_clears, and
     destruct the epoch's result and (equal_spec mistakes 0%Z). *)
Admitted.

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
    intros He Hwrong [Hfar Hshort]. unfold progress.
    (* 9.2  Use separated and bounded on e. Then rewrite with dot_plus, normsq_plus and
       of_Z_add, and try [numerals], [split] and [linear]. *)
  Admitted.

  (** By Cauchy-Schwarz, k² <= (w_star . w)² <= |w_star|² |w|² <= |w_star|² k (M + 2 threshold). *)
  Lemma progress_is_bounded k w : (0 < k)%Z -> progress k w ->
    of_Z k <= (M + of_Z 2 * threshold) * normsq w_star.
  Proof.
    intros Hk%of_Z_pos [Hfar Hshort].
    (* 9.4  Follow the comment, with [assert], dot_squared_le, mult_le and normsq_nonneg.
       [nonlinear] squares an inequality, and Qcmult_lt_0_le_reg_r cancels a factor. *)
  Admitted.

  Lemma epoch_makes_progress k w : progress k w ->
    let '(updated, mistakes) := py_epoch T w threshold in
    (0 <= mistakes)%Z /\ progress (k + mistakes) updated.
  Proof.
    intros Hstart. unfold py_epoch.
    (* 9.5  The invariant is the conclusion, said of the loop's state. Follow no_mistakes_clears,
       and use [to_math] and mistake_makes_progress in the body. *)
  Admitted.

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
