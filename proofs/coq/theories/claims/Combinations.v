(** What the claims on all weights share: w·(Σ λ z) = Σ λ (w·z), in any ordered ring. *)

From Certron Require Export OrderedRings RowLists.

Lemma positive_on_cons R i c m :
  positive_on R ((i, c) :: m) -> In (item R i) R /\ 0 < c /\ positive_on R m.
Proof.
  intros H. destruct (H i c (or_introl eq_refl)). split; [now apply item_in|]. split; [easy|].
  intros j d Hj. apply H. now right.
Qed.

Section Faithful.
  Context {oracle R n} (F : faithful oracle R n).

  Lemma are_positive_sound m : py_are_positive oracle m = true -> positive_on R m.
  Proof.
    unfold py_are_positive. rewrite (true_length _ _ _ F). intros H i c Hin. facts.
    apply H in Hin. now facts.
  Qed.

  Lemma wholes_of m : positive_on R m ->
    Forall2 (fun i => stands_for (item R i)) (map fst m) (py_Oracle_whole oracle (map fst m)).
  Proof. intros Hm. apply F. now intros i ([j c] & <- & ?%Hm)%in_map_iff. Qed.

  Lemma combination_agrees m : positive_on R m -> py_combination oracle m = combination R n m.
  Proof. apply F. Qed.

  Lemma sums_to_sound m v :
    py_sums_to oracle m v = true -> positive_on R m /\ combination R n m = v.
  Proof.
    intros [Hm%are_positive_sound <-%equal_eq]%andb_prop. now rewrite combination_agrees.
  Qed.

  Lemma sums_to_zero m : py_sums_to oracle m (py_zero (py_Oracle_width oracle)) = true ->
    balance_clause R n m.
  Proof. rewrite zero_agrees, (true_width _ _ _ F). apply sums_to_sound. Qed.
End Faithful.

Section Weights.
  Context {K : ordered_ring} (R : list vec) (n : Z) (w : list K).
  Add Ring laws : (ring_laws K).
  Local Open Scope K_scope.

  Lemma combination_cons i c m : ring_dot w (combination R n ((i, c) :: m)) =
    embed c * ring_dot w (item R i) + ring_dot w (combination R n m).
  Proof. cbn [combination]. now rewrite ring_dot_plus, ring_dot_times. Qed.

  Lemma combination_at_least t m : positive_on R m -> (forall z, In z R -> t <= ring_dot w z) ->
    t * embed (Qcsum (map snd m)) <= ring_dot w (combination R n m).
  Proof.
    intros Hm H. unfold Qcsum. induction m as [|[i c] m IH]; cbn [map fold_right snd].
    - apply (le_by_gap _ _ _ (le_self 0)). cbn. rewrite ring_dot_origin, embed_0. ring.
    - apply positive_on_cons in Hm as (Hi%H%gap_nonneg & Hc & Hm%IH%gap_nonneg).
      apply (embed_pos (K := K)), lt_le in Hc.
      apply (le_by_gap _ _ _ (add_nonneg _ _ (mul_nonneg _ _ Hc Hi) Hm)).
      rewrite combination_cons, embed_add. ring.
  Qed.

  Lemma combination_in_cone m :
    positive_on R m -> cone K R w -> 0 <= ring_dot w (combination R n m).
  Proof.
    intros Hm Hw. apply (le_by_difference _ _ _ _ (combination_at_least 0 m Hm Hw)). ring.
  Qed.

  Lemma wrong_or_positive m : positive_on R m -> m <> [] ->
    (exists i c, In (i, c) m /\ ring_dot w (item R i) <= 0) \/ 0 < ring_dot w (combination R n m).
  Proof.
    induction m as [|[i c] m IH]; [easy|]. intros (_ & Hc & Hm)%positive_on_cons _.
    destruct (lt_or_le 0 (ring_dot w (item R i))); [|eauto 6 using in_eq].
    rewrite combination_cons. destruct m as [|p m].
    - right. cbn [combination]. rewrite ring_dot_origin.
      apply add_pos, le_self. now apply mul_pos; [apply embed_pos|].
    - destruct IH as [(j & d & ? & ?)|IH]; try easy; [eauto 6 using in_cons|right].
      apply add_pos, lt_le, IH. now apply mul_pos; [apply embed_pos|].
  Qed.

  (** Terms that are not negative and add up to 0 are all 0. *)
  Lemma balance_is_tied m : positive_on R m -> cone K R w -> ring_dot w (combination R n m) <= 0 ->
    forall i, In i (map fst m) -> ring_dot w (item R i) = 0.
  Proof.
    intros Hm Hw. induction m as [|[j c] m IH]; [easy|]. rewrite combination_cons. intros Hsum.
    apply positive_on_cons in Hm as ([Hj|Hj]%Hw%le_cases & Hc & Hm).
    - apply lt_excludes in Hsum; [easy|]. apply add_pos, combination_in_cone; try easy.
      now apply mul_pos; [apply embed_pos|].
    - intros i [<-|Hi]; [easy|]. apply IH; try easy.
      apply (le_by_difference _ _ _ _ Hsum). rewrite <- Hj. ring.
  Qed.
End Weights.
