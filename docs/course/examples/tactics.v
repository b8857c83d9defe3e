(** Chapter 16: each tactic, in a proof of a few lines. *)

Require Import ZArith List Lia.
Open Scope Z_scope.

Theorem one_more : forall k bound : Z, k < bound -> k + 1 <= bound.
Proof.
  intros k bound H. Show.
  lia.
Qed.

Theorem room_for_a_mistake : forall k : Z, k < 65 -> k + 1 <= 65.
Proof.
  intros k H. apply one_more. exact H.
Qed.

Definition relu (a : Z) : Z := if a <? 0 then 0 else a.

Theorem relu_is_above : forall a, 0 <= relu a /\ a <= relu a.
Proof.
  intros a. unfold relu.
  destruct (Z.ltb_spec a 0).
  - lia.
  - lia.
Qed.

Theorem relu_of_sum : forall a b, a + b <= relu a + relu b.
Proof.
  intros a b.
  pose proof (relu_is_above a). pose proof (relu_is_above b).
  lia.
Qed.

Fixpoint total (xs : list Z) : Z :=
  match xs with
  | nil => 0
  | x :: rest => x + total rest
  end.

Theorem total_of_both : forall xs ys, total (xs ++ ys) = total xs + total ys.
Proof.
  intros xs ys. induction xs as [|x rest IH].
  - cbn [app total]. lia.
  - cbn [app total]. rewrite IH. lia.
Qed.

Theorem too_good : forall a, relu a = a.
Proof.
Admitted.

Theorem absurd : 0 = -1.
Proof.
  apply (too_good (-1)).
Qed.

Print Assumptions absurd.
