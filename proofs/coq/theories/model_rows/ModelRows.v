(** The cone of each family's rows is that family's condition. Cox's is in CoxChain.v. *)

From Certron Require Export ModelSpec Units.
From Certron Require ModelStatements.

(** * The preconditions *)

Theorem is_rectangular_means : ModelStatements.ModelRows.is_rectangular_means.
Proof.
  intros X. unfold py_is_rectangular. rewrite forallb_forall. setoid_rewrite equal_iff. split.
  - intros H x y ->%H ->%H. easy.
  - intros H x Hx. apply H; [easy|]. destruct X; [easy|]. rewrite item_zero. now left.
Qed.

Theorem are_counts_of_means : ModelStatements.ModelRows.are_counts_of_means.
Proof.
  intros X counts. unfold py_are_counts_of. rewrite andb_true_iff, equal_iff, forallb_forall.
  now setoid_rewrite Qcleb_iff.
Qed.

Theorem are_labels_of_means : ModelStatements.ModelRows.are_labels_of_means.
Proof.
  intros X labels classes. unfold py_are_labels_of. rewrite andb_true_iff, equal_iff, forallb_forall.
  setoid_rewrite andb_true_iff. setoid_rewrite Z.leb_le. now setoid_rewrite Z.ltb_lt.
Qed.

Section Weights.
  Context {K : ordered_ring}.
  Add Ring laws : (ring_laws K).
  Local Open Scope K_scope.
  Implicit Types (a b : K) (w : list K).

  (** * Scores *)

  Lemma le_iff_gap a b : 0 <= b - a <-> a <= b.
  Proof. split; [intros H; now apply (le_by_gap _ _ _ H)|apply gap_nonneg]. Qed.

  Lemma ring_dot_negated w x : ring_dot w (py_negated x) = 0 - ring_dot w x.
  Proof.
    unfold py_negated. rewrite scale_agrees, ring_dot_times, of_Z_opp, embed_opp.
    change (of_Z 1) with 1%Qc. rewrite embed_1. ring.
  Qed.

  Lemma ring_dot_app u v : forall w,
    ring_dot w (u ++ v) = ring_dot w u + ring_dot (skipn (length u) w) v.
  Proof. induction u as [|q u IH]; intros [|a w]; cbn; rewrite ?IH; ring. Qed.

  Lemma ring_dot_firstn x : forall w, ring_dot (firstn (length x) w) x = ring_dot w x.
  Proof. induction x as [|q x IH]; intros [|a w]; cbn; now rewrite ?IH. Qed.

  Lemma ring_dot_nil w : ring_dot w [] = 0.
  Proof. now destruct w. Qed.

  Lemma below_cut_score w x k cuts : (0 <= k < cuts)%Z ->
    ring_dot w (py_below_cut x k cuts) = nth (Z.to_nat k) w 0 - ring_dot (skipn (Z.to_nat cuts) w) x.
  Proof.
    intros Hk. unfold py_below_cut. rewrite ring_dot_app, ring_dot_negated.
    rewrite <- (Z2Nat.id k), ring_dot_unit, Nat2Z.id by lia.
    unfold py_unit. rewrite map_length, range_length. ring.
  Qed.

  Lemma above_cut_score w x k cuts : (0 <= k < cuts)%Z ->
    ring_dot w (py_negated (py_below_cut x k cuts)) =
    ring_dot (skipn (Z.to_nat cuts) w) x - nth (Z.to_nat k) w 0.
  Proof. intros Hk. rewrite ring_dot_negated, below_cut_score by easy. ring. Qed.

  Lemma difference_score w u v : ring_dot w (py_add u (py_negated v)) = ring_dot w u - ring_dot w v.
  Proof. rewrite add_agrees, ring_dot_plus, ring_dot_negated. ring. Qed.

  (** The first n blocks of a row, which are those of the classes 1 to n. *)
  Lemma rival_row_score w x label rival : label <> rival -> forall n,
    let score c := if (c <=? Z.of_nat n)%Z then class_score K w c x else 0 in
    let z := py_rival_row x label rival (Z.of_nat n + 1) in
    length z = (n * length x)%nat /\ ring_dot w z = score label - score rival.
  Proof.
    intros Hne n. unfold py_rival_row, range. rewrite Z.add_simpl_r, Nat2Z.id. cbv zeta.
    induction n as [|n [L IH]].
    - split; [easy|]. cbn [seq map flat_map]. rewrite ring_dot_nil.
      destruct label, rival; cbn; ring.
    - rewrite seq_S, !map_app, flat_map_app, app_length, ring_dot_app, L, IH. clear L IH.
      cbn [map flat_map Nat.add]. rewrite app_nil_r, map_id, scale_agrees, ring_dot_times.
      split; [unfold times; rewrite map_length; lia|].
      assert (Hlast : class_score K w (Z.of_nat n + 1) x = ring_dot (skipn (n * length x) w) x).
      { unfold class_score. replace (Z.to_nat _) with (S n) by lia. apply ring_dot_firstn. }
      rewrite <- Hlast.
      destruct (equal_spec (Z.of_nat n + 1)%Z label), (equal_spec (Z.of_nat n + 1)%Z rival),
        (Z.leb_spec label (Z.of_nat n)), (Z.leb_spec label (Z.of_nat (S n))); try lia;
      destruct (Z.leb_spec rival (Z.of_nat n)), (Z.leb_spec rival (Z.of_nat (S n))); try lia;
      subst; rewrite ?of_Z_opp, ?embed_opp; change (of_Z 1) with 1%Qc; change (of_Z 0) with 0%Qc;
      rewrite ?embed_1, ?embed_0; ring.
  Qed.

  Lemma rival_row_gap w x label rival classes :
    label <> rival -> (0 <= label < classes)%Z -> (0 <= rival < classes)%Z ->
    ring_dot w (py_rival_row x label rival classes) =
    class_score K w label x - class_score K w rival x.
  Proof.
    intros Hne Hl Hr. destruct (rival_row_score w x label rival Hne (Z.to_nat (classes - 1))) as [_ E].
    rewrite Z2Nat.id, Z.sub_add, !(proj2 (Z.leb_le _ _)) in E by lia. exact E.
  Qed.

  (** * The cone of a list of rows, by how the list is made *)

  Lemma cone_map {A} (f : A -> vec) xs w :
    cone K (map f xs) w <-> forall x, In x xs -> 0 <= ring_dot w (f x).
  Proof. split; [auto using in_map|]. intros H z (x & <- & Hx)%in_map_iff. auto. Qed.

  Lemma cone_flat_map {A} (f : A -> list vec) xs w :
    cone K (flat_map f xs) w <-> forall x, In x xs -> cone K (f x) w.
  Proof.
    unfold cone. setoid_rewrite in_flat_map. split; [eauto|]. intros H z (x & ? & ?). eauto.
  Qed.

  Lemma cone_row_if wanted z w : cone K (py_row_if wanted z) w <-> (wanted = true -> 0 <= ring_dot w z).
  Proof. unfold cone. destruct wanted; cbn; [|easy]. split; [auto|]. intros H ? [<-|[]]. auto. Qed.

  Lemma cone_two_rows p u q v w :
    cone K (map (fun z => z) (py_row_if p u ++ py_row_if q v)) w <->
    (p = true -> 0 <= ring_dot w u) /\ (q = true -> 0 <= ring_dot w v).
  Proof. rewrite map_id, <- !cone_row_if. unfold cone. setoid_rewrite in_app_iff. firstorder. Qed.

  Lemma cone_differences X pairs w : cone K (py_difference_rows X pairs) w <->
    forall i j, In (i, j) pairs -> row_score K X w j <= row_score K X w i.
  Proof.
    unfold py_difference_rows. rewrite cone_map.
    split; [intros H i j G%H|intros H [i j] G%H]; rewrite difference_score, le_iff_gap in *; easy.
  Qed.
End Weights.

Lemma each_example {A B} (table : list (A * B)) (P : A * B -> Prop) (Q : A -> B -> Prop) :
  (forall x y, In (x, y) table -> P (x, y) <-> Q x y) ->
  (forall e, In e table -> P e) <-> (forall x y, In (x, y) table -> Q x y).
Proof. intros E. split; [intros H x y G|intros H [x y] G]; apply (E _ _ G); auto. Qed.

(** * The families *)

Theorem binomial_cone : ModelStatements.ModelRows.binomial_cone.
Proof.
  intros K X successes failures w [Ls _]%are_counts_of_means [Lf _]%are_counts_of_means.
  unfold py_binomial_rows, binomial_condition.
  rewrite cone_flat_map, (zip_combine successes), zip_combine
    by (unfold len in *; rewrite ?combine_length; lia).
  split; [intros H x won lost G%H|intros H [x [won lost]] G%H];
    now rewrite cone_two_rows, !Qcltb_iff, ring_dot_negated, le_iff_gap in *.
Qed.

Theorem poisson_cone : ModelStatements.ModelRows.poisson_cone.
Proof.
  intros K X counts w [L _]%are_counts_of_means. unfold py_poisson_rows.
  rewrite cone_flat_map, zip_combine by easy. apply each_example. intros x count _.
  change [py_negated x] with (py_row_if true (py_negated x)).
  rewrite cone_two_rows, Qcltb_iff, ring_dot_negated, le_iff_gap. split.
  - intros [Hlow Hhigh]. split; [|intro; apply below_total]; [apply Hhigh|apply Hlow|apply Hhigh]; easy.
  - intros [Hhigh Hzero]. split; [intros ->%Hzero; apply le_self|easy].
Qed.

Theorem multinomial_cone : ModelStatements.ModelRows.multinomial_cone.
Proof.
  intros K X labels classes w [L Hlabels]%are_labels_of_means. unfold py_multinomial_rows.
  rewrite cone_flat_map, zip_combine by easy. apply each_example.
  intros x label Hlabel%in_combine_r%Hlabels. rewrite cone_map. split; intros H c Hc.
  - destruct (equal_spec c label) as [->|Hne]; [apply le_self|].
    rewrite <- le_iff_gap, <- (rival_row_gap w x label c classes) by lia.
    apply H, filter_In. rewrite in_range. now destruct (equal_spec c label).
  - apply filter_In in Hc as [Hc%in_range Hne]. destruct (equal_spec c label); [easy|].
    rewrite rival_row_gap, le_iff_gap by lia. auto.
Qed.

Theorem ordinal_cone : ModelStatements.ModelRows.ordinal_cone.
Proof.
  intros K X labels classes w [L Hlabels]%are_labels_of_means. unfold py_ordinal_rows. cbv zeta.
  rewrite cone_flat_map, zip_combine by easy. apply each_example.
  intros x k Hk%in_combine_r%Hlabels. rewrite cone_two_rows, !Z.ltb_lt, and_comm.
  split; intros [Hlow Hhigh]; (split; intros G; [specialize (Hlow G)|specialize (Hhigh G)]);
    rewrite ?above_cut_score, ?below_cut_score, le_iff_gap in * by lia; easy.
Qed.

Theorem difference_scores : ModelStatements.ModelRows.difference_scores.
Proof.
  intros K X pairs w. unfold py_difference_rows. rewrite map_map. apply map_ext.
  intros [i j]. apply difference_score.
Qed.

Theorem conditional_pairs_are_matched : ModelStatements.ModelRows.conditional_pairs_are_matched.
Proof.
  intros is_case strata i j. unfold py_conditional_pairs, matched, is_position.
  rewrite in_flat_map, <- !in_range. split.
  - intros (a & [Hi Hcase]%filter_In & (b & [= -> ->] & [Hj H]%filter_In)%in_map_iff).
    now rewrite andb_true_iff, negb_true_iff, equal_iff in H.
  - intros H. exists i. split; [now apply filter_In|]. apply in_map, filter_In.
    now rewrite andb_true_iff, negb_true_iff, equal_iff.
Qed.

Theorem conditional_cone : ModelStatements.ModelRows.conditional_cone.
Proof.
  intros K X is_case strata w. rewrite cone_differences.
  split; intros H i j G; now apply H, conditional_pairs_are_matched.
Qed.
