(** Coq's reals are an ordered ring in the sense of OrderSpec.v. They rest on axioms, so this file
    stays outside the audited theories. *)

From Coq Require Import Reals Qreals.
From Certron Require Import Separability.

Definition real_below (a b : R) : bool := if Rlt_dec a b then true else false.

Lemma real_below_iff a b : real_below a b = true <-> (a < b)%R.
Proof. unfold real_below. now destruct (Rlt_dec a b). Qed.

Definition reals : ordered_ring.
Proof.
  refine {| carrier := R; below := real_below; embed := fun q => Q2R q; ring_laws := RTheory |};
    intros *; rewrite <- ?not_true_iff_false, ?real_below_iff.
  - apply Rlt_irrefl.
  - apply Rlt_trans.
  - intros ?%Rnot_lt_le ?%Rnot_lt_le. now apply Rle_antisym.
  - apply Rplus_lt_compat_r.
  - apply Rmult_lt_0_compat.
  - apply RMicromega.Q2R_1.
  - rewrite <- Q2R_plus. apply Qeq_eqR, Qred_correct.
  - rewrite <- Q2R_mult. apply Qeq_eqR, Qred_correct.
  - apply Qlt_Rlt.
Defined.

Theorem no_real_separator oracle rows n witness :
  faithful oracle rows n -> py_inseparable oracle witness = true ->
  forall w : list R, ~ forall z, In z rows -> (0 < @ring_dot reals w z)%R.
Proof.
  intros F H w Hw. apply (inseparable_sound _ _ _ _ F H reals w). intros z Hz.
  now apply real_below_iff, Hw.
Qed.

Print Assumptions no_real_separator.
