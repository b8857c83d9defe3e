(** Weights in the cone are a mix of the axes on the tied rows, and the near balance leaves that
    mix no value but 0. So they score 0 on whatever passes the tests of a tied row. *)

From Certron Require Import Combinations Fates OverlapFrame Units.
From Certron Require OverlapStatements.

Section Weights.
  Context (K : ordered_ring) {oracle spans R n} (F : faithful oracle R n) (S : faithful_spans spans R n).
  Add Ring laws : (ring_laws K).

  Context (rows : list Z) (direction : vec) (m : multipliers) (axes normals : list terms).
  Context (accepted : py_overlap oracle spans rows direction (m, axes, normals) = true).

  Lemma tied_rows_pass i : tied R rows i -> like_tied n axes normals (item R i).
  Proof.
    pose proof accepted as H. unfold py_overlap, py_overlap_on_rows, py_overlap_on_evidence in H.
    facts. intros Hi.
    assert (Hrows : all_below (len R) rows) by (intros j; now apply (exposes_sound F rows direction)).
    split; [apply F, item_in, Hi|]. split; [now apply (true_confined _ _ _ S rows)|].
    apply (true_orthogonal _ _ _ S rows); try easy. now apply (triangular_fits F axes).
  Qed.

  Lemma cone_scores_zero (w : list K) z :
    cone K R w -> like_tied n axes normals z -> ring_dot w z = 0%K.
  Proof.
    pose proof accepted as H. unfold py_overlap, py_overlap_on_rows, py_overlap_on_evidence in H.
    facts. intros Hw Hz.
    assert (Hm : positive_on R m) by now apply (are_positive_sound F).
    destruct (mix_weights F K axes normals ltac:(easy) w) as [u Hu]. rewrite Hu by easy.
    apply total_zero. intros k Hk.
    rewrite (pins_down_sound oracle spans R n m axes u F S Hm); try easy;
      [ring|now apply (triangular_fits F axes normals)|].
    intros i Hi%item_in. unfold coordinate. destruct (item m i) as [row c].
    destruct (Hm _ _ Hi) as [Hrow Hc]. cbn [fst snd].
    erewrite inner_ext by (intros; apply embed_mul). rewrite inner_mul, <- Hu.
    - apply mul_nonneg; [now apply lt_le, embed_pos|now apply Hw, item_in].
    - apply tied_rows_pass. split; [easy|].
      match goal with Hoff : forall x, In x m -> _ |- _ =>
        apply Hoff in Hi end. facts. now rewrite map_id, Z.sub_0_r in *.
  Qed.

  Lemma overlap_lists_rows : lists_exactly (separated K R) R rows.
  Proof.
    pose proof accepted as [[_ [_ [H _]%andb_prop]%andb_prop]%andb_prop _]%andb_prop.
    apply (exposes_sound F) in H as [Hon Hoff].
    apply lists_exactly_iff. intros i. split.
    - intros [Hi Hpos]%Hon. split; [easy|]. exists (map embed direction). rewrite ring_dot_embed.
      split; [|now apply embed_pos]. intros z (j & Hj & <-)%in_item. rewrite ring_dot_embed.
      apply embed_nonneg. destruct (in_dec Z.eq_dec j rows) as [[_ ?]%Hon|]; [linear|].
      now rewrite Hoff.
    - intros (Hi & w & Hw & Hpos). destruct (in_dec Z.eq_dec i rows) as [|Hout]; [easy|].
      rewrite cone_scores_zero in Hpos; [|easy|now apply tied_rows_pass].
      destruct (lt_excludes _ _ Hpos (le_self _)).
  Qed.

  Let columns := py_leads axes ++ py_leads normals.

  Lemma unit_length j : len (py_unit n j) = n.
  Proof. unfold py_unit. rewrite len_map. apply len_range, F. Qed.

  Lemma unit_elsewhere j k : (0 <= k < n)%Z -> k <> j -> item (py_unit n j) k = 0.
  Proof.
    intros Hk Hj. unfold py_unit. rewrite item_map, item_range; rewrite ?len_range; try lia.
    now destruct (equal_spec k j).
  Qed.

  Lemma finite_sound j s : (Z.of_nat j < n)%Z -> In (Z.of_nat j) columns ->
    ~ In (Z.of_nat j) (flat_map (map fst) normals) -> ~ can_have_sign K R j s.
  Proof.
    pose proof accepted as H. unfold py_overlap, py_overlap_on_rows, py_overlap_on_evidence in H.
    facts.
    destruct (triangular_fits F axes normals) as [_ Hfits]; [easy|].
    intros Hj Hin Hout (w & Hw & Hs). rewrite <- (ring_dot_unit n), cone_scores_zero in Hs; try easy.
    { apply (lt_excludes _ _ Hs), le_eq. ring. }
    split; [apply unit_length|]. split.
    - intros k Hk Hnot. rewrite unit_length in Hk. apply unit_elsewhere; [easy|now intros ->].
    - intros t Ht. assert (Hzero : forall k, In k (map fst t) -> item (py_unit n (Z.of_nat j)) k = 0).
      { intros k Hk. apply unit_elsewhere; [now apply (Hfits t)|].
        intros ->. apply Hout, in_flat_map. eauto. }
      clear Ht. unfold terms_score, Qcsum. induction t as [|p t IH]; [easy|]. cbn in *.
      rewrite IH, Hzero by auto. ring.
  Qed.

  Lemma blocks_sign_sound j s blocking : (Z.of_nat j < n)%Z ->
    py_blocks_sign oracle columns normals (Z.of_nat j) s blocking = true ->
    ~ can_have_sign K R j s.
  Proof.
    intros Hj. unfold py_blocks_sign. destruct (py_are_positive _ blocking) eqn:Hm; [|easy].
    apply (are_positive_sound F) in Hm. cbn [negb]. cbv zeta.
    rewrite add_agrees, scale_agrees, (combination_agrees F), (true_width _ _ _ F) by easy.
    intros [Hzero%is_zero_outside_sound Hnormal%is_orthogonal_sound]%andb_prop (w & Hw & Hs).
    eassert (E : ring_dot w (plus _ _) = 0%K).
    { apply cone_scores_zero; [easy|]. split; [|split; eassumption].
      pose proof (unit_length (Z.of_nat j)). unfold len, times in *.
      rewrite plus_length, combination_entries, !map_length, range_length; [lia|apply F|easy]. }
    rewrite ring_dot_plus, ring_dot_times, ring_dot_unit in E by easy.
    apply (lt_excludes _ _ Hs), (le_by_gap _ _ _ (combination_in_cone R n w blocking Hm Hw)).
    rewrite <- E at 1. ring.
  Qed.

  Lemma has_sign_sound rays j s ray : (Z.of_nat j < n)%Z ->
    (forall ray, In ray rays -> py_in_cone oracle ray = true) ->
    py_has_sign rays (Z.of_nat j) s ray = true -> can_have_sign K R j s.
  Proof. intros Hj Hrays H. now apply (settles_sign_sound K F rays j s (true, ray, [])). Qed.
End Weights.

Theorem overlap_sound oracle spans R n rows direction balance :
  faithful oracle R n -> faithful_spans spans R n ->
  py_overlap oracle spans rows direction balance = true ->
  forall K, lists_exactly (separated K R) R rows.
Proof. destruct balance as [[m axes] normals]. intros F S H K. exact (overlap_lists_rows K F S _ _ _ _ _ H). Qed.

Theorem overlap_fates_sound oracle spans R n rows direction balance rays fates :
  faithful oracle R n -> faithful_spans spans R n ->
  py_overlap_fates oracle spans rows direction balance rays fates = true ->
  (forall K, lists_exactly (separated K R) R rows) /\ len fates = n /\
  forall K j positive negative, nth_error fates j = Some (positive, negative) ->
  (claimed positive <-> can_have_sign K R j 1) /\
  (claimed negative <-> can_have_sign K R j (- (1))).
Proof.
  intros F S [Hrows [Hcone H]%andb_prop]%andb_prop. revert H.
  unfold py_overlap_fates_on_evidence, py_coefficient_fates_on_rows in *.
  destruct (_ && py_has_width _ _) eqn:H; [|easy]. apply andb_prop in H as [Hlen _].
  destruct balance as [[m axes] normals]. cbn [negb]. cbv zeta.
  rewrite map_id, (flat_map_ext _ _ (@firsts Z Qc)). intros [Hevidence Hall]%andb_prop.
  assert (Hoverlap : py_overlap oracle spans rows direction (m, axes, normals) = true)
    by now apply andb_true_intro.
  facts.
  rewrite (true_width _ _ _ F) in Hlen. split; [eapply overlap_sound; eassumption|].
  split; [easy|]. intros K j p q Hj.
  assert (Hn : (Z.of_nat j < n)%Z) by (subst n; apply inj_lt, nth_error_Some; congruence).
  assert (Hin : In (Z.of_nat j, (p, q)) (enumerate fates)) by (apply in_enumerate; eauto).
  apply Hall in Hin. rewrite forallb_forall in Hin.
  enough (G : forall s e, In (s, e) (py_signed_evidence p q) -> claimed e <-> can_have_sign K R j s).
  { rewrite <- minus_one. split; apply G; cbn; auto. }
  intros s [[[] ray] blocking] H%Hin; unfold claimed; cbn [fst]; split; try easy.
  - intros _. now apply (has_sign_sound K F rays j s ray).
  - intros G. exfalso. revert G. apply andb_prop in H as [_ [H|H]%orb_prop].
    + facts. now apply (finite_sound K F S _ _ _ _ _ Hoverlap).
    + now apply (blocks_sign_sound K F S _ _ _ _ _ Hoverlap j s blocking).
Qed.

Example overlap_accepts : OverlapStatements.Overlap.overlap_accepts.
Proof. now vm_compute. Qed.

Example overlap_fates_accepts : OverlapStatements.Overlap.overlap_fates_accepts.
Proof. now vm_compute. Qed.
