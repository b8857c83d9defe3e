(** [decide] and [total_perceptron] do not raise under their preconditions. *)

From Certron Require Export Lengths.
From Certron Require Import ClaimReturns Decision.

Section Column.
  Context (k m : nat) (system : list inequality) (shape : shaped (S k) m system).

  Lemma starting_with_is_safe first : returns_starting_with first system = true.
  Proof.
    assert (forall row, In row system -> (0 < len (fst row))%Z) by (intros ? ?%shape; unfold len; lia).
    clear shape. returns.
  Qed.

  Let widths first : forall row, In row (py_starting_with first system) ->
    len (fst row) = Z.of_nat k /\ len (snd row) = Z.of_nat m.
  Proof. unfold len. now intros row [-> ->]%(starting_with_shaped k m system shape). Qed.

  Lemma eliminate_is_safe : returns_eliminate system = true.
  Proof.
    pose proof (widths 1). pose proof (widths (- (1))). clear widths.
    unfold returns_eliminate. rewrite !starting_with_is_safe. returns.
  Qed.

  Lemma substitute_is_safe rest : length rest = k -> returns_substitute system rest = true.
  Proof.
    intros L%(f_equal Z.of_nat). fold (len rest) in L.
    pose proof (widths 1). pose proof (widths (- (1))). clear widths.
    unfold returns_substitute. rewrite !starting_with_is_safe. returns.
  Qed.
End Column.

(** The systems that are put aside have k + 1 columns, k + 2, and so on. *)
Fixpoint widening (k m : nat) (earlier : list (list inequality)) : Prop :=
  match earlier with [] => True | system :: rest => shaped (S k) m system /\ widening (S k) m rest end.

Lemma fourier_motzkin_is_safe n R : all_of_width n R -> returns_fourier_motzkin n R = true.
Proof.
  intros width. unfold returns_fourier_motzkin, demands. cbv zeta. fold (given R).
  generalize (given_shaped R n width) (I : widening (Z.to_nat n) (length R) []).
  rewrite <- range_length. generalize (given R) (@nil (list inequality)).
  induction (range n) as [|i fuel IH]; intros system earlier shape wider; cbn [loop length] in *.
  - destruct (Z.ltb_spec 0 (len system)); [apply has_index_iff; lia|]. clear - wider.
    change 0%nat with (length (@nil Qc)) in wider. revert wider. generalize (@nil Qc).
    induction earlier as [|system rest IH]; [easy|]. intros w [shape wider]. cbn [loop].
    rewrite (substitute_is_safe _ _ _ shape) by easy. now apply IH.
  - rewrite (eliminate_is_safe _ _ _ shape). apply IH; [now apply eliminate_shaped|now split].
Qed.

#[global] Instance width_of_is_safe T : Yields (returns_width_of T) True (eq true).
Proof. intros _. symmetry. returns. Qed.

#[global] Instance plain_whole_yields R named : Yields (py_plain_whole R named)
  (forall i, In i named -> (0 <= i < len R)%Z)
  (fun wholes => len wholes = len named /\ forall row, In row wholes ->
     (0 < snd row)%Z /\ exists z, In z R /\ len (fst row) = len z).
Proof.
  intros H. split; [apply len_map|]. intros ? (i & <- & Hi%H)%in_map_iff.
  split; [apply common_denominator_spec|]. exists (item R i). split; [now apply item_in|apply len_map].
Qed.

Lemma separator_or_witness_is_safe T result :
  py_has_one_width T = true -> returns_separator_or_witness T result = true.
Proof.
  intros H%has_one_width_spec. rewrite <- signed_examples_agrees in H. red in H.
  pose proof (width_of_pos T). assert (len (py_signed_examples T) = len T) by apply len_map.
  returns.
Qed.

Theorem decide_returns : goal_decide_returns.
Proof.
  intros T [_ H]%andb_prop. pose proof (width_of_pos T). unfold returns_decide. cbv zeta.
  rewrite separator_or_witness_is_safe, fourier_motzkin_is_safe; [returns| |easy].
  rewrite signed_examples_agrees. now apply has_one_width_spec.
Qed.

Theorem total_perceptron_returns : goal_total_perceptron_returns.
Proof.
  intros T w [_ Hfits]%andb_prop. pose proof (proj1 (fits_rows _ _) Hfits) as width.
  assert (Hone : py_has_one_width T = true) by (apply has_one_width_means; eauto).
  unfold returns_total_perceptron, demands. cbv zeta. rewrite separator_or_witness_is_safe by easy.
  assert (Hfuel : forall v, (0 <= py_sufficient_fuel T w v)%Z)
    by (intro; unfold py_sufficient_fuel, py_mistake_bound; lia).
  apply andb_true_intro. split.
  - destruct (equal_spec (len T) 0%Z) as [|Hrows]; [easy|]. assert (HT : T <> []) by now intros ->.
    pose proof (decide_decides _ _ HT width) as H. clear width.
    destruct (py_decide T) as [[w_star|] [m|]]; try easy; [|returns].
    destruct H as [L H%separator_of_examples%correctly_classified_agrees].
    specialize (Hfuel w_star). returns.
  - destruct (total_perceptron_spec T w Hfits) as [H _]. clear width.
    destruct (py_total_perceptron T w) as [[v|] [m|]]; try easy.
    destruct H as [L _]. specialize (Hfuel v). returns.
Qed.
