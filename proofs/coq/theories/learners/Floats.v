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
    sum + dot w z <= float_dot fl sum w z + (1 + 1) * size z * slip /\
    forall x, In x (score_results fl sum w z) -> - room <= x <= room.
  Proof.
    intros slip Hroom Hslip. induction z as [|b z IH]; intros w sum.
    { change (size []) with 0. destruct w; cbn [float_dot dot]; (split; [linear|easy]). }
    pose proof (mult_nonneg _ _ (size_nonneg z) Hslip). rewrite size_cons.
    destruct w as [|a w]; cbn [float_dot dot score_results]; [split; [linear|easy]|].
    change (normsq (a :: w)) with (a * a + normsq w). change (normsq (b :: z)) with (b * b + normsq z).
    intros H0 Hup Hlow. pose proof (normsq_nonneg w). pose proof (normsq_nonneg z).
    assert (0 <= (a - b) * (a - b) /\ 0 <= (a + b) * (a + b)) as []
      by (clear; generalize (a - b) (a + b); split; nonlinear).
    destruct (model (a * b) room) as [P1 P2]; [split; linear|easy|]. fold slip in P1, P2.
    destruct (model (sum + fl (a * b)) room) as [S1 S2]; [split; linear|easy|]. fold slip in S1, S2.
    destruct (IH w (fl (sum + fl (a * b))) H0 ltac:(linear) ltac:(linear)) as [Hoff Hfits].
    split; [linear|]. intros x [<-|[<-|Hx]]; [split; linear..|auto].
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
    walk (float_step fl R) (origin n) M last ->
    A * size M <= of_Z 2 * radius /\ forall z, In z R -> visit_fits fl largest last z.
  Proof.
    intros N Hn HA [H0 HR] Hunit Htiny Hroom Hscores Hsteps Hlarge Hsquare W. numerals.
    pose proof (proj1 HA) as Hpos. pose proof (Qclt_le_weak _ _ Hpos) as HA0.
    assert (R = [] \/ A <= radius) as [->|Hle].
    { destruct R as [|z R']; [now left|right].
      exact (Qcle_trans _ _ _ (margin_le_row _ _ _ HA (in_eq _ _)) (HR z (in_eq _ _))). }
    { destruct W as [|? ? ? ? ? [[] _]]. split; [change (size []) with 0; linear|easy]. }
    assert (Hbig : Q2Qc 11 * radius <= room).
    { apply (Qcmult_lt_0_le_reg_r _ _ _ Hpos). apply (mult_le _ _ _ H0) in Hle. linear. }
    assert (Hslip : 0 <= unit * room) by (apply mult_nonneg; linear).
    assert (Hvisit : forall w z, A * normsq w <= Q2Qc 9 * radius * radius -> In z R ->
      (forall x, In x (score_results fl 0 w z) -> - room <= x <= room) /\
      (float_dot fl 0 w z <= 0 -> dot w z <= Q2Qc (1 # 16) * radius /\ normsq (plus w z) <= room)).
    { intros w z Hnear Hz. pose proof (HR z Hz) as Hrow.
      assert (Hsmall : normsq w <= Q2Qc (9 # 11) * room)
        by (apply (Qcmult_lt_0_le_reg_r _ _ _ Hpos); linear).
      clear Hnear Hroom. pose proof (float_dot_error room Hlarge ltac:(linear) z w 0) as H.
      cbv zeta in H. rewrite (size_of_length z n (Hn z Hz)) in H. fold N in H.
      destruct (H ltac:(linear) ltac:(linear) ltac:(linear)) as [Hoff Hfits]. clear H.
      split; [exact Hfits|]. intro. rewrite normsq_plus. split; linear. }
    destruct (AC_argument_nearby R (Q2Qc (1 # 16) * radius) A (Q2Qc (9 # 8) * radius) (Q2Qc (1 # 4))
      (origin n) M last HA) as [Hfew Hnear]; [|linear|split; linear| |].
    - split; [linear|]. intros z Hz%HR. rewrite dot_comm, dot_origin. numerals. linear.
    - apply (walk_keeps (fun w => length w = n) _ _ _ _ _ W); [apply repeat_length|]. clear W.
      intros w z w' Hw (Hz & Hwrong & ->).
      assert (L : length (plus w z) = n) by (rewrite plus_length, (Hn z Hz); lia).
      rewrite map_length, distsq_origin. numerals. split; [exact L|]. intros Hnear.
      destruct (proj2 (Hvisit w z ltac:(linear) Hz) Hwrong) as [Hscore Hnext]. clear Hnear Hroom.
      repeat split; trivial. eapply Qcle_trans; [apply distsq_map|].
      + intros a Ha%entry_le_normsq. apply float_error; linear.
      + rewrite (size_of_length _ n L). fold N.
        apply (mult_le _ _ _ (mult_nonneg _ _ Hunit Hunit)) in Hnext. linear.
    - rewrite distsq_origin in Hnear. numerals. split; [linear|]. intros z Hz x.
      destruct (Hvisit last z ltac:(linear) Hz) as [Hscore Hupdate].
      intros [[]%Hscore|[[_ Hnext]%Hupdate Hx%entry_le_normsq]]; [split; linear|].
      assert (x <= largest /\ - x <= largest) as [] by (split; apply root_le; linear). split; linear.
  Qed.
End Floats.
