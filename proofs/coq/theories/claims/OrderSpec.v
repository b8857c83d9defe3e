(** The numbers that weights may be: any ordered commutative ring that holds the rationals.
    Every ordered field is one, the reals among them. The order is a test, so that errors can be
    counted. *)

From Certron Require Export Spec.

Record ordered_ring := {
  carrier :> Type;
  ring_0 : carrier;
  ring_1 : carrier;
  ring_add : carrier -> carrier -> carrier;
  ring_mul : carrier -> carrier -> carrier;
  ring_sub : carrier -> carrier -> carrier;
  ring_opp : carrier -> carrier;
  below : carrier -> carrier -> bool;
  embed : Qc -> carrier;

  ring_laws : ring_theory ring_0 ring_1 ring_add ring_mul ring_sub ring_opp eq;
  below_irrefl a : below a a = false;
  below_trans a b c : below a b = true -> below b c = true -> below a c = true;
  below_total a b : below a b = false -> below b a = false -> a = b;
  below_add a b c : below a b = true -> below (ring_add a c) (ring_add b c) = true;
  below_mul a b :
    below ring_0 a = true -> below ring_0 b = true -> below ring_0 (ring_mul a b) = true;
  embed_1 : embed 1 = ring_1;
  embed_add p q : embed (p + q) = ring_add (embed p) (embed q);
  embed_mul p q : embed (p * q) = ring_mul (embed p) (embed q);
  embed_below p q : p < q -> below (embed p) (embed q) = true
}.

Arguments ring_0 {_}.
Arguments ring_1 {_}.
Arguments ring_add {_}.
Arguments ring_mul {_}.
Arguments ring_sub {_}.
Arguments ring_opp {_}.
Arguments below {_}.
Arguments embed {_}.

Definition ring_lt {K : ordered_ring} (a b : K) : Prop := below a b = true.
Definition ring_le {K : ordered_ring} (a b : K) : Prop := below b a = false.

Declare Scope K_scope.
Delimit Scope K_scope with K.
Notation "0" := ring_0 : K_scope.
Notation "- a" := (ring_opp a) : K_scope.
Infix "+" := ring_add : K_scope.
Infix "-" := ring_sub : K_scope.
Infix "*" := ring_mul : K_scope.
Infix "<" := ring_lt : K_scope.
Infix "<=" := ring_le : K_scope.

(** The score of such weights on a rational row, and their squared length. *)
Fixpoint ring_dot {K : ordered_ring} (w : list K) (z : vec) : K :=
  match w, z with a :: w, b :: z => a * embed b + ring_dot w z | _, _ => 0 end%K.

Fixpoint ring_normsq {K : ordered_ring} (w : list K) : K :=
  match w with a :: w => a * a + ring_normsq w | [] => 0 end%K.

Definition rationals : ordered_ring.
Proof.
  refine {| carrier := Qc; below := Qcltb; embed := fun q => q; ring_laws := Qcrt |};
    try reflexivity; intros *; rewrite <- ?not_true_iff_false, ?Qcltb_iff.
  - intro. linear.
  - apply Qclt_trans.
  - intros ?%Qcnot_lt_le ?%Qcnot_lt_le. linear.
  - intro. linear.
  - intros. nonlinear.
  - easy.
Defined.
