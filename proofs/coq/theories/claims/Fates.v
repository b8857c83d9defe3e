(** A ray shows that a coefficient can have a sign. Σ λ z = -s e_j shows that it cannot. *)

From Certron Require Import Combinations Units.

Section Weights.
  Context (K : ordered_ring) {oracle R n} (F : faithful oracle R n).
  Add Ring laws : (ring_laws K).

  Lemma in_cone_sound w : py_in_cone oracle w = true -> len w = n /\ cone K R (map embed w).
  Proof.
    intros [Hw%equal_eq H%not_member_iff]%andb_prop. split; [now rewrite Hw; apply F|].
    intros z Hz%(in_map (fun z => sign_of (dot w z))). rewrite (signs_at_zero F) in H by easy.
    rewrite ring_dot_embed. apply embed_nonneg.
    assert (sign_of (dot w z) <> (-1)%Z) by (intros E; now rewrite E in Hz). by_sign (dot w z).
  Qed.

  Lemma settles_sign_sound rays j s evidence : (Z.of_nat j < n)%Z ->
    (forall ray, In ray rays -> py_in_cone oracle ray = true) ->
    py_settles_sign oracle rays (Z.of_nat j) s evidence = true ->
    claimed evidence <-> can_have_sign K R j s.
  Proof.
    intros Hj Hrays. destruct evidence as [[[] k] m]; unfold py_settles_sign, claimed; cbn [fst].
    - intros [Hk Hs]%andb_prop. facts. split; [intros _|easy].
      destruct (in_cone_sound (item rays k)) as [Hlen Hcone]; [now apply Hrays, item_in|].
      exists (map embed (item rays k)). split; [easy|]. rewrite item_nth, Nat2Z.id in Hs by lia.
      rewrite <- embed_0 at 2. rewrite map_nth, <- embed_mul. now apply embed_pos.
    - intros [Hm Hsum]%(sums_to_sound F). split; [easy|]. intros (w & Hw & Hs).
      pose proof (combination_in_cone R n w m Hm Hw) as H.
      rewrite Hsum, (true_width _ _ _ F), scale_agrees, ring_dot_times, ring_dot_unit in H by easy.
      destruct (lt_excludes _ _ Hs). apply (le_by_difference _ _ _ _ H). rewrite embed_opp. ring.
  Qed.
End Weights.

Theorem coefficient_fates_sound oracle R n rays fates : faithful oracle R n ->
  py_coefficient_fates oracle rays fates = true ->
  len fates = n /\ forall K j positive negative, nth_error fates j = Some (positive, negative) ->
  (claimed positive <-> can_have_sign K R j 1) /\
  (claimed negative <-> can_have_sign K R j (- (1))).
Proof.
  intros F [Hcone [Hlen [_ Hall]%andb_prop]%andb_prop]%andb_prop.
  unfold py_coefficient_fates_on_rows in Hcone. facts. rewrite (true_width _ _ _ F) in Hlen.
  split; [easy|]. intros K j p q Hj.
  assert (Z.of_nat j < n)%Z by (subst n; apply inj_lt, nth_error_Some; congruence).
  assert (Hin : In (Z.of_nat j, (p, q)) (enumerate fates)) by (apply in_enumerate; eauto).
  apply Hall, andb_prop in Hin as [Hp Hq]. rewrite minus_one in Hq.
  split; now apply (settles_sign_sound K F rays).
Qed.
