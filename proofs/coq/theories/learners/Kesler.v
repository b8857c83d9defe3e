(** On a row of Kesler's, the weights laid end to end score the label's lead over the rival. *)

From Certron Require Export FamilyAgreement.

Lemma dot_app u v : forall w, dot w (u ++ v) = dot w u + dot (skipn (length u) w) v.
Proof. induction u as [|b u IH]; intros [|a w]; cbn; rewrite ?IH; ring. Qed.

Lemma dot_firstn y : forall w, dot (firstn (length y) w) y = dot w y.
Proof. induction y as [|b y IH]; intros [|a w]; cbn; now rewrite ?IH. Qed.

Lemma normsq_app u v : normsq (u ++ v) = normsq u + normsq v.
Proof. unfold normsq. induction u as [|a u IH]; cbn; rewrite ?IH; ring. Qed.

Section Row.
  Variables (x : vec) (label rival : Z).
  Let y := 1 :: x.
  Let row (K : nat) := py_kesler_row x label rival (Z.of_nat K).

  Lemma row_grows K : row (S K) = row K ++
    times (if equal (Z.of_nat K) label then 1 else if equal (Z.of_nat K) rival then - (1) else 0) y.
  Proof.
    unfold row, py_kesler_row, range. rewrite !Nat2Z.id, seq_S, !map_app, flat_map_app. f_equal.
    cbn [map flat_map Nat.add]. rewrite app_nil_r, map_id, <- minus_one.
    now destruct (equal (Z.of_nat K) label), (equal (Z.of_nat K) rival).
  Qed.

  Lemma row_length K : length (row K) = (K * length y)%nat.
  Proof. induction K; [easy|]. rewrite row_grows, app_length. unfold times. rewrite map_length. lia. Qed.

  Lemma row_sums w K : (0 <= label)%Z -> (0 <= rival)%Z -> rival <> label ->
    let upto c a := if (c <? Z.of_nat K)%Z then a else 0 in
    let block c := dot (skipn (Z.to_nat c * length y) w) y in
    dot w (row K) = upto label (block label) - upto rival (block rival) /\
    normsq (row K) = upto label (normsq y) + upto rival (normsq y).
  Proof.
    intros Hl Hr Hne. cbv beta zeta. induction K as [|K [IH1 IH2]].
    - rewrite !(proj2 (Z.ltb_ge _ _)) by lia. rewrite dot_comm. cbn. split; ring.
    - rewrite row_grows, dot_app, normsq_app, row_length, dot_times, normsq_times, IH1, IH2.
      clear IH1 IH2. destruct (equal_spec (Z.of_nat K) label) as [<-|];
        [|destruct (equal_spec (Z.of_nat K) rival) as [<-|]]; rewrite ?Nat2Z.id;
        repeat match goal with |- context [(?a <? ?b)%Z] => destruct (Z.ltb_spec a b); try lia end;
        split; ring.
  Qed.
End Row.

Lemma kesler_row_spec x label rival (W : list vec) w :
  (0 <= label < len W)%Z -> (0 <= rival < len W)%Z -> rival <> label ->
  let block c := dot (skipn (Z.to_nat c * S (length x)) w) (1 :: x) in
  dot w (py_kesler_row x label rival (len W)) = block label - block rival /\
  normsq (py_kesler_row x label rival (len W)) = normsq (1 :: x) + normsq (1 :: x).
Proof.
  intros [Hl Hl'] [Hr Hr'] Hne. pose proof (row_sums x label rival w (length W) Hl Hr Hne) as H.
  cbv beta zeta in H. now rewrite !(proj2 (Z.ltb_lt _ _)) in H.
Qed.

Lemma in_kesler_rows T K z : In z (py_kesler_rows T K) <-> exists x label rival,
  In (x, label) T /\ (0 <= rival < K)%Z /\ rival <> label /\ z = py_kesler_row x label rival K.
Proof.
  unfold py_kesler_rows. rewrite in_flat_map. split.
  - intros ([x label] & HT & (rival & <- & [?%in_range H]%filter_In)%in_map_iff).
    exists x, label, rival. now destruct (equal_spec rival label).
  - intros (x & label & rival & HT & Hr & Hne & ->). exists (x, label). split; [easy|].
    apply in_map_iff. exists rival. rewrite filter_In, in_range.
    now destruct (equal_spec rival label).
Qed.

Lemma classes_fit_iff T W : py_classes_fit T W = true <-> classes_fit T W.
Proof.
  unfold py_classes_fit, classes_fit, has_width. rewrite andb_true_iff, !forallb_forall.
  split; intros [Hsame HT]; split.
  - intros u v Hu%Hsame Hv. facts. apply Hu, equal_eq in Hv. now apply Nat2Z.inj.
  - intros x label H%HT. facts. split; [easy|]. intros v Hv.
    match goal with H : forall _, In _ W -> equal _ _ = true |- _ => apply H, equal_eq in Hv end.
    unfold len in Hv. lia.
  - intros u Hu. apply forallb_forall. intros v Hv. apply equal_iff. unfold len. auto.
  - intros [x label] [Hl Hw]%HT. rewrite !andb_true_iff, Z.leb_le, Z.ltb_lt, forallb_forall.
    split; [easy|]. intros v Hv%Hw. apply equal_iff. unfold len. lia.
Qed.

Lemma block_of_concat W x c : has_width W (S (length x)) -> (0 <= c < len W)%Z ->
  dot (skipn (Z.to_nat c * S (length x)) (concat W)) (1 :: x) = class_score W c x.
Proof.
  intros HW Hc. unfold class_score. rewrite item_nth by easy.
  assert (L : (Z.to_nat c < length W)%nat) by (unfold len in Hc; lia). clear Hc.
  revert L. generalize (Z.to_nat c). change (S (length x)) with (length (1 :: x)) in *.
  generalize dependent (1 :: x). intros y HW. induction W as [|v W IH]; intros k L; [easy|].
  rewrite <- (HW v (in_eq _ _)) at 1. destruct k as [|k]; cbn [concat nth Nat.mul].
  - rewrite <- dot_firstn, <- (HW v (in_eq _ _)). cbn [skipn].
    now rewrite firstn_app, Nat.sub_diag, firstn_all, app_nil_r.
  - rewrite skipn_app, skipn_all2, Nat.add_comm, Nat.add_sub, (HW v (in_eq _ _)) by lia.
    apply IH; [intros u Hu; apply HW; now right|cbn in L; lia].
Qed.

Lemma leads_on_rows enough T W z : classes_fit T W -> leads enough T W ->
  In z (py_kesler_rows T (len W)) -> enough (dot (concat W) z).
Proof.
  intros [_ Hfit] H (x & label & rival & HT & Hr & Hne & ->)%in_kesler_rows.
  destruct (Hfit _ _ HT) as [Hl HW]. rewrite (proj1 (kesler_row_spec x _ _ W _ Hl Hr Hne)).
  rewrite !block_of_concat by assumption. now apply H.
Qed.

Definition split_like (W : list vec) (w : vec) : list vec :=
  map (fun '(c, v) => take (drop w (c * len v)) (len v)) (enumerate W).

Lemma multiclass_agrees E T W : py_multiclass_perceptron E T W = option_map (split_like W)
  (outcome (margin_run 0 (Z.to_nat E) (py_kesler_rows T (len W)) (concat W))).
Proof.
  unfold py_multiclass_perceptron. cbv zeta.
  rewrite margin_run_agrees, flat_map_concat_map, (map_ext _ (fun v => v)), map_id by apply map_id.
  now destruct (margin_run _ _ _ _) as [[] []].
Qed.

Lemma split_length W w : len (split_like W w) = len W.
Proof.
  unfold split_like, enumerate, len. now rewrite map_length, combine_length, range_length,
    Nat2Z.id, Nat.min_id.
Qed.

Lemma slice {A} (w : list A) (i n : nat) :
  take (drop w (Z.of_nat i)) (Z.of_nat n) = firstn n (skipn i w).
Proof.
  assert (P : forall (v : list A) k, position v (Z.of_nat k) = Nat.min k (length v)).
  { intros. unfold position, len. destruct (Z.ltb_spec (Z.of_nat k) 0); lia. }
  unfold take, drop. rewrite !P, <- firstn_firstn, firstn_all. f_equal.
  destruct (Nat.min_spec i (length w)) as [[_ ->]|[? ->]]; [easy|]. now rewrite !skipn_all2.
Qed.

Lemma block_of_split W w x c : has_width W (S (length x)) -> (0 <= c < len W)%Z ->
  class_score (split_like W w) c x = dot (skipn (Z.to_nat c * S (length x)) w) (1 :: x).
Proof.
  intros HW Hc. unfold class_score, split_like.
  rewrite item_map by (rewrite <- (split_length W w) in Hc; unfold split_like in Hc;
    now rewrite len_map in Hc).
  replace (item (enumerate W) c) with (c, item W c).
  - unfold len. rewrite (HW _ (item_in W c Hc)), <- (Z2Nat.id c) at 1 by lia.
    rewrite (HW _ (item_in W c Hc)), <- Nat2Z.inj_mul, slice. apply (dot_firstn (1 :: x)).
  - assert (L : length (range (len W)) = length W) by (rewrite range_length; apply Nat2Z.id).
    rewrite <- (item_range (len W) c) at 1 by easy. unfold enumerate.
    rewrite !item_nth; unfold len in *; rewrite ?combine_length; try lia.
    symmetry. now apply combine_nth.
Qed.
