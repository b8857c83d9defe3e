(** The two bounds on uᵀ AᵀA u that the overlap rule sets against each other. *)

From Coq Require Import FinFun.
From Certron Require Export PlainSpans Sums.

Lemma range_distinct n : NoDup (range n).
Proof. apply Injective_map_NoDup; [intros ? ?; apply Nat2Z.inj|apply seq_NoDup]. Qed.

Section Bounds.
  Context {K : ordered_ring}.
  Add Ring laws : (ring_laws K).
  Local Open Scope K_scope.
  Local Notation twice := (ring_1 + ring_1).

  Lemma twice_le (a b : K) : a <= b -> twice * a <= twice * b.
  Proof. intros H. apply (le_by_difference _ _ _ _ (add_le _ _ _ _ H H)). ring. Qed.

  (** The entries of Y u are not negative, and each entry of A is within √e of that of Y. *)
  Lemma above_by_balance I J (A Y : Z -> Z -> K) e u :
    (forall i k, In i I -> In k J -> (A i k - Y i k) * (A i k - Y i k) <= e) ->
    (forall i, In i I -> 0 <= inner J u (Y i)) ->
    let r k := total I (fun i => A i k) in let n := whole (len I) in let d := whole (len J) in
    form J (fun j k => total I (fun i => A i j * A i k)) u <=
    inner J u u * (twice * (twice * (inner J r r + d * (n * (n * e))) + n * (d * e))).
  Proof.
    intros Hnear Hcone r n d. rewrite form_of_gram.
    eapply le_trans; [apply (near_squares I _ (fun i => inner J u (Y i)))|].
    eapply le_trans; [apply twice_le, add_le|apply le_eq].
    - eapply le_trans; [now apply squares_le_square|]. rewrite <- inner_total.
      eapply le_trans; [apply inner_squared_le|]. apply mul_le; [apply inner_nonneg|].
      eapply le_trans; [apply (near_squares J _ r)|]. apply twice_le, add_le; [apply le_self|].
      apply (total_le _ _ (fun _ => n * (n * e))). intros k Hk. unfold r. rewrite <- total_sub.
      pose proof (inner_squared_le I (fun _ => ring_1) (fun i => Y i k - A i k)) as H.
      unfold inner in H. rewrite total_mul, total_constant in H.
      eapply le_trans; [|apply mul_le].
      + apply (le_by_difference _ _ _ _ H). fold n.
        instantiate (1 := total I (fun i => (Y i k - A i k) * (Y i k - A i k))). ring.
      + rewrite <- embed_0. apply embed_le, size_nonneg.
      + unfold n. rewrite <- total_constant. apply total_le. intros i Hi.
        apply (le_by_difference _ _ _ _ (Hnear i k Hi Hk)). ring.
    - apply (total_le _ _ (fun _ => inner J u u * (d * e))). intros i Hi. rewrite <- inner_sub.
      eapply le_trans; [apply inner_squared_le|]. apply mul_le; [apply inner_nonneg|].
      unfold d. rewrite <- total_constant. apply total_le. auto.
    - rewrite !total_constant. fold n d. ring.
  Qed.

  (** G is P plus a level, up to a miss that is smaller than the level's height over the floor. *)
  Lemma below_by_root J (G P : Z -> Z -> K) level floor u : NoDup J ->
    let D j k := G j k - P j k - only_at j level k in
    floor < level -> total J (fun j => inner J (D j) (D j)) < (level - floor) * (level - floor) ->
    0 <= form J P u -> form J G u <= inner J u u * floor -> inner J u u <= 0.
  Proof.
    intros HJ D Hlevel Hmiss HP HG%gap_nonneg. pose proof (form_squared_le J D u) as HD%gap_nonneg.
    assert (E : form J D u = form J G u - form J P u - level * inner J u u)
      by now rewrite <- form_of_level, <- !form_sub.
    set (U := inner J u u) in *. set (miss := total J _) in *. set (gap := level - floor) in *.
    destruct (lt_or_le 0 U) as [HU|]; [exfalso|easy].
    assert (Hgap : 0 <= U * gap) by now apply mul_nonneg, gap_nonneg; apply lt_le.
    assert (Hroom : 0 < gap * gap - miss) by (apply (lt_by_difference _ _ _ _ Hmiss); ring).
    pose proof (add_nonneg _ _ HG HP) as S.
    pose proof (mul_nonneg _ _ S (add_nonneg _ _ S (add_nonneg _ _ Hgap Hgap))) as T.
    apply (lt_excludes _ _ (mul_pos _ _ (mul_pos _ _ HU HU) Hroom)).
    apply (le_by_gap _ _ _ (add_nonneg _ _ HD T)). rewrite E. unfold gap. ring.
  Qed.

  Lemma whole_2 : whole 2 = twice :> K.
  Proof. now rewrite <- whole_1, <- whole_add. Qed.

  Lemma squared_miss_agrees J (g p : Z -> Z) j level d : J = range d -> In j J ->
    let D k : K := whole (g k) - whole (p k) - only_at j (whole level) k in
    whole (py_squared_miss (map g J) (map p J) j level) = inner J D D.
  Proof.
    intros E Hj D. assert (HJ : NoDup J) by (rewrite E; apply range_distinct).
    assert (Hitem : forall f : Z -> Z, item (map f J) j = f j).
    { intros f. subst J. apply in_range in Hj.
      rewrite item_map, item_range; rewrite ?len_range; lia. }
    unfold py_squared_miss. cbv zeta. rewrite zip_maps, map_map, !Hitem.
    rewrite whole_add, whole_sub, whole_total, !whole_mul, whole_sub, whole_2.
    unfold D at 2. rewrite inner_sub, inner_only_at, inner_comm by easy.
    unfold D. rewrite inner_sub, inner_only_at by easy. unfold only_at, inner.
    destruct (equal_spec j j); [|easy].
    rewrite (total_ext J _ (fun k => (whole (g k) - whole (p k)) * (whole (g k) - whole (p k))));
      [ring|]. intros. now rewrite whole_mul, whole_sub.
  Qed.

  Lemma int_dot_total d (x y : list Z) : len x = d -> len y = d ->
    whole (int_dot x y) = total (range d) (fun i => whole (item x i) * whole (item y i) : K).
  Proof.
    intros Hx Hy. rewrite <- (items x), <- (items y), Hx, Hy at 1.
    induction (range d) as [|i I IH]; [apply embed_0|]. cbn [map int_dot total].
    now rewrite whole_add, whole_mul, IH.
  Qed.

  Lemma eigenvalues_exceed_sound oracle spans R n (G : Z -> Z -> Z) d floor (u : Z -> K) :
    faithful oracle R n -> (0 <= d)%Z -> let J := range d in
    py_eigenvalues_exceed oracle spans (map (fun j => map (G j) J) J) floor = true ->
    form J (fun j k => whole (G j k)) u <= inner J u u * whole floor -> inner J u u <= 0.
  Proof.
    intros F Hd J. unfold py_eigenvalues_exceed. destruct (py_SpanOracle_root _ _ _) as [level L].
    assert (HJ : len J = d) by now apply len_range. rewrite len_map, HJ.
    destruct (_ && forallb _ _) eqn:Hshape; [|easy]. cbn [negb]. cbv zeta. intros H. facts.
    assert (HL : all_of_width d L) by (intros line ?; apply equal_eq; auto).
    apply (below_by_root J _ (fun j k => whole (int_dot (item L j) (item L k))) (whole level)).
    - apply range_distinct.
    - now apply whole_lt.
    - rewrite <- whole_sub, <- whole_mul.
      match goal with Hmiss : (Zsum _ < _)%Z |- _ => apply (whole_lt (K := K)) in Hmiss;
        rewrite whole_total in Hmiss; erewrite total_ext; [exact Hmiss|] end.
      intros j Hj. rewrite <- (squared_miss_agrees J _ _ j level d) by easy.
      apply in_range in Hj. rewrite (true_products _ _ _ F d), !item_map by (easy || lia).
      unfold J. rewrite item_range, (by_positions _ L) by easy. now replace (len L) with d.
    - rewrite (form_ext J _
        (fun j k => total J (fun i => whole (item (item L j) i) * whole (item (item L k) i)))).
      + rewrite (form_of_gram J J (fun i k => whole (item (item L k) i))). apply inner_nonneg.
      + intros j k Hj%in_range Hk%in_range. apply int_dot_total; apply HL, item_in; lia.
  Qed.

  Lemma within_squared a y : within 2 a y ->
    (whole a - embed y) * (whole a - embed y) <= (twice * twice : K).
  Proof.
    intros [Hlow%(embed_le (K := K))%gap_nonneg Hup%(embed_le (K := K))%gap_nonneg].
    apply (le_by_gap _ _ _ (mul_nonneg _ _ Hlow Hup)). rewrite <- whole_2. unfold Qcminus, whole.
    rewrite !embed_add, !embed_opp. ring.
  Qed.

  Theorem pins_down_sound oracle spans R n m axes (u : Z -> K) :
    faithful oracle R n -> faithful_spans spans R n -> positive_on R m -> frame_fits n axes ->
    py_pins_down oracle spans m axes = true -> let J := range (len axes) in
    (forall i, (0 <= i < len m)%Z -> 0 <= inner J u (fun k => embed (coordinate R m axes i k))) ->
    forall k, In k J -> u k = 0.
  Proof.
    intros F S Hm Haxes H J Hcone. destruct (true_moments _ _ _ S m axes Hm Haxes) as (A & E & HA).
    unfold py_pins_down in H. rewrite E in H. apply inner_zero.
    apply (eigenvalues_exceed_sound _ _ _ _ _ _ _ u F (len_nonneg axes) H). fold J.
    set (I := range (len m)).
    rewrite (form_ext J _ (fun j k => total I (fun i => whole (A i j) * whole (A i k)))).
    2: { intros. rewrite whole_total. apply total_ext. intros. apply whole_mul. }
    eapply le_trans; [apply (above_by_balance I J (fun i k => whole (A i k))
      (fun i k => embed (coordinate R m axes i k)) (twice * twice))|apply le_eq; f_equal].
    - intros i k ?%in_range ?%in_range. now apply within_squared, HA.
    - intros i ?%in_range. now apply Hcone.
    - change 16%Z with (2 * 2 * 2 * 2)%Z. change 8%Z with (2 * 2 * 2)%Z. change 4%Z with (2 * 2)%Z.
      rewrite map_map. repeat rewrite ?whole_add, ?whole_mul. rewrite whole_2, whole_total.
      unfold inner. erewrite (total_ext J (fun k => whole _)).
      2: { intros. rewrite whole_mul, whole_total. reflexivity. }
      unfold I, J. rewrite !len_range by apply len_nonneg. ring.
  Qed.
End Bounds.
