(** [decide] and [total_perceptron] answer on every training set, and their answers are right. *)

From Certron Require Export Constants Gordan.
From Certron Require DecisionStatements Meanings Paper.

Lemma signed_examples_agrees T : py_signed_examples T = signed_rows true T.
Proof. apply map_ext. intros []. apply signed_agrees. Qed.

Lemma fits_rows T w : py_fits T w = true <-> all_of_width (len w) (signed_rows true T).
Proof.
  rewrite (Meanings.fits_means T w). split; intros H.
  - now intros z (e & <- & ?%H)%in_map_iff.
  - intros e He. now apply H, (in_map signed).
Qed.

Lemma len_signed e : len (signed e) = (len (fst e) + 1)%Z.
Proof. unfold signed, times. now rewrite len_map, len_cons. Qed.

Lemma width_of_pos T : (0 < py_width_of T)%Z.
Proof. unfold py_width_of, len. destruct (_ <? _)%Z; lia. Qed.

Lemma width_of_spec T n : T <> [] -> all_of_width n (signed_rows true T) -> py_width_of T = n.
Proof.
  destruct T as [|e T]; [easy|]. intros _ H. rewrite <- (H (signed e)), len_signed by now left.
  unfold py_width_of. now rewrite item_zero.
Qed.

Lemma has_one_width_spec T :
  py_has_one_width T = true <-> all_of_width (py_width_of T) (signed_rows true T).
Proof.
  unfold py_has_one_width, py_zero. rewrite fits_rows, len_map, len_range; [easy|].
  apply Z.lt_le_incl, width_of_pos.
Qed.

Theorem has_one_width_means : DecisionStatements.Decision.has_one_width_means.
Proof.
  intros T. rewrite has_one_width_spec. split; [eauto|]. intros [n H].
  destruct T; [easy|]. now rewrite (width_of_spec _ n).
Qed.

Lemma is_witness_agrees T m : all_of_width (py_width_of T) (signed_rows true T) ->
  py_is_witness T m = true <-> is_witness (signed_rows true T) (py_width_of T) m.
Proof.
  intros width. pose proof (Z.lt_le_incl _ _ (width_of_pos T)) as Hn.
  rewrite <- (inseparable_iff _ _ _ (plain_oracle_faithful _ _ no_hint Hn width)).
  unfold py_is_witness, py_inseparable, py_sums_to, py_are_positive.
  cbn [plain_oracle py_Oracle_length]. rewrite signed_examples_agrees.
  unfold signed_rows at 2. rewrite len_map. destruct m; [easy|]. now destruct (forallb _ _).
Qed.

Theorem separator_or_witness_means : DecisionStatements.Decision.separator_or_witness_means.
Proof.
  intros T n [[w|] [m|]] HT width; try easy; cbn [py_separator_or_witness decides];
    pose proof (width_of_spec T n HT width); subst n; [|now apply is_witness_agrees].
  rewrite andb_true_iff, fits_rows, correctly_classified_agrees, separator_of_examples.
  apply and_iff_compat_r. split; [intros H; symmetry; now apply width_of_spec|now intros ->].
Qed.

Lemma decide_decides T n : T <> [] -> all_of_width n (signed_rows true T) ->
  decides (signed_rows true T) n (py_decide T).
Proof.
  intros HT width. pose proof (width_of_spec T n HT width). subst n. unfold py_decide.
  rewrite signed_examples_agrees. apply fourier_motzkin_decides, Z.lt_le_incl, width_of_pos. easy.
Qed.

Lemma perceptron_keeps_width E T w weights :
  py_fits T w = true -> T <> [] -> py_perceptron E T w = Some weights -> len weights = len w.
Proof.
  rewrite (Meanings.fits_means T w). setoid_rewrite len_signed. unfold len. intros Hfits HT H.
  assert (0 < length w)%nat
    by (destruct T as [|e T]; [easy|]; specialize (Hfits e (in_eq _ _)); lia).
  apply (Paper.dimension_kept (pred (length w))) in H; [lia| |lia]. intros e ?%Hfits. lia.
Qed.

Lemma total_perceptron_spec T w : py_fits T w = true ->
  decides (signed_rows true T) (len w) (py_total_perceptron T w) /\
  forall weights, fst (py_total_perceptron T w) = Some weights ->
  exists E, py_perceptron E T w = Some weights.
Proof.
  intros Hfits. unfold py_total_perceptron. destruct (equal_spec (len T) 0%Z) as [|Hrows].
  { destruct T; [|easy]. split; [easy|]. now exists 1%Z. }
  assert (HT : T <> []) by now intros ->.
  pose proof (decide_decides T (len w) HT (proj1 (fits_rows _ _) Hfits)) as H.
  destruct (py_decide T) as [[w_star|] [m|]]; try easy. split; [|eauto].
  destruct H as [_ [weights H]%separator_of_examples%(fuel_suffices T w)].
  specialize (H _ (Z.le_refl _)). rewrite H.
  split; [eapply perceptron_keeps_width|eapply separator_of_examples, Paper.soundness]; eassumption.
Qed.

Theorem separator_or_witness : DecisionStatements.Decision.separator_or_witness.
Proof.
  split.
  - intros [|e T] [n H]%has_one_width_means; [easy|].
    now apply (separator_or_witness_means _ n), decide_decides.
  - intros [|e T] w H; [easy|].
    apply (separator_or_witness_means _ (len w)), total_perceptron_spec;
      [easy|now apply fits_rows|easy].
Qed.

Lemma more_fuel T weights E F : (E <= F)%nat -> forall w,
  perceptron E T w = Some weights -> perceptron F T w = Some weights.
Proof.
  revert F. induction E as [|E IH]; intros [|F] ? w; try easy. cbn [perceptron].
  destruct (inner_perceptron T w); [apply IH; lia|easy].
Qed.

Theorem perceptron_total_perceptron_means :
  DecisionStatements.Decision.perceptron_total_perceptron_means.
Proof.
  intros T w [[weights|] witness]; [|easy]. cbn [py_perceptron_total_perceptron fst].
  rewrite andb_true_iff, equal_iff, correctly_classified_agrees. split.
  - intros [_ H] ? [= <-]. eauto.
  - intros H. destruct (H _ eq_refl) as [E HE]. pose proof (Paper.soundness _ _ _ _ HE) as Hsep.
    split; [easy|]. destruct (fuel_suffices T w _ Hsep) as [final Hfinal].
    rewrite Hfinal, <- (Hfinal (Z.max E (py_sufficient_fuel T w weights))) by lia.
    rewrite perceptron_agrees in *. revert HE. apply more_fuel. lia.
Qed.

Theorem perceptron_total_perceptron : DecisionStatements.Decision.perceptron_total_perceptron.
Proof. intros T w H. now apply perceptron_total_perceptron_means, total_perceptron_spec. Qed.

Theorem decision_is_accepted : DecisionStatements.Decision.decision_is_accepted.
Proof.
  intros oracle T w F. destruct (rows_have_width _ _ _ F) as [_ width].
  split; [|intros HT]; apply (decisions_are_accepted _ _ _ F).
  - now apply total_perceptron_spec, fits_rows.
  - now apply decide_decides.
Qed.
