(** AdaBoost's weights. A row that the vote gets wrong weighs at least what it did at first, and
    each round multiplies the total weight by its normaliser. *)

From Certron Require Export Descent.

(** * Whole powers *)

Section Powers.
  Context (b : Qc) (Hb : 1 <= b).

  Lemma power_succ k : Qcpow b (k + 1) = b * Qcpow b k.
  Proof.
    assert (b <> 0) by (intro; linear). unfold Qcpow.
    destruct (Z.ltb_spec k 0), (Z.ltb_spec (k + 1) 0); try lia.
    - replace (Z.abs_nat k) with (S (Z.abs_nat (k + 1))) by lia. cbn [Qcpower]. now field.
    - replace k with (-1)%Z by lia. change (1 = b * (/ b * 1)). now field.
    - now replace (Z.abs_nat (k + 1)) with (S (Z.abs_nat k)) by lia.
  Qed.

  Lemma power_add j k : Qcpow b (j + k) = Qcpow b j * Qcpow b k.
  Proof.
    induction k as [|k IH|k IH] using Z.peano_ind.
    - rewrite Z.add_0_r. change (Qcpow b 0) with 1. ring.
    - rewrite <- Z.add_1_r, Z.add_assoc, !power_succ, IH. ring.
    - replace k with (Z.pred k + 1)%Z in IH by lia. rewrite Z.add_assoc, !power_succ in IH.
      nonlinear.
  Qed.

  Lemma power_at_least_one k : (0 <= k)%Z -> 1 <= Qcpow b k.
  Proof. intros. rewrite Qcpow_nonneg by easy. induction (Z.to_nat k); cbn [Qcpower]; nonlinear.
  Qed.

  Lemma power_opp k : Qcpow b k * Qcpow b (- k) = 1.
  Proof. now rewrite <- power_add, Z.add_opp_diag_r. Qed.

  Lemma power_pos k : 0 < Qcpow b k.
  Proof.
    pose proof (power_opp k). destruct (Z.le_ge_cases 0 k) as [G%power_at_least_one|G]; [linear|].
    assert (1 <= Qcpow b (- k)) by (apply power_at_least_one; lia). nonlinear.
  Qed.

  Lemma normaliser_rises v k e e' :
    (0 <= k)%Z -> e <= e' -> normaliser b (v, k, e) <= normaliser b (v, k, e').
  Proof.
    intros Hk%power_at_least_one He. pose proof (power_opp k). cbn [normaliser].
    assert (G : Qcpow b (- k) <= Qcpow b k) by nonlinear. clear - G He. nonlinear.
  Qed.
End Powers.

(** * The total weight *)

Lemma net_votes_app rounds v k e z : net_votes (rounds ++ [(v, k, e)]) z =
  (net_votes rounds z + if Qcltb 0 (dot v z) then k else - k)%Z.
Proof. unfold net_votes, Zsum. induction rounds; cbn [app map fold_right]; lia. Qed.

Lemma total_cons z c rows : total ((z, c) :: rows) = c + total rows.
Proof. reflexivity. Qed.

Lemma reweighted_cons z c rows b rounds : reweighted ((z, c) :: rows) b rounds =
  (z, c * Qcpow b (- net_votes rounds z)) :: reweighted rows b rounds.
Proof. reflexivity. Qed.

Lemma not_yet_reweighted rows b : reweighted rows b [] = rows.
Proof.
  induction rows as [|[z c] rows IH]; [easy|]. now rewrite reweighted_cons, IH, Qcmult_1_r.
Qed.

Lemma product_app xs x : product (xs ++ [x]) = product xs * x.
Proof. unfold product. induction xs as [|y xs IH]; cbn [app fold_right]; rewrite ?IH; ring. Qed.

Lemma errors_are_nil related rows b : errors_are related rows b [].
Proof. now intros []. Qed.

Lemma errors_are_app related rows b rounds v k e : let now := reweighted rows b rounds in
  errors_are related rows b (rounds ++ [(v, k, e)]) <->
  errors_are related rows b rounds /\ (0 <= k)%Z /\ related (error now v / total now) e.
Proof.
  split.
  - intros H. split; [|now apply (H rounds v k e [])]. intros earlier v' k' e' later ->.
    apply (H earlier v' k' e' (later ++ [(v, k, e)])). now rewrite <- app_assoc.
  - intros [H Hlast] earlier v' k' e' later. destruct later as [|r later _] using rev_ind.
    + now intros [<- [= <- <- <-]]%app_inj_tail.
    + rewrite app_comm_cons, app_assoc. intros [E _]%app_inj_tail. now apply (H _ _ _ _ _ E).
Qed.

Section Weights.
  Context (b : Qc) (Hb : 1 <= b).
  Notation weight rows rounds := (total (reweighted rows b rounds)).

  Lemma still_not_negative rows rounds :
    no_negative_weight rows -> no_negative_weight (reweighted rows b rounds).
  Proof.
    intros H ? (row & <- & Hc%H)%in_map_iff. cbn [snd].
    pose proof (power_pos b Hb (- net_votes rounds (fst row))). nonlinear.
  Qed.

  Lemma total_not_negative rows : no_negative_weight rows -> 0 <= total rows.
  Proof.
    induction rows as [|[z c] rows IH]; [easy|]. intros [Hc H%IH]%all_cons. rewrite total_cons.
    cbn [snd] in Hc. linear.
  Qed.

  Lemma weight_pos rows rounds :
    no_negative_weight rows -> 0 < total rows -> 0 < weight rows rounds.
  Proof.
    induction rows as [|[z c] rows IH]; [easy|]. intros [Hc H]%all_cons. cbn [snd] in Hc.
    rewrite reweighted_cons, !total_cons. pose proof (power_pos b Hb (- net_votes rounds z)).
    pose proof (total_not_negative _ (still_not_negative _ rounds H)).
    destruct (Qclt_le_dec 0 (total rows)) as [G%(IH H)|]; intros; nonlinear.
  Qed.

  Lemma wrong_rows_are_heavy rows rounds : no_negative_weight rows ->
    weight_where (fun z => net_votes rounds z <=? 0)%Z rows <= weight rows rounds.
  Proof.
    induction rows as [|[z c] rows IH]; [easy|]. intros [Hc H%IH]%all_cons. cbn [snd] in Hc.
    rewrite reweighted_cons, total_cons, weight_where_cons.
    destruct (Z.leb_spec (net_votes rounds z) 0).
    - assert (1 <= Qcpow b (- net_votes rounds z)) by (apply power_at_least_one; easy || lia).
      nonlinear.
    - pose proof (power_pos b Hb (- net_votes rounds z)). nonlinear.
  Qed.

  Lemma one_round rows rounds v k e : let now := reweighted rows b rounds in 0 < total now ->
    weight rows (rounds ++ [(v, k, e)]) = total now * normaliser b (v, k, error now v / total now).
  Proof.
    intros now H.
    transitivity (error now v * Qcpow b k + (total now - error now v) * Qcpow b (- k));
      [|cbn [normaliser]; field; intro; linear].
    clear H. unfold now, error. induction rows as [|[z c] rows IH]; [cbn; ring|].
    rewrite !reweighted_cons, !total_cons, weight_where_cons, IH, net_votes_app.
    rewrite Z.opp_add_distr, (power_add b Hb). unfold Qcltb.
    destruct (Qcleb (dot v z) 0); cbn [negb]; rewrite ?Z.opp_involutive; ring.
  Qed.

  Lemma share_is_light rows rounds bound : no_negative_weight rows -> 0 < total rows ->
    weight rows rounds <= total rows * bound -> share_wrong rows rounds <= bound.
  Proof.
    intros H%(wrong_rows_are_heavy _ rounds) Hpos Hle. unfold share_wrong.
    set (wrong := weight_where _ _) in *.
    assert (wrong / total rows * total rows = wrong) by (field; intro; linear). nonlinear.
  Qed.
End Weights.
