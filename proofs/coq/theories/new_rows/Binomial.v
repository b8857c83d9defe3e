(** The binomial tail falls as the chance rises, and its neighbouring terms have a simple ratio. *)

From Certron Require Export Builtins ChanceSpec.

(** P[Binomial(n, p) = k]. *)
Definition binomial_term n p k : Qc := binomial_tail n p k - binomial_tail n p (k - 1).

Lemma tail_next n p k :
  binomial_tail n p (k + 1) = binomial_tail n p k + binomial_term n p (k + 1).
Proof. unfold binomial_term. rewrite Z.add_simpl_r. ring. Qed.

Lemma term_step n p k :
  binomial_term (S n) p k = p * binomial_term n p (k - 1) + (1 - p) * binomial_term n p k.
Proof. unfold binomial_term. cbn [binomial_tail]. ring. Qed.

Lemma term_of_none p k : binomial_term 0 p k = if (k =? 0)%Z then 1 else 0.
Proof.
  unfold binomial_term. cbn [binomial_tail].
  destruct (Z.leb_spec 0 k), (Z.leb_spec 0 (k - 1)), (Z.eqb_spec k 0); (lia || ring).
Qed.

Lemma tail_negative n p : forall k, (k < 0)%Z -> binomial_tail n p k = 0.
Proof.
  induction n as [|n IH]; intros k Hk; cbn [binomial_tail].
  - destruct (Z.leb_spec 0 k); [lia|easy].
  - rewrite !IH by lia. ring.
Qed.

Lemma term_ratio n p : forall k, (of_Z k + 1) * (1 - p) * binomial_term n p (k + 1) =
  (of_Z (Z.of_nat n) - of_Z k) * p * binomial_term n p k.
Proof.
  induction n as [|n IH]; intros k.
  - rewrite !term_of_none. change (of_Z (Z.of_nat 0)) with 0.
    destruct (Z.eqb_spec (k + 1) 0) as [E|], (Z.eqb_spec k 0) as [->|]; try lia; [| |ring].
    + change (of_Z k + 1) with (of_Z k + of_Z 1). rewrite <- of_Z_add, E.
      change (of_Z 0) with 0. ring.
    + change (of_Z 0) with 0. ring.
  - rewrite !term_step, Z.add_simpl_r, Nat2Z.inj_succ, <- Z.add_1_r, of_Z_add.
    pose proof (IH k) as Here. pose proof (IH (k - 1)%Z) as Before.
    rewrite Z.sub_add in Before. unfold Z.sub in Before at 1 2.
    rewrite of_Z_add, of_Z_opp in Before. change (of_Z 1) with 1 in *.
    apply (f_equal (Qcmult (1 - p))) in Here. apply (f_equal (Qcmult p)) in Before. linear.
Qed.

Section Chance.
  Context (p : Qc) (p_nonneg : 0 <= p) (p_at_most_1 : p <= 1).

  Lemma tail_range n : forall k, 0 <= binomial_tail n p k /\ binomial_tail n p k <= 1.
  Proof.
    induction n as [|n IH]; intros k; cbn [binomial_tail]; [now destruct (0 <=? k)%Z|].
    destruct (IH k), (IH (k - 1)%Z). split; nonlinear.
  Qed.

  Lemma term_nonneg n : forall k, 0 <= binomial_term n p k.
  Proof.
    induction n as [|n IH]; intros k; [rewrite term_of_none; now destruct (k =? 0)%Z|].
    rewrite term_step. pose proof (IH k). pose proof (IH (k - 1)%Z). nonlinear.
  Qed.

  Lemma tail_falls u n : 0 <= u -> u <= p -> forall k, binomial_tail n p k <= binomial_tail n u k.
  Proof.
    intros Hu Hup. induction n as [|n IH]; intros k; cbn [binomial_tail]; [apply Qcle_refl|].
    pose proof (IH k). pose proof (IH (k - 1)%Z). pose proof (term_nonneg n k).
    unfold binomial_term in *. nonlinear.
  Qed.

  (** Up to the mean each term is the largest so far. *)
  Lemma tail_below_mean n k : p < 1 -> (0 <= k)%Z -> of_Z k <= of_Z (Z.of_nat n) * p ->
    binomial_tail n p k <= (of_Z k + 1) * binomial_term n p k.
  Proof.
    intros Hp Hk. pattern k. apply natlike_ind; [| |easy]; clear k Hk.
    - intros _. unfold binomial_term. rewrite (tail_negative n p (0 - 1)) by easy.
      change (of_Z 0) with 0. linear.
    - intros k Hk%of_Z_le IH. rewrite <- Z.add_1_r, tail_next, of_Z_add.
      change (of_Z 1) with 1. change (of_Z 0) with 0 in Hk. intros Hmean.
      lapply IH; [clear IH; intros IH|linear].
      enough ((of_Z k + 1) * binomial_term n p k <= (of_Z k + 1) * binomial_term n p (k + 1))
        by linear.
      apply (Qcmult_lt_0_le_reg_r _ _ (1 - p)); [linear|].
      pose proof (term_ratio n p k). pose proof (term_nonneg n k).
      assert (0 <= (of_Z (Z.of_nat n) * p + p - of_Z k - 1) * binomial_term n p k)
        by (clear IH; nonlinear).
      linear.
  Qed.
End Chance.
