(** The integer filter: a product of rounded vectors that clears a threshold settles the sign. *)

From Certron Require Import Wholes.

Lemma term_error (w z W q size error cells : Qc) :
  - (1 + 1) <= q - z <= 1 + 1 -> - error <= W - w <= error -> - size <= W <= size ->
  error = 0 \/ - cells <= q <= cells ->
  let most := (1 + 1) * size + error * (cells + (1 + 1)) in - most <= W * q - w * z <= most.
Proof.
  (* W q - w z = W (q - z) + (W - w) z *)
  assert (P : forall a b A B, - A <= a <= A -> - B <= b <= B -> - (A * B) <= a * b <= A * B)
    by (intros a b A B [] []; split; nonlinear).
  intros Hq Hw HW Hcells. destruct (P _ _ _ _ HW Hq). cbv zeta.
  destruct Hq, Hcells as [->|[]].
  - assert (w = W) as -> by (destruct Hw; linear). split; linear.
  - destruct (P _ z _ (cells + (1 + 1)) Hw); split; linear.
Qed.

Lemma of_Z_abs a b : (Z.abs a <= b)%Z -> - of_Z b <= of_Z a <= of_Z b.
Proof. rewrite <- of_Z_opp, <- !of_Z_le. lia. Qed.

Section Filter.
  Context (weight_size weight_error cell_size : Z).
  Context (bounds : (0 <= weight_size /\ 0 <= weight_error /\ 0 <= cell_size)%Z).

  Lemma doubt_spec q z : Forall2 (within 2) q z -> forall W w terms,
    Forall2 (within weight_error) W w -> at_most weight_size W ->
    ((0 < weight_error)%Z -> at_most cell_size q) -> (len q <= terms)%Z ->
    let doubt := of_Z (py_doubt terms weight_size weight_error cell_size) in
    - doubt <= of_Z (int_dot W q) - dot w z <= doubt.
  Proof.
    assert (Hnone : forall terms, (0 <= terms)%Z ->
      0 <= of_Z (py_doubt terms weight_size weight_error cell_size)).
    { intros. apply (proj1 (of_Z_le 0 _)), Z.mul_nonneg_nonneg; nia. }
    induction 1 as [|b y q z Hb _ IH]; intros W w terms [|a x W' w' Ha HW] Hsize Hcells L;
      try (pose proof (Hnone terms (Z.le_trans _ _ _ (len_nonneg _) L)) as H; clear - H;
           cbn [int_dot dot]; change (of_Z 0) with 0; split; linear).
    rewrite len_cons in L. apply Forall_cons_iff in Hsize as [Hsize%of_Z_abs Hsizes].
    destruct (IH W' w' (terms + - (1))%Z) as [Hlow Hhigh];
      [easy..|now intros ?%Hcells%Forall_inv_tail|lia|].
    unfold within in Hb. rewrite two in Hb.
    destruct (term_error x y _ _ _ _ (of_Z cell_size) Hb Ha Hsize) as [Tlow Thigh].
    { destruct (Z.eq_dec weight_error 0) as [->|]; [now left|right].
      apply of_Z_abs. refine (Forall_inv (Hcells _)). lia. }
    clear - Hlow Hhigh Tlow Thigh. unfold py_doubt in *. cbn [int_dot dot].
    repeat rewrite ?of_Z_add, ?of_Z_mul, ?two, ?minus_one in *. split; linear.
  Qed.
End Filter.

Theorem filter_sound terms weight_size weight_error cell_size W w q z floor level low high :
  (0 <= weight_size /\ 0 <= weight_error /\ 0 <= cell_size)%Z -> (len q <= terms)%Z ->
  Forall2 (within 2) q z -> ((0 < weight_error)%Z -> at_most cell_size q) ->
  Forall2 (within weight_error) W w -> at_most weight_size W ->
  of_Z floor <= level /\ level < of_Z (floor + 1) ->
  py_thresholds floor (py_doubt terms weight_size weight_error cell_size) = (low, high) ->
  ((high < int_dot W q)%Z -> level < dot w z) /\ ((int_dot W q < low)%Z -> dot w z < level).
Proof.
  intros Hbounds L Hq Hcells HW Hsize [Hfloor Hceiling] [= <- <-].
  destruct (doubt_spec _ _ _ Hbounds q z Hq W w terms HW Hsize Hcells L) as [Hlow Hhigh].
  set (doubt := py_doubt _ _ _ _) in *. split; intros H.
  - assert (G : (floor + 1 + doubt <= int_dot W q)%Z) by lia.
    rewrite of_Z_le, of_Z_add in G. linear.
  - assert (G : (int_dot W q + doubt < floor)%Z) by lia. rewrite of_Z_lt, of_Z_add in G. linear.
Qed.
