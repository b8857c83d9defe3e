(** Vectors as integers over one denominator, and sums that stay in integers until the end. *)

From Certron Require Export Arithmetic OracleSpec RuleSpec.

Lemma common_denominator_spec v : (0 < py_common_denominator v)%Z /\
  forall a, In a v ->
  of_Z (numerator (a * of_Z (py_common_denominator v))) = a * of_Z (py_common_denominator v).
Proof.
  enough (H : (0 < py_common_denominator v)%Z /\
    forall a, In a v -> exists k, a * of_Z (py_common_denominator v) = of_Z k).
  { split; [easy|]. intros a [k ->]%(proj2 H). now rewrite numerator_of_Z. }
  induction v as [|b v [Hpos IH]] using rev_ind; [easy|].
  unfold py_common_denominator in *. cbv zeta in *. rewrite fold_left_app. cbn [fold_left].
  set (c := fold_left _ v _) in *. split; [now apply Z.mul_pos_pos|].
  intros a [[k Hk]%IH|[<-|[]]]%in_app_or; rewrite of_Z_mul, Qcmult_assoc; eexists.
  - now rewrite Hk, <- of_Z_mul.
  - now rewrite <- numerator_spec.
Qed.

Lemma whole_spec v : stands_for v (py_whole v).
Proof.
  destruct (common_denominator_spec v) as [Hpos H]. split; [easy|]. cbn [py_whole fst snd].
  rewrite map_map. apply map_ext_in. intros a ->%H. ring.
Qed.

Lemma stands_for_len z whole : stands_for z whole -> len (fst whole) = len z.
Proof. intros [_ E%(f_equal len)]. unfold times in E. now rewrite !len_map in E. Qed.

Lemma stands_for_dot z whole w :
  stands_for z whole -> dot w (map of_Z (fst whole)) = of_Z (snd whole) * dot w z.
Proof. intros [_ ->]. apply dot_times. Qed.

Lemma of_Z_int_dot u : forall v, of_Z (int_dot u v) = dot (map of_Z u) (map of_Z v).
Proof.
  induction u as [|a u IH]; intros [|b v]; try easy. cbn [int_dot map dot].
  now rewrite of_Z_add, of_Z_mul, IH.
Qed.

Section Sum.
  Context (R : list vec) (n : Z) (width : all_of_width n R).

  Let entry (m : multipliers) j := Qcsum (map (fun p => snd p * item (item R (fst p)) j) m).

  Lemma combination_entries m : positive_on R m -> combination R n m = map (entry m) (range n).
  Proof.
    induction m as [|[i c] m IH]; intros Hm; cbn [combination].
    - rewrite <- range_length. induction (range n); cbn; now f_equal.
    - rewrite IH by (intros j d ?; apply Hm; now right).
      rewrite <- (items (item R i)), (width (item R i)) by apply item_in, (Hm i c), in_eq.
      clear IH. induction (range n); cbn; now f_equal.
  Qed.

  Lemma weighted_sum_agrees m wholes : positive_on R m ->
    Forall2 (fun i => stands_for (item R i)) (map fst m) wholes ->
    py_weighted_sum n (map snd m) wholes = combination R n m.
  Proof.
    intros Hm H. rewrite combination_entries by easy. apply map_ext_in. intros j Hj%in_range.
    set (shares := map _ (zip (map snd m) wholes)).
    destruct (common_denominator_spec shares) as [Hpos%of_Z_pos Hwhole].
    set (common := of_Z (py_common_denominator shares)) in *. clearbody common.
    match goal with |- ?sum / _ = _ => enough (sum = entry m j * common) as -> end.
    { field. intro. linear. }
    subst shares. revert wholes H Hwhole. unfold entry, Qcsum, Zsum.
    induction m as [|[i c] m IH]; intros wholes H Hwhole; inversion H as [|? row ? ? Hrow]; subst.
    { cbn. change (of_Z 0) with 0. ring. }
    cbn [map zip fold_right fst snd] in *. rewrite of_Z_add, of_Z_mul, Hwhole by apply in_eq.
    rewrite IH; auto using in_cons; [|intros k d ?; apply Hm; now right].
    assert (L : len (item R i) = n) by apply width, item_in, (Hm i c), in_eq.
    pose proof (stands_for_len _ _ Hrow). destruct Hrow as [Hd%of_Z_pos E].
    rewrite <- (item_map of_Z), E by lia. unfold times. rewrite item_map by lia.
    field. intro. linear.
  Qed.
End Sum.
