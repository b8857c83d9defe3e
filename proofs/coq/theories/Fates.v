(** A ray shows that a coefficient can have a sign. Σ λ z = -s e_j shows that it cannot. *)

From Certron Require Import Combinations.

Definition claimed (evidence : bool * Z * multipliers) : Prop := fst (fst evidence) = true.

Lemma settles_sign_sound n R rays j s evidence : (Z.of_nat j < n)%Z ->
  (forall ray, In ray rays -> len ray = n /\ cone R ray) ->
  py_settles_sign n R rays (Z.of_nat j) s evidence = true ->
  claimed evidence <-> can_have_sign R j s.
Proof.
  intros Hj Hrays. destruct evidence as [[[] k] m]; unfold py_settles_sign, claimed; cbn [fst].
  - intros [Hk Hs]%andb_prop. facts. split; [intros _|easy].
    destruct (Hrays (item rays k)) as [Hlen Hcone]; [now apply item_in|].
    exists (item rays k). now rewrite item_nth, Nat2Z.id in Hs by lia.
  - intros [Hm Hsum]%sums_to_sound. split; [easy|]. intros (w & Hw & Hs).
    pose proof (weighted_in_cone R w m Hm Hw) as H.
    rewrite Hsum, scale_agrees, dot_times, dot_unit in H by easy. linear.
Qed.

Theorem coefficient_fates_sound n R rays fates : py_coefficient_fates n R rays fates = true ->
  len fates = n /\ forall j positive negative, nth_error fates j = Some (positive, negative) ->
  (claimed positive <-> can_have_sign R j 1) /\ (claimed negative <-> can_have_sign R j (- (1))).
Proof.
  intros [_ [Hwidth [Hlen [Hcone Hall]%andb_prop]%andb_prop]%andb_prop]%andb_prop. facts.
  split; [easy|]. intros j p q Hj.
  assert (Z.of_nat j < n)%Z by (subst n; apply inj_lt, nth_error_Some; congruence).
  assert (forall ray, In ray rays -> len ray = n /\ cone R ray)
    by eauto using has_width_sound, in_cone_sound.
  assert (Hin : In (Z.of_nat j, (p, q)) (enumerate fates)) by (apply in_enumerate; eauto).
  apply Hall, andb_prop in Hin as [Hp Hq]. rewrite minus_one in Hq.
  split; eapply settles_sign_sound; eassumption.
Qed.
