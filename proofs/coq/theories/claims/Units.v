(** The Python's unit vector picks out one weight. *)

From Certron Require Export Arithmetic OrderedRings.

Section Weights.
  Context {K : ordered_ring}.
  Add Ring laws : (ring_laws K).

  Lemma ring_dot_unit n j (w : list K) :
    (Z.of_nat j < n)%Z -> ring_dot w (py_unit n (Z.of_nat j)) = nth j w 0%K.
  Proof.
    intros Hj. unfold py_unit, range.
    set (f := fun k : Z => if equal k (Z.of_nat j) then 1 else 0).
    enough (H : forall m s, (j < s + m)%nat -> ring_dot w (map f (map Z.of_nat (seq s m))) =
                            if (s <=? j)%nat then nth (j - s) w 0%K else 0%K).
    { rewrite H, Nat.sub_0_r; [easy|lia]. }
    induction w as [|a w IH]; intros m s Hm; [now destruct (s <=? j)%nat, (j - s)%nat|].
    destruct m as [|m]; cbn [seq map ring_dot]; [now destruct (Nat.leb_spec s j); [lia|]|].
    rewrite IH by lia. unfold f.
    destruct (equal_spec (Z.of_nat s) (Z.of_nat j)), (Nat.leb_spec s j), (Nat.leb_spec (S s) j);
      try lia; rewrite ?embed_0, ?embed_1.
    - replace (j - s)%nat with O by lia. cbn. ring.
    - replace (j - s)%nat with (S (j - S s)) by lia. cbn. ring.
    - ring.
  Qed.
End Weights.
