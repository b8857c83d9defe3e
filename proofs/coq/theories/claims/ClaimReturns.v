(** No claim predicate raises, whatever the evidence, or asks its oracle an ill-formed question. *)

From Certron Require Export Lengths.
From Certron Require Import Combinations Statements.

Local Open Scope Z_scope.

#[global] Hint Unfold py_has_width py_are_positive py_has_size py_separates py_in_cone py_sums_to
  py_is_normal py_has_sign py_exposes : returns.

Section Oracle.
  Context (oracle : py_Oracle).
  Local Notation promises := (Oracle_keeps_promises oracle).
  Local Notation rows := (py_Oracle_length oracle).
  Local Notation width := (py_Oracle_width oracle).

  Lemma length_nonneg : promises -> 0 <= rows.
  Proof. intros (R & n & ->%true_length). apply len_nonneg. Qed.

  Lemma width_nonneg : promises -> 0 <= width.
  Proof. intros (R & n & F). rewrite (true_width _ _ _ F). apply F. Qed.

  #[global] Instance signs_yields w level :
    Yields (py_Oracle_signs oracle w level) (promises /\ len w = width) (fun s => len s = rows).
  Proof. intros [(R & n & []) Hw]. rewrite true_signs, len_map; congruence. Qed.

  #[global] Instance whole_yields named : Yields (py_Oracle_whole oracle named)
    (promises /\ forall i, In i named -> 0 <= i < rows)
    (fun wholes => len wholes = len named /\
       forall row, In row wholes -> len (fst row) = width /\ 0 < snd row).
  Proof.
    intros [(R & n & F) H]. rewrite (true_length _ _ _ F) in H. rewrite (true_width _ _ _ F).
    pose proof (true_whole _ _ _ F _ H) as G. split.
    - clear H. induction G; rewrite ?len_cons; (easy || lia).
    - intros row (i & Hi%H & Hrow)%(Forall2_in_right _ _ _ _ G). split; [|apply Hrow].
      rewrite (stands_for_len _ _ Hrow). now apply F, item_in.
  Qed.

  #[global] Instance row_list_yields named : Yields (py_is_row_list oracle named) promises
    (fun b => if b then forall i, In i named -> 0 <= i < rows else True).
  Proof.
    intros (R & n & F). destruct (py_is_row_list _ _) eqn:H; [|easy].
    rewrite (true_length _ _ _ F). now apply (is_row_list_sound F).
  Qed.

  #[global] Instance combination_yields m :
    Yields (py_combination oracle m) (promises /\ py_are_positive oracle m = true)
      (fun v => len v = width).
  Proof.
    intros [(R & n & F) Hm%(are_positive_sound F)]. pose proof (rows_have_width _ _ _ F) as [].
    rewrite (combination_agrees F), combination_entries, (true_width _ _ _ F) by easy. returns.
  Qed.
End Oracle.

#[global] Hint Resolve length_nonneg width_nonneg : returns.

Lemma common_denominator_nonzero v : py_common_denominator v <> 0.
Proof. pose proof (proj1 (common_denominator_spec v)). lia. Qed.
#[global] Hint Resolve common_denominator_nonzero : returns.

#[global] Instance numerators_yield v : has_length (fst (py_whole v)) (len v).
Proof. intro. apply len_map. Qed.

#[global] Instance combination_is_safe oracle m : Yields (returns_combination oracle m)
  (Oracle_keeps_promises oracle /\ py_are_positive oracle m = true) (eq true).
Proof. intros []. symmetry. returns. Qed.

(** A row is assumed wrong, or named in a witness, only if it has a size. *)
Lemma tree_holds_is_safe errors sizes members tree :
  (forall rows, In rows members -> forall i, In i rows -> 0 <= i < len sizes) ->
  returns_tree_holds errors sizes members tree = true.
Proof.
  returns.
  invariant (fun pending : list (list Z * list Z) =>
    forall case, In case pending -> forall i, In i (fst case) -> 0 <= i < len sizes).
Qed.

Theorem lower_bound_returns : goal_lower_bound_returns.
Proof.
  intros oracle errors witnesses tree promises _. unfold returns_lower_bound, demands.
  apply andb_true_intro. split; [returns|]. destruct (negb _); [easy|]. cbv zeta.
  apply andb_true_intro. split; [easy|]. apply andb_true_intro. split; [returns|].
  destruct (forallb _ (flat_map _ _)) eqn:H; [|easy]. apply tree_holds_is_safe.
  intros rows Hrows i Hi. rewrite forallb_forall in H.
  enough (py_has_size (py_Oracle_sizes oracle tt) i = true) by (clear H Hrows; returns).
  apply H, in_flat_map. exists rows. now rewrite map_id.
Qed.

(** So `--reference` raises nothing: a well-formed question meets the plain answer's precondition. *)
Theorem plain_oracle_answers : Statements.ClaimReturns.plain_oracle_answers.
Proof.
  intros R n hint. unfold all_of_width. intros H. cbv zeta.
  repeat split; intros *; cbv beta delta [Oracle_answers_whole Oracle_answers_signs
    Oracle_answers_tallies Oracle_answers_combine plain_oracle py_Oracle_length
    py_Oracle_width demands]; returns.
Qed.
