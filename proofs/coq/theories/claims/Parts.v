(** Checking part by part is checking the whole: each clause on rows says one thing of each row. *)

From Certron Require Import Errors PlainSpans RowByRow.
From Certron Require PartsStatements.

Local Open Scope Z_scope.

Notation sign_at w z := (sign_of (dot w z)).

Lemma all_items {A} `{Default A} (P : A -> Prop) xs :
  (forall x, In x xs -> P x) <-> forall i, 0 <= i < len xs -> P (item xs i).
Proof. split; [auto using item_in|intros G x (i & ? & <-)%in_item; auto]. Qed.

Lemma item_combine {A B} `{Default A, Default B} (xs : list A) (ys : list B) i :
  len ys = len xs -> 0 <= i < len xs ->
  len (combine xs ys) = len xs /\ item (combine xs ys) i = (item xs i, item ys i).
Proof.
  intros L Hi. destruct (uncombine xs ys L) as [Hx Hy].
  assert (E : len (combine xs ys) = len xs) by now rewrite <- Hx at 2; rewrite len_map.
  split; [easy|]. rewrite <- Hx at 2. rewrite <- Hy at 3. rewrite !item_map by lia.
  apply surjective_pairing.
Qed.

Lemma other_rows_iff (test : vec -> bool) R apart :
  forallb (fun '(i, z) => member i apart || test z) (enumerate R) = true <->
  forall i, 0 <= i < len R -> member i apart || test (item R i) = true.
Proof.
  rewrite forallb_forall. split.
  - intros H i Hi. now apply (H (i, item R i)), in_enumerate_item.
  - intros H [i z] [? <-]%in_enumerate_item. auto.
Qed.

Section Faithful.
  Context {oracle R n} (F : faithful oracle R n).

  Lemma fitting_weights w (rest : list Z -> bool) :
    equal (len w) (py_Oracle_width oracle) && rest (py_Oracle_signs oracle w 0) = true <->
    len w = n /\ rest (map (fun z => sign_at w z) R) = true.
  Proof.
    rewrite andb_true_iff, equal_iff, <- (true_width _ _ _ F).
    split; intros [E H]; now rewrite (signs_at_zero F w E) in *.
  Qed.

  Lemma off_the_list w usual rows : row_list (len R) rows ->
    py_differ_only_at (map (fun z => sign_at w z) R) usual rows = true <->
    forall i, 0 <= i < len R -> ~ In i rows -> sign_at w (item R i) = usual.
  Proof.
    intros []%(is_row_list_iff F)%(is_row_list_sound F).
    rewrite differ_only_at_iff; rewrite ?len_map; try easy.
    split; intros G i Hi ?; specialize (G i Hi); rewrite item_map in * by easy; auto.
  Qed.

  (** The shape of [exposes] and of [linear_errors]. *)
  Lemma on_and_off_the_list w test usual rows : row_list (len R) rows ->
    (if negb (equal (len w) (py_Oracle_width oracle) && py_is_row_list oracle rows) then false else
     let signs := py_Oracle_signs oracle w 0 in
     forallb (fun i => test (item signs i)) rows && py_differ_only_at signs usual rows) = true <->
    len w = n /\ forall i, 0 <= i < len R ->
      if member i rows then test (sign_at w (item R i)) = true else sign_at w (item R i) = usual.
  Proof.
    intros Hrows. rewrite (proj2 (is_row_list_iff F rows) Hrows), andb_true_r, if_negb.
    rewrite <- andb_lazy_alt. cbv zeta.
    rewrite (fitting_weights w (fun signs =>
      forallb (fun i => test (item signs i)) rows && py_differ_only_at signs usual rows)).
    rewrite andb_true_iff, forallb_forall, off_the_list by easy. apply and_iff_compat_l. split.
    - intros [Hon Hoff] i Hi. destruct (member i rows) eqn:E.
      + apply member_iff, Hon in E. now rewrite item_map in E.
      + apply Hoff, not_member_iff; now rewrite ?E.
    - intros H. split.
      + intros i Hi. pose proof (proj2 Hrows i Hi) as Hrange. specialize (H i Hrange).
        rewrite (proj2 (member_iff _ _) Hi) in H. now rewrite item_map.
      + intros i Hi%H Hout%not_member_iff. now destruct (member i rows).
  Qed.
End Faithful.

Section Clauses.
  Context {n whole parts} (split : is_split n whole parts).
  Local Notation splits := (@splits whole parts).

  Lemma separates_splits w : splits (fun p _ => py_separates (oracle_of p) w).
  Proof.
    apply (row_by_row split (len w = n) (fun _ z _ _ => sign_at w z = 1)). intros p rows [F] _.
    unfold py_separates, every_row. rewrite (fitting_weights F w (fun s => equal (count 1 s) _)).
    rewrite equal_iff, (true_length _ _ _ F), <- (all_items (fun z => sign_at w z = 1)).
    apply and_iff_compat_l. split.
    - intros H z Hz%(in_map (fun z => sign_at w z)). apply (count_all 1) in Hz; now rewrite ?len_map.
    - clear. induction (rows_of p) as [|z R IH]; [easy|]. intros H. cbn [map].
      rewrite count_cons, len_cons, IH, H by auto using in_eq, in_cons. apply Z.add_comm.
  Qed.

  Lemma rays_split rays : splits (fun p _ => py_coefficient_fates_on_rows (oracle_of p) rays).
  Proof.
    apply (splits_all split (fun w p _ => py_in_cone (oracle_of p) w)). intros w.
    apply (row_by_row split (len w = n) (fun _ z _ _ => sign_at w z <> -1)). intros p rows [F] _.
    unfold py_in_cone, every_row. rewrite (fitting_weights F w (fun s => negb (member _ s))).
    rewrite not_member_iff, in_map_iff, <- (all_items (fun z => sign_at w z <> -1)).
    apply and_iff_compat_l. split; [eauto|]. intros H (z & ? & ?%H). easy.
  Qed.

  Lemma is_normal_splits w : splits (fun p rows => py_is_normal (oracle_of p) rows w).
  Proof.
    apply (row_by_row split (len w = n) (fun _ z _ listed => negb listed = true -> sign_at w z = 0)).
    intros p rows [F] Hrows. unfold py_is_normal, every_row.
    rewrite (fitting_weights F w (fun s => py_differ_only_at s 0 rows)), (off_the_list F) by easy.
    now setoid_rewrite not_member_iff.
  Qed.

  Lemma exposes_splits w : splits (fun p rows => py_exposes (oracle_of p) rows w).
  Proof.
    apply (row_by_row split (len w = n) (fun _ z _ (listed : bool) =>
      if listed then (0 <? sign_at w z) = true else sign_at w z = 0)).
    intros p rows [F]. apply (on_and_off_the_list F w (Z.ltb 0)).
  Qed.

  Lemma linear_errors_splits w : splits (fun p => py_linear_errors (oracle_of p) w).
  Proof.
    apply (row_by_row split (len w = n) (fun _ z _ (listed : bool) =>
      if listed then (sign_at w z <=? 0) = true else sign_at w z = 1)).
    intros p rows [F]. apply (on_and_off_the_list F w (fun s => s <=? 0)).
  Qed.

  (** A list that is found, if the model fits, and holds exactly the outvoted rows. *)
  Lemma found_by_parts (fits : bool) voters (found : part -> option (list Z)) rows :
    (forall p, is_part n p -> if fits then exists L, found p = Some L /\ increases L
                              else found p = None) ->
    (forall p L, is_part n p -> py_is_listed (found p) L = true ->
       lists_exactly (outvoted voters) (combine (rows_of p) (ties_of p)) L) ->
    py_is_listed (found whole) rows = py_is_row_list (oracle_of whole) rows &&
    each_part parts rows (fun p => py_is_listed (found p)).
  Proof.
    intros Hfits Hsound.
    assert (Hexact : forall p L, is_part n p -> found p = Some L -> forall i,
      In i L <-> 0 <= i < height p /\ outvoted voters (item (rows_of p) i, item (ties_of p) i)).
    { intros p L Hp E i. specialize (Hsound p L Hp). rewrite E in Hsound.
      rewrite (proj1 (lists_exactly_iff _ _ _) (Hsound (proj2 (equal_iff _ _) eq_refl))).
      destruct (uncombine _ _ (part_has_ties _ _ Hp)) as [Hlen%(f_equal len) _].
      rewrite len_map in Hlen. rewrite Hlen.
      split; intros [Hi G]; destruct (item_combine _ _ i (part_has_ties _ _ Hp) Hi) as [_ Hitem];
        (split; [easy|congruence]). }
    apply (with_list split (fun p => py_is_listed (found p))).
    - apply (row_by_row split (fits = true)
        (fun _ z tie listed => listed = true <-> outvoted voters (z, tie))).
      intros p L Hp [HL Hrange]. specialize (Hfits p Hp). destruct fits; [|now rewrite Hfits].
      destruct Hfits as (M & E & HM). specialize (Hexact p M Hp E). rewrite E. cbn [py_is_listed].
      unfold every_row. rewrite equal_iff. setoid_rewrite member_iff. split.
      + intros <-. split; [easy|]. intros i Hi. now rewrite Hexact.
      + intros [_ H]. apply same_members; try easy. intros i. rewrite Hexact.
        split; [intros []; now apply H|]. intros Hi. pose proof (Hrange i Hi).
        split; [easy|now apply H].
    - pose proof (whole_is_part split) as Hp. specialize (Hfits _ Hp).
      destruct fits; [|now rewrite Hfits]. destruct Hfits as (M & E & HM). rewrite E.
      intros <-%equal_eq. apply (is_row_list_iff (part_is_faithful _ _ Hp)). split; [easy|].
      now intros i ?%(Hexact _ _ Hp E).
  Qed.

  Lemma covered_splits balanced : splits (fun p rows =>
    forallb (fun i => member i rows || member (start_of p + i) balanced)
      (range (py_Oracle_length (oracle_of p)))).
  Proof.
    apply (row_by_row split True (fun j _ _ listed => listed || member j balanced = true)).
    intros p rows [F] _. rewrite forallb_forall, (true_length _ _ _ F).
    setoid_rewrite in_range. unfold every_row. tauto.
  Qed.

  Lemma unlisted_splits j : splits (fun p rows => negb (member (j - start_of p) rows)).
  Proof.
    apply (row_by_row split True (fun i _ _ listed => listed = true -> i <> j)).
    intros p rows _ [_ Hrange]. rewrite not_member_iff. split.
    - intros H. split; [easy|]. intros i _ Hi%member_iff <-. now rewrite Z.add_simpl_l in H.
    - intros [_ H] Hj. apply (H _ (Hrange _ Hj)); [now apply member_iff|lia].
  Qed.

  Lemma other_rows_split (test : vec -> bool) : splits (fun p rows =>
    forallb (fun '(i, z) => member i rows || test z) (enumerate (rows_of p))).
  Proof.
    apply (row_by_row split True (fun _ z _ listed => listed || test z = true)). intros p rows _ _.
    rewrite other_rows_iff. unfold every_row. tauto.
  Qed.

  Lemma overlap_on_rows_by_parts rows direction balance :
    py_overlap_on_rows (oracle_of whole) (spans_of whole) 0 rows direction balance =
    py_is_row_list (oracle_of whole) rows && each_part parts rows (fun p listed =>
      py_overlap_on_rows (oracle_of p) (spans_of p) (start_of p) listed direction balance).
  Proof.
    rewrite <- (proj1 (are_numbered _ _ _ split)). destruct balance as [[m axes] normals].
    apply (with_list split (fun p listed => py_overlap_on_rows _ _ (start_of p) listed _ _)).
    2: { unfold py_overlap_on_rows. intros H. facts. eapply exposes_row_list. eassumption. }
    eapply (splits_like split).
    { intros p listed [F _ Hlength Hwidth Hconfined Horthogonal].
      unfold py_overlap_on_rows, py_names_columns.
      rewrite Hlength, Hwidth, Hconfined, Horthogonal, (true_length _ _ _ F), (true_width _ _ _ F).
      unfold py_plain_confined, py_plain_orthogonal. cbv zeta.
      rewrite !map_id, !(proj2 (equal_iff _ _) eq_refl). cbn [andb]. reflexivity. }
    apply splits_and; [apply exposes_splits|]. apply splits_and.
    { apply (splits_all split). intros [j weight]. apply unlisted_splits. }
    apply splits_and; [apply (splits_constant split)|]. apply splits_and; apply other_rows_split.
  Qed.
End Clauses.

Theorem separates_by_parts : PartsStatements.Parts.separates_by_parts.
Proof.
  intros n whole parts split w.
  apply (with_no_list (fun p => py_separates _ w)), (separates_splits split).
Qed.

Theorem linear_errors_by_parts : PartsStatements.Parts.linear_errors_by_parts.
Proof.
  intros n whole parts split w rows. apply (with_list split _ _ (linear_errors_splits split w)).
  unfold py_linear_errors. destruct (py_is_row_list _ _); [easy|]. now rewrite andb_false_r.
Qed.

Theorem ensemble_errors_by_parts : PartsStatements.Parts.ensemble_errors_by_parts.
Proof.
  intros n whole parts split voters rows.
  apply (found_by_parts split (forallb (fun '(w, _) => equal (len w) n) voters) voters
    (fun p => py_ensemble_errors_found (oracle_of p) (ties_of p) voters)).
  - intros p [F L]. unfold py_ensemble_errors_found.
    rewrite (true_length _ _ _ F), (true_width _ _ _ F), (proj2 (equal_iff _ _) L).
    destruct (forallb _ voters); [|easy]. eexists. split; [reflexivity|apply positions_increase].
  - intros p L [F] H. now apply (ensemble_errors_sound _ _ _ _ _ _ F).
Qed.

Theorem voted_errors_by_parts : PartsStatements.Parts.voted_errors_by_parts.
Proof.
  intros n whole parts split [[[w updates] sequence] votes] rows.
  apply (found_by_parts split
    (py_has_width n (w :: updates) && (equal (len votes) (len sequence + 1) &&
       forallb (fun k => (0 <=? k) && (k <? len updates)) sequence))
    (voters_of w updates sequence votes)
    (fun p => py_voted_errors_found (oracle_of p) (ties_of p) (w, updates, sequence, votes))).
  - intros p [F L]. unfold py_voted_errors_found.
    rewrite (true_length _ _ _ F), (true_width _ _ _ F), (proj2 (equal_iff _ _) L).
    destruct (py_has_width _ _ && _); [|easy].
    eexists. split; [reflexivity|apply positions_increase].
  - intros p L [F] H. now apply (voted_errors_sound _ _ _ _ _ _ _ _ _ F).
Qed.

Theorem coefficient_fates_by_parts : PartsStatements.Parts.coefficient_fates_by_parts.
Proof.
  intros n whole parts split rays fates. now rewrite <- (with_no_list _ (rays_split split rays)).
Qed.

Theorem separated_rows_by_parts : PartsStatements.Parts.separated_rows_by_parts.
Proof.
  intros n whole parts split rows direction balance normals. cbv zeta beta.
  set (answers p listed :=
    py_separated_rows_on_rows (oracle_of p) (start_of p) listed direction balance normals).
  assert (H : forall test, In test [fun _ => true; fst; snd] -> @splits whole parts
    (fun p listed => match answers p listed with Some a => test a | None => false end)).
  { intros test Htest.
    apply (splits_like split (fun p listed => py_exposes (oracle_of p) listed direction && test (
      forallb (fun i => member i listed || member (start_of p + i) (map fst balance))
        (range (py_Oracle_length (oracle_of p))),
      forallb (py_is_normal (oracle_of p) listed) normals))).
    { intros p listed _. unfold answers, py_separated_rows_on_rows. rewrite map_id, firsts.
      now destruct (py_exposes _ _ _). }
    apply splits_and; [apply (exposes_splits split)|].
    destruct Htest as [<-|[<-|[<-|[]]]].
    - apply (splits_constant split true).
    - apply (covered_splits split).
    - apply (splits_all split (fun w p listed => py_is_normal _ listed w)), (is_normal_splits split). }
  unfold py_separated_rows. destruct (py_is_row_list _ _) eqn:Hrows.
  - apply (is_row_list_iff (part_is_faithful _ _ (whole_is_part split))) in Hrows.
    unfold splits, answers in H. rewrite <- (H (fun _ => true)), <- (H fst), <- (H snd) by (cbn; auto).
    rewrite (proj1 (are_numbered _ _ _ split)). now destruct (py_separated_rows_on_rows _ _ _ _ _ _).
  - unfold py_separated_rows_on_rows. destruct (py_exposes _ _ _) eqn:E; [|easy].
    apply exposes_row_list in E. congruence.
Qed.

Theorem overlap_by_parts : PartsStatements.Parts.overlap_by_parts.
Proof. intros n whole parts split rows *. now rewrite <- (overlap_on_rows_by_parts split). Qed.

Theorem overlap_fates_by_parts : PartsStatements.Parts.overlap_fates_by_parts.
Proof.
  intros n whole parts split rows direction balance rays fates.
  now rewrite <- (overlap_on_rows_by_parts split), <- (with_no_list _ (rays_split split rays)).
Qed.

Theorem evidence_suffices : PartsStatements.Parts.evidence_suffices.
Proof.
  intros [] [] [] []. unfold agree_on_evidence, spans_agree_on_evidence. cbn.
  intros (-> & -> & -> & -> & -> & ->) (-> & -> & -> & ->). repeat split.
Qed.

Theorem counted_lists_join : PartsStatements.Parts.counted_lists_join.
Proof.
  intros n whole parts split lists H.
  assert (Hlists : forall p, In p parts -> row_list (height p) (lists p)).
  { intros p Hp. now apply (is_row_list_iff (part_is_faithful _ _ (each_is_part split p Hp))), H. }
  destruct (joined_lists lists parts 0 (proj2 (are_numbered _ _ _ split)) Hlists)
    as (Hincreases & Hrange & Hown). split.
  - apply (is_row_list_iff (part_is_faithful _ _ (whole_is_part split))).
    now rewrite (whole_rows _ _ _ split).
  - intros p Hp. apply same_members; [now apply rows_within_is_row_list|now apply Hlists|].
    intros i. unfold share. rewrite in_rows_within. split; [intros []; now apply Hown|].
    intros Hi. split; [now apply (Hlists p)|]. apply in_flat_map. eauto using in_map.
Qed.

Theorem found_errors_are_accepted : PartsStatements.Parts.found_errors_are_accepted.
Proof.
  intros oracle R n w rows F. unfold py_linear_errors_found.
  destruct (equal_spec (len w) (py_Oracle_width oracle)) as [Hw|]; [|easy].
  rewrite (signs_at_zero F) by easy. intros [= E].
  assert (Hin : forall i, In i rows <-> 0 <= i < len R /\ (sign_at w (item R i) <=? 0) = true).
  { intros i. rewrite <- E, (in_positions (fun s => s <=? 0)), len_map.
    split; intros []; now rewrite item_map in *. }
  apply (on_and_off_the_list F w (fun s => s <=? 0)).
  - split; [rewrite <- E; apply positions_increase|now intros i ?%Hin].
  - split; [rewrite Hw; apply F|]. intros i Hi. specialize (Hin i). rewrite <- member_iff in Hin.
    destruct (member i rows); [now apply Hin|].
    destruct (sign_of_spec (dot w (item R i))) as [[? _]|[[? _]|[? _]]]; lia.
Qed.

Theorem faithful_spans_accept_no_more : PartsStatements.Parts.faithful_spans_accept_no_more.
Proof.
  intros oracle spans R n start rows direction [[m axes] normals] F S H hint. revert H.
  unfold py_overlap_on_rows. rewrite (spans_length _ _ _ S), (spans_width _ _ _ S). cbv zeta.
  rewrite !andb_true_iff. intros (? & ? & Hrows & ? & Hnormals & Hconfined & Horthogonal).
  repeat (split; [easy|]). apply exposes_row_list, (is_row_list_sound F) in Hrows as [_ Hrows].
  assert (Hfits : frame_fits n normals).
  { rewrite forallb_forall in Hnormals. intros t [Ht Hj]%Hnormals%andb_prop.
    split; [now intros ->|]. rewrite forallb_forall, (true_width _ _ _ F) in Hj.
    intros ? ([j value] & <- & ?%Hj)%in_map_iff. cbn. lia. }
  assert (Htied : forall (test : vec -> bool) i, 0 <= i < len R ->
    (tied R rows i -> test (item R i) = true) -> member i rows || test (item R i) = true).
  { intros test i Hi G. destruct (member i rows) eqn:E; [easy|]. apply G. split; [easy|].
    apply not_member_iff. now rewrite E. }
  cbn [plain_spans py_SpanOracle_confined py_SpanOracle_orthogonal].
  unfold py_plain_confined, py_plain_orthogonal. cbv zeta. rewrite !map_id.
  split; apply other_rows_iff; intros i Hi; apply Htied; try easy; intros G; apply forallb_forall.
  - intros [j a] [Hj <-]%in_enumerate_item. apply orb_true_iff. rewrite equal_iff, member_iff.
    destruct (in_dec Z.eq_dec j (py_leads axes ++ py_leads normals)); [now right|left].
    now apply (true_confined _ _ _ S _ _ Hrows Hconfined i G).
  - intros t Ht. apply equal_iff. rewrite score_of_agrees.
    now apply (true_orthogonal _ _ _ S _ _ Hrows Hfits Horthogonal i G).
Qed.

Example any_cut_is_a_split : PartsStatements.Parts.any_cut_is_a_split.
Proof.
  intros n A B Hn H. split; cbn [flat_map rows_of ties_of]; rewrite ?app_nil_r, ?map_app; try easy.
  intros p [<-|[<-|[<-|[]]]]; split; try easy; cbn [rows_of ties_of]; rewrite <- ?map_app;
    try apply len_map; apply plain_oracle_faithful; try easy; intros z Hz; auto using in_or_app.
Qed.
