(** The perceptron in floating point, under the standard model of rounding.

    A score that is computed as at most 0 is truly at most τ = M / 16, and a step is off by at most
    √A / 4. That holds while |w|² <= 9 M² / A, which the AC argument shows that it stays. *)

From Certron Require Export Learners.

Section Floats.
  Context {fl unit tiny largest} (model : rounds fl unit tiny largest).

  (** A product is at most the mean of the squares, so half of [room] covers all that is to come. *)
  Lemma float_dot_error room : let slip := unit * room + tiny in room <= largest -> 0 <= slip ->
    forall z w sum,
    let needed := Q2Qc (1 # 2) * (normsq w + normsq z) + (1 + 1) * size z * slip in
    0 <= room -> needed <= room - sum -> needed <= room + sum ->
    sum + dot w z <= float_dot fl sum w z + (1 + 1) * size z * slip.
  Proof.
    intros slip Hroom Hslip. induction z as [|b z IH]; intros w sum.
    { change (size []) with 0. destruct w; cbn [float_dot dot]; intros; linear. }
    pose proof (mult_nonneg _ _ (size_nonneg z) Hslip). rewrite size_cons.
    destruct w as [|a w]; cbn [float_dot dot]; [intros; linear|].
    change (normsq (a :: w)) with (a * a + normsq w). change (normsq (b :: z)) with (b * b + normsq z).
    intros H0 Hup Hlow. pose proof (normsq_nonneg w). pose proof (normsq_nonneg z).
    assert (0 <= (a - b) * (a - b) /\ 0 <= (a + b) * (a + b)) as []
      by (clear; generalize (a - b) (a + b); split; nonlinear).
    destruct (model (a * b) room) as [P1 P2]; [split; linear|easy|]. fold slip in P1, P2.
    destruct (model (sum + fl (a * b)) room) as [S1 S2]; [split; linear|easy|]. fold slip in S1, S2.
    specialize (IH w (fl (sum + fl (a * b))) H0 ltac:(linear) ltac:(linear)). linear.
  Qed.

  Lemma float_error a : 0 <= largest -> a * a <= largest * largest ->
    (fl a - a) * (fl a - a) <= (1 + 1) * unit * unit * (a * a) + (1 + 1) * tiny * tiny.
  Proof.
    intros H0 H. assert (exists m, - m <= a <= m /\ a * a = m * m) as (m & Hm & E).
    { destruct (Qcleb_spec 0 a); [exists a|exists (- a)]; repeat split; linear. }
    rewrite E in *. destruct (model a m Hm (root_le _ _ H0 H)).
    assert (0 <= (unit * m + tiny - (fl a - a)) * (unit * m + tiny + (fl a - a)))
      by (apply mult_nonneg; linear).
    assert (0 <= (unit * m - tiny) * (unit * m - tiny))
      by (clear; generalize (unit * m - tiny); intros; nonlinear).
    linear.
  Qed.

  Lemma entry_le_normsq a v : In a v -> a * a <= normsq v.
  Proof.
    induction v as [|b v IH]; [easy|]. change (normsq (b :: v)) with (b * b + normsq v).
    pose proof (normsq_nonneg v). intros [->|?%IH]; nonlinear.
  Qed.

  (** For any order of visits. *)
  Theorem float_argument R (n : nat) A radius room M last :
    let N := of_Z (Z.of_nat n) in
    has_width R n -> has_margin R A -> has_radius R radius -> 0 <= unit -> 0 <= tiny ->
    room * A = of_Z 11 * radius * radius ->
    of_Z 32 * N * (unit * room + tiny) <= radius ->
    of_Z 32 * (unit * unit * room + N * tiny * tiny) <= A ->
    room <= largest -> room <= largest * largest ->
    walk (fun w z w' => In z R /\ float_dot fl 0 w z <= 0 /\ w' = map fl (plus w z))
      (origin n) M last ->
    A * size M <= of_Z 2 * radius.
  Proof.
    intros N Hn HA [H0 HR] Hunit Htiny Hroom Hscores Hsteps Hlarge Hsquare W. numerals.
    pose proof (proj1 HA) as Hpos. pose proof (Qclt_le_weak _ _ Hpos) as HA0.
    assert (M = [] \/ A <= radius) as [->|Hle]; [|change (size []) with 0; linear|].
    { destruct W as [|w z ? ? ? (Hz & _)]; [now left|right].
      exact (Qcle_trans _ _ _ (margin_le_row _ _ _ HA Hz) (HR z Hz)). }
    assert (Hbig : Q2Qc 11 * radius <= room).
    { apply (Qcmult_lt_0_le_reg_r _ _ _ Hpos). apply (mult_le _ _ _ H0) in Hle. linear. }
    assert (Hslip : 0 <= unit * room) by (apply mult_nonneg; linear).
    enough (A * (1 - Q2Qc (1 # 4)) * (1 - Q2Qc (1 # 4)) * size M <= Q2Qc (9 # 8) * radius) by linear.
    apply (AC_argument_nearby R (Q2Qc (1 # 16) * radius) A _ _ (origin n) M last HA);
      [|linear|split; linear|].
    { split; [linear|]. intros z Hz%HR. rewrite dot_comm, dot_origin. numerals. linear. }
    apply (walk_keeps (fun w => length w = n) _ _ _ _ _ W); [apply repeat_length|]. clear W.
    intros w z w' Hw (Hz & Hwrong & ->).
    assert (L : length (plus w z) = n) by (rewrite plus_length, (Hn z Hz); lia).
    rewrite map_length, distsq_origin. numerals. split; [exact L|]. intros Hnear.
    assert (Hsmall : normsq w <= Q2Qc (9 # 11) * room)
      by (apply (Qcmult_lt_0_le_reg_r _ _ _ Hpos); linear).
    clear Hnear Hroom. pose proof (HR z Hz) as Hrow.
    assert (Hscore : dot w z <= Q2Qc (1 # 16) * radius).
    { pose proof (float_dot_error room Hlarge ltac:(linear) z w 0) as H. cbv zeta in H.
      rewrite (size_of_length z n (Hn z Hz)) in H. fold N in H.
      specialize (H ltac:(linear) ltac:(linear) ltac:(linear)). linear. }
    assert (Hnext : normsq (plus w z) <= room) by (rewrite normsq_plus; linear).
    repeat split; trivial. eapply Qcle_trans; [apply distsq_map|].
    - intros a Ha%entry_le_normsq. apply float_error; linear.
    - rewrite (size_of_length _ n L). fold N.
      apply (mult_le _ _ _ (mult_nonneg _ _ Hunit Hunit)) in Hnext. linear.
  Qed.
End Floats.
