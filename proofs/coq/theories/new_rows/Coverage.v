(** The errors in a sample are binomial, so their tail is seldom small. *)

From Certron Require Export Binomial.

Section Population.
  Context (row : Type) (D : list (row * Qc)) (HD : is_distribution D) (wrong : row -> bool).

  Lemma expected_le f g : (forall x, f x <= g x) -> expected D f <= expected D g.
  Proof.
    intros H. destruct HD as [Hweights _]. clear HD. unfold expected, Qcsum.
    induction D as [|x rest IH]; cbn [map fold_right]; [apply Qcle_refl|].
    pose proof (Hweights x (in_eq _ _)). specialize (H (fst x)).
    apply Qcplus_le_compat; [nonlinear|auto using in_cons].
  Qed.

  Lemma expected_by_cases f a b : (forall x, f x = if wrong x then a else b) ->
    expected D f = true_error D wrong * a + (1 - true_error D wrong) * b.
  Proof.
    intros H. rewrite <- (proj2 HD). clear HD. unfold true_error, expected, Qcsum.
    induction D as [|x rest IH]; cbn [map fold_right]; [ring|].
    rewrite IH, H. destruct (wrong (fst x)); ring.
  Qed.

  Lemma true_error_range : 0 <= true_error D wrong /\ true_error D wrong <= 1.
  Proof.
    assert (E : forall c, expected D (fun _ => c) = c).
    { intros c. rewrite (expected_by_cases _ c c); [ring|]. intros x. now destruct (wrong x). }
    split; [rewrite <- (E 0)|rewrite <- (E 1)]; apply expected_le; intros x; now destruct (wrong x).
  Qed.

  Lemma chance_le n : forall event wider,
    (forall sample, length sample = n -> event sample = true -> wider sample = true) ->
    chance D n event <= chance D n wider.
  Proof.
    induction n as [|n IH]; intros event wider H; cbn [chance].
    - specialize (H [] eq_refl). destruct (event []); [now rewrite H|now destruct (wider [])].
    - apply expected_le. intros x. apply IH. intros sample <-. now apply H.
  Qed.

  Theorem errors_are_binomial n : forall k,
    chance D n (fun sample => errors_in wrong sample <=? k)%Z =
    binomial_tail n (true_error D wrong) k.
  Proof.
    induction n as [|n IH]; intros k; [easy|]. apply expected_by_cases. intros x.
    unfold errors_in in *. cbn [filter]. destruct (wrong x); rewrite <- IH; [|easy].
    apply Qcle_antisym; apply chance_le; intros sample _; rewrite len_cons, !Z.leb_le; lia.
  Qed.

  (** Take the largest count whose tail is within the risk. The event needs at most that many. *)
  Lemma small_tails_are_rare n risk event : 0 <= risk ->
    (forall sample, length sample = n -> event sample = true ->
     binomial_tail n (true_error D wrong) (errors_in wrong sample) <= risk) ->
    chance D n event <= risk.
  Proof.
    intros Hrisk H. set (tail := binomial_tail n (true_error D wrong)) in *.
    assert (Largest : forall m, exists k, tail k <= risk /\
      forall j, (0 <= j < Z.of_nat m)%Z -> tail j <= risk -> (j <= k)%Z).
    { induction m as [|m (k & Hk & IH)].
      - exists (-1)%Z. unfold tail. rewrite tail_negative by easy. split; [easy|lia].
      - destruct (Qcleb_spec (tail (Z.of_nat m)) risk); [exists (Z.of_nat m)|exists k];
          (split; [easy|]); intros j Hj Hsmall; [lia|].
        destruct (Z.eq_dec j (Z.of_nat m)) as [->|]; [linear|]. apply IH; [lia|easy]. }
    destruct (Largest (S n)) as (k & Hk & Hlargest). apply Qcle_trans with (2 := Hk).
    unfold tail. rewrite <- errors_are_binomial. apply chance_le. intros sample Hn Hevent.
    apply Z.leb_le, Hlargest, H; try easy. rewrite <- Hn. unfold errors_in, len. clear.
    induction sample as [|x sample IH]; cbn [filter]; [|destruct (wrong x)]; cbn [length]; lia.
  Qed.
End Population.
