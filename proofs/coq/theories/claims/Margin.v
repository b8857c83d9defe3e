(** A separator bounds the widest margin from below, and a point of the hull from above. *)

From Certron Require Import Separability.

Lemma squares_reach_sound oracle R n w square level : faithful oracle R n -> len w = n ->
  py_squares_reach oracle w square level = true -> forall z, In z R -> square <= dot w z * dot w z.
Proof.
  intros F Hw. unfold py_squares_reach. rewrite (true_signs _ _ _ F) by easy. cbv zeta.
  set (low := map _ (filter _ _)).
  assert (Hlow : forall i, In i low <-> (0 <= i < len R)%Z /\ _)
    by (intros i; rewrite <- (len_map (fun z => sign_of (dot w z - level)) R); apply in_positions).
  intros [Hlevel [Hsquare H]%andb_prop]%andb_prop z (i & Hi & <-)%in_item. facts.
  destruct (Qclt_le_dec (dot w (item R i)) level); [|nonlinear].
  pose proof (true_whole _ _ _ F low (fun j Hj => proj1 (proj1 (Hlow j) Hj))) as Hwholes.
  destruct (Forall2_in_left _ _ _ i Hwholes) as ([cells d] & Hin & Hrow).
  { apply Hlow. rewrite item_map, Z.ltb_lt by easy. split; [easy|].
    destruct (sign_of_spec (dot w (item R i) - level)) as [[]|[[]|[]]]; (lia || linear). }
  change (forallb (fun a => Qcleb square (a * a)) (py_scores oracle w low) = true) in H. facts.
  apply Qcleb_iff, H, in_map_iff. exists (cells, d). split; [|easy].
  rewrite dot_agrees.
  etransitivity; [apply (f_equal (fun a => a / _)), (stands_for_dot _ _ w Hrow)|].
  destruct Hrow as [Hd%of_Z_pos _]. cbn [snd] in *. field. intro. linear.
Qed.

Section Weights.
  Context (K : ordered_ring).
  Add Ring laws : (ring_laws K).

  Lemma without_bias (intercept : bool) (u : list K) v :
    negb intercept || (0 <? len v)%Z && equal (item v 0) 0 = true ->
    ring_dot u v = ring_dot (slopes intercept u) (slopes intercept v) /\
    normsq (slopes intercept v) = normsq v.
  Proof.
    destruct intercept; [|easy]. destruct v as [|a v]; [easy|]. rewrite item_zero.
    intros [_ ->%equal_eq]%andb_prop. unfold normsq. destruct u; cbn; rewrite ?embed_0; split; ring.
  Qed.

  Local Open Scope K_scope.

  (** t² <= (u·v)² <= |v|² |u|² <= upper |u|² *)
  Lemma below_the_hull (u : list K) v t upper : 0 <= t -> t * embed 1 <= ring_dot u v ->
    (normsq v <= upper)%Qc -> t * t <= embed upper * ring_normsq u.
  Proof.
    intros Ht Hgap%gap_nonneg Hupper%(embed_le (K := K))%gap_nonneg. rewrite embed_1 in Hgap.
    pose proof (mul_nonneg _ _ Hgap (add_nonneg _ _ Hgap (add_nonneg _ _ Ht Ht))) as H1.
    pose proof (gap_nonneg _ _ (ring_dot_squared_le u v)) as H2.
    pose proof (mul_nonneg _ _ Hupper (ring_normsq_nonneg u)) as H3.
    apply (le_by_gap _ _ _ (add_nonneg _ _ H1 (add_nonneg _ _ H2 H3))). ring.
  Qed.
End Weights.

Theorem margin_bounds_sound oracle R n intercept w lower upper hull : faithful oracle R n ->
  py_margin_bounds oracle intercept w lower upper hull = true ->
  margin_at_least R intercept w lower /\ forall K, margins_at_most K R intercept upper.
Proof.
  intros F. unfold py_margin_bounds.
  destruct (py_separates oracle w) eqn:Hsep, (py_are_positive oracle hull) eqn:Hm; try discriminate.
  apply (are_positive_sound F) in Hm.
  rewrite (combination_agrees F), seconds, drop_one by easy. cbv zeta. rewrite !normsq_agrees.
  intros [Hone%equal_eq [Hbias [Hup%Qcleb_iff Hlow]%andb_prop]%andb_prop]%andb_prop. split.
  - split; [now apply (separates_sound oracle R n)|].
    apply andb_prop in Hsep as [Hw%equal_eq _]. rewrite (true_width _ _ _ F) in Hw.
    exact (squares_reach_sound _ _ _ _ _ _ F Hw Hlow).
  - intros K u t Ht Hu. pose proof (combination_at_least R n u t hull Hm Hu) as H.
    destruct (without_bias K intercept u _ Hbias) as [Hdot Hnorm].
    rewrite Hone, Hdot in H. rewrite <- Hnorm in Hup. exact (below_the_hull K _ _ _ _ Ht H Hup).
Qed.
