(** What [true_error_bound] accepts has a small tail, and so seldom lies below the true error. *)

From Coq Require Import Qround.
From Certron Require Export Coverage Generated.

Lemma rounded_down a : of_Z (floor_div a 1) <= a.
Proof.
  unfold floor_div. replace (a / 1) with a by now field.
  unfold Qcle. rewrite of_Z_spec. apply Qfloor_le.
Qed.

Lemma nonzero a : 0 < a -> a <> 0.
Proof. now intros H ->. Qed.

Lemma quotient a b : 0 < b -> a / b * b = a.
Proof. intros. field. now apply nonzero. Qed.

Lemma shortened_spec a longest : (0 < longest)%Z -> 0 <= a ->
  0 <= py_shortened a longest /\ py_shortened a longest <= a.
Proof.
  intros Hlongest%of_Z_pos Ha. unfold py_shortened.
  destruct (_ <=? _)%Z; [auto using Qcle_refl|].
  pose proof (rounded_down (a * of_Z longest)).
  assert (Hfloor : (0 <= floor_div (a * of_Z longest) 1)%Z)
    by (apply floor_div_spec; [easy|change (of_Z 0) with 0; nonlinear]).
  apply of_Z_le in Hfloor. change (of_Z 0) with 0 in Hfloor.
  split; apply (Qcmult_lt_0_le_reg_r _ _ _ Hlongest); rewrite quotient by easy; linear.
Qed.

Lemma root_nonneg n : (0 <= py_root_rounded_up n)%Z.
Proof.
  unfold py_root_rounded_up. cbv zeta. generalize (Z.le_refl 0). generalize 0%Z at 2 4.
  induction (range n) as [|i fuel IH]; intros root H; cbn [loop]; [easy|].
  destruct (_ <=? _)%Z; [easy|]. apply IH. lia.
Qed.

Lemma first_count_spec errors rows bound : (0 <= errors <= rows)%Z -> 0 <= bound ->
  let first := py_first_count errors rows bound in
  (0 <= first <= errors)%Z /\ of_Z first <= of_Z rows * bound.
Proof.
  intros Herrors Hbound. unfold py_first_count. cbv zeta. set (mean := floor_div _ _).
  pose proof (root_nonneg (Z.min errors mean)). split; [lia|].
  apply Qcle_trans with (2 := rounded_down _), (proj1 (of_Z_le _ _)). fold mean.
  enough (0 <= mean)%Z by lia. apply floor_div_spec; [easy|].
  assert (0 <= of_Z rows) by (apply (proj1 (of_Z_le 0 _)); lia).
  change (of_Z 0) with 0. nonlinear.
Qed.

Section Walk.
  Context (n : nat) (p : Qc) (p_nonneg : 0 <= p) (p_below_1 : p < 1).
  Let tail := binomial_tail n p.
  Let term := binomial_term n p.

  Definition gain_at j share :=
    share * (p / (1 - p)) * (of_Z (Z.of_nat n - j) / of_Z (j + 1)).

  Lemma gain_spec j share : (0 <= j < Z.of_nat n)%Z -> 0 <= share -> share * tail j <= term j ->
    0 <= gain_at j share /\ gain_at j share * tail j <= term (j + 1).
  Proof.
    intros Hj Hshare H. unfold gain_at. rewrite <- Qcmult_assoc. set (ratio := _ / _ * _).
    assert (Hleft : 0 < of_Z (Z.of_nat n - j)) by (apply of_Z_pos; lia).
    assert (Hnext : 0 < of_Z (j + 1)) by (apply of_Z_pos; lia).
    assert (Hbelow : 0 < of_Z (j + 1) * (1 - p)) by (clear H; nonlinear).
    assert (E : ratio * (of_Z (j + 1) * (1 - p)) = of_Z (Z.of_nat n - j) * p)
      by (unfold ratio; field; split; apply nonzero; [easy|change (0 < 1 - p); linear]).
    clearbody ratio.
    assert (0 <= ratio).
    { apply (Qcmult_lt_0_le_reg_r _ _ _ Hbelow). rewrite E. clear - Hleft p_nonneg. nonlinear. }
    assert (Hterm : ratio * term j <= term (j + 1)).
    { apply (Qcmult_lt_0_le_reg_r _ _ _ Hbelow). apply (f_equal (Qcmult (term j))) in E.
      pose proof (term_ratio n p j). unfold term, Z.sub in *. rewrite !of_Z_add, of_Z_opp in *.
      change (of_Z 1) with 1 in *. linear. }
    clear E Hbelow Hleft Hnext. split; nonlinear.
  Qed.

  Lemma share_spec j gain longest : (0 < longest)%Z -> 0 <= gain -> gain * tail j <= term (j + 1) ->
    let share := py_shortened (gain / (1 + gain)) longest in
    0 <= share /\ share * tail (j + 1) <= term (j + 1).
  Proof.
    intros Hlongest Hgain H. assert (Hbelow : 0 < 1 + gain) by linear.
    destruct (shortened_spec (gain / (1 + gain)) longest) as [Hlow Hhigh]; [easy| |].
    { apply (Qcmult_lt_0_le_reg_r _ _ _ Hbelow). rewrite quotient by easy. linear. }
    split; [easy|]. apply Qcle_trans with (gain / (1 + gain) * tail (j + 1)).
    - apply Qcmult_le_compat_r, tail_range; auto using Qclt_le_weak.
    - apply (Qcmult_lt_0_le_reg_r _ _ _ Hbelow).
      replace (_ * (1 + gain)) with (gain * tail (j + 1)) by (field; now apply nonzero).
      unfold tail, term in *. rewrite tail_next. linear.
  Qed.

  Lemma growth_spec j start growth gain longest : (0 < longest)%Z -> 0 <= start -> 0 <= gain ->
    gain * tail j <= term (j + 1) -> 0 <= growth -> growth * start <= tail j ->
    let grown := py_shortened (growth * (1 + gain)) longest in
    0 <= grown /\ grown * start <= tail (j + 1).
  Proof.
    intros Hlongest Hstart Hgain Hterm Hgrowth H.
    destruct (shortened_spec (growth * (1 + gain)) longest) as [Hlow Hhigh];
      [easy|clear - Hgain Hgrowth; nonlinear|].
    split; [easy|]. apply Qcmult_le_compat_r with (2 := Hstart) in Hhigh.
    apply Qcmult_le_compat_r with (z := 1 + gain) in H; [|linear].
    unfold tail, term in *. rewrite tail_next. linear.
  Qed.

  Lemma grown_enough errors j growth risk : 0 <= risk -> growth * tail errors <= tail j ->
    Qcleb 1 (growth * risk) = true -> tail errors <= risk.
  Proof.
    intros Hrisk H Henough%Qcleb_iff. apply Qclt_le_weak in p_below_1 as Hp.
    destruct (tail_range p p_nonneg Hp n j) as [_ Hj].
    destruct (tail_range p p_nonneg Hp n errors) as [He _].
    apply Qcle_trans with (2 := Hj), Qcmult_le_compat_r with (2 := Hrisk) in H.
    apply Qcmult_le_compat_r with (2 := He) in Henough. unfold tail in *. linear.
  Qed.

  Lemma tail_is_within_sound errors risk : (0 <= errors <= Z.of_nat n)%Z -> 0 <= risk ->
    py_tail_is_within errors (Z.of_nat n) risk p = true -> tail errors <= risk.
  Proof.
    intros Herrors Hrisk. apply Qclt_le_weak in p_below_1 as Hp.
    destruct (first_count_spec errors _ p Herrors p_nonneg) as [Hfirst Hmean].
    unfold py_tail_is_within. cbv zeta. set (first := py_first_count _ _ _) in *.
    set (longest := (denominator risk * _)%Z). assert (Hlongest : (0 < longest)%Z) by easy.
    clearbody first longest.
    match goal with |- loop ?body ?after _ _ = _ -> _ =>
      enough (G : forall steps i share growth, let j := (first + Z.of_nat i)%Z in
        (j + Z.of_nat steps <= Z.of_nat n)%Z -> 0 <= share /\ share * tail j <= term j ->
        0 <= growth /\ growth * tail errors <= tail (Z.max j errors) ->
        loop body after (map Z.of_nat (seq i steps)) (share, growth) = true -> tail errors <= risk)
    end.
    { apply G; [lia| |rewrite Z.max_r by lia; split; linear].
      assert (Hcount : 0 < of_Z (first + 1)) by (apply of_Z_pos; lia).
      rewrite Z.add_0_r. split; apply (Qcmult_lt_0_le_reg_r _ _ _ Hcount).
      - rewrite quotient by easy. linear.
      - replace (_ * of_Z (first + 1)) with (tail first) by (field; now apply nonzero).
        rewrite of_Z_add, Qcmult_comm. now apply tail_below_mean. }
    induction steps as [|steps IH]; intros i share growth j Hj [Hshare Hterm] [Hgrowth Hgrown];
      [easy|]. cbn [seq map loop]. fold j. fold (gain_at j share).
    destruct (gain_spec j share) as [Hgain Hnext]; [lia|easy..|].
    pose proof (share_spec j _ longest Hlongest Hgain Hnext) as Hshared.
    specialize (IH (S i)). cbv zeta in IH.
    replace (first + Z.of_nat (S i))%Z with (j + 1)%Z in IH by lia.
    destruct (Z.leb_spec errors j).
    - rewrite Z.max_l in Hgrown, IH by lia.
      destruct (growth_spec j (tail errors) growth (gain_at j share) longest) as [? Hmore];
        try easy; [now apply tail_range|].
      destruct (_ || _); [now apply (grown_enough _ (j + 1))|]. apply IH; [lia|easy..].
    - rewrite Z.max_r in Hgrown, IH by lia.
      destruct (_ || _); [now apply (grown_enough _ errors)|]. apply IH; [lia|easy..].
  Qed.
End Walk.

Theorem true_error_bound_sound errors rows risk bound :
  py_true_error_bound errors rows risk bound = true ->
  (0 <= errors <= rows)%Z /\ 0 < risk < 1 /\ 0 < bound <= 1 /\
  (bound = 1 \/ binomial_tail (Z.to_nat rows) bound errors <= risk).
Proof.
  unfold py_true_error_bound. destruct (_ && _) eqn:Hrange; [|easy]. facts. cbn [negb].
  intros Hwithin. repeat (split; [easy|]).
  destruct (equal_spec bound 1) as [|Hbound]; [now left|right].
  apply tail_is_within_sound; rewrite ?Z2Nat.id by lia; auto using Qclt_le_weak.
  now destruct (Qcle_lt_or_eq bound 1).
Qed.

Theorem false_bounds_are_rare row (D : list (row * Qc)) wrong n risk report :
  is_distribution D -> 0 <= risk ->
  chance D n (fun sample =>
    py_true_error_bound (errors_in wrong sample) (len sample) risk (report sample) &&
    Qcltb (report sample) (true_error D wrong)) <= risk.
Proof.
  intros HD Hrisk. destruct (true_error_range row D HD wrong).
  apply (small_tails_are_rare row D HD wrong); [easy|].
  intros sample <- [(_ & _ & [Hpos _] & Htail)%true_error_bound_sound Hlow%Qcltb_iff]%andb_prop.
  destruct Htail as [|Htail]; [linear|]. unfold len in Htail. rewrite Nat2Z.id in Htail.
  apply Qcle_trans with (2 := Htail), tail_falls; auto using Qclt_le_weak.
Qed.

Theorem coverage row (D : list (row * Qc)) wrong n risk report : is_distribution D ->
  (forall sample, length sample = n ->
   py_true_error_bound (errors_in wrong sample) (len sample) risk (report sample) = true) ->
  chance D n (fun sample => Qcltb (report sample) (true_error D wrong)) <= risk.
Proof.
  intros HD H. assert (Hrisk : 0 <= risk).
  { destruct D as [|[x ?] ?]; [now destruct HD|]. apply Qclt_le_weak.
    now destruct (true_error_bound_sound _ _ _ _ (H _ (repeat_length x n))) as (_ & [] & _). }
  apply Qcle_trans with (2 := false_bounds_are_rare row D wrong n risk report HD Hrisk).
  apply chance_le; [easy|]. now intros sample ->%H.
Qed.

Example true_error_bound_accepts :
  py_true_error_bound 1 10 (Q2Qc (1 # 20)) (Q2Qc (395 # 1000)) = true.
Proof. now vm_compute. Qed.
