(** [true_error_bound] does not raise, on any numbers. *)

From Certron Require Export Lengths.
From Certron Require Import NewRows.

Lemma quotient_nonneg a b : 0 <= a -> 0 < b -> 0 <= a / b.
Proof. intros Ha Hb. apply (Qcmult_lt_0_le_reg_r _ _ _ Hb). rewrite quotient by easy. linear. Qed.

(** No share is negative, so no gain is, and [1 + gain] may divide. *)
Lemma tail_is_within_is_safe errors rows risk bound : 0 <= bound -> bound < 1 ->
  returns_tail_is_within errors rows risk bound = true.
Proof.
  intros Hlow Hhigh. unfold returns_tail_is_within, demands. cbv zeta.
  assert (Hfirst : (0 <= py_first_count errors rows bound)%Z) by apply Z.le_max_l.
  assert (Hlongest : (0 < denominator risk * 100000000000000000000)%Z) by easy.
  assert (Hodds : 0 <= bound / (1 - bound)) by (apply quotient_nonneg; linear).
  revert Hfirst Hlongest Hodds.
  generalize (py_first_count errors rows bound) (denominator risk * 100000000000000000000)%Z
    (bound / (1 - bound)).
  intros first longest odds Hfirst Hlongest Hodds. returns.
  apply (loop_rule (fun state => 0 <= fst state)); [| |returns].
  - apply quotient_nonneg, of_Z_pos; [easy|lia].
  - intros [share growth] step next Hshare Hstep%in_range Hnext. cbn [fst] in Hshare.
    set (gain := share * odds * _). assert (Hgain : 0 <= gain).
    { assert (H : 0 <= of_Z (rows - (first + step)) / of_Z (first + step + 1))
        by (apply quotient_nonneg; [apply Qclt_le_weak|]; apply of_Z_pos; lia).
      assert (G : 0 <= share * odds) by (clear - Hshare Hodds; nonlinear).
      unfold gain. clear - G H. revert G H. generalize (share * odds). intros. nonlinear. }
    clearbody gain. destruct (shortened_spec (gain / (1 + gain)) longest) as [? _];
      [easy|apply quotient_nonneg; linear|]. returns.
Qed.

Theorem true_error_bound_returns : goal_true_error_bound_returns.
Proof.
  intros errors rows risk bound _. unfold returns_true_error_bound, demands.
  destruct (_ && _) eqn:H; [facts|easy]. destruct (equal_spec bound 1); [easy|].
  apply tail_is_within_is_safe; [linear|now destruct (Qcle_lt_or_eq bound 1)].
Qed.
