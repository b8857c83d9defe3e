(** What the predicate accepts meets the published rule, and the rule implies the claim: weights in
    the cone score 0 on the balance, so on its span, so on every tied row. *)

From Certron Require Import Combinations FullRank.

Lemma balance_rows_are_tied R n rows direction balance :
  direction_clause R rows direction -> balance_clause R n balance ->
  (forall K, cone K R (map embed direction)) /\ forall i, In i (map fst balance) -> tied R rows i.
Proof.
  intros [Hon Hoff] [Hm Hsum]. assert (Hcone : forall K, cone K R (map embed direction)).
  { intros K z (i & Hi & <-)%in_item. rewrite ring_dot_embed. apply embed_nonneg.
    destruct (in_dec Z.eq_dec i rows) as [[_ ?]%Hon|]; [linear|]. now rewrite Hoff. }
  split; [easy|]. intros i Hi. split; [now apply in_map_iff in Hi as ([j c] & <- & ?%Hm)|].
  intros [_ Hpos]%Hon. apply (balance_is_tied R n _ balance Hm (Hcone rationals)) in Hi.
  - rewrite ring_dot_embed in Hi. cbn in Hi. now rewrite Hi in Hpos.
  - rewrite Hsum, ring_dot_origin. apply le_self.
Qed.

Section Ranks.
  Context (R : list vec) (n : Z) (rows : list Z) (direction : vec) (balance : multipliers).
  Context (normals : list vec) (width : (0 <= n)%Z /\ all_of_width n R).
  Context (clause_1 : direction_clause R rows direction) (clause_2 : balance_clause R n balance).
  Context (normal : forall v, In v normals ->
    len v = n /\ forall i, tied R rows i -> dot v (item R i) = 0).
  Let B := map (item R) (map fst balance).
  Let balance_tied := proj2 (balance_rows_are_tied R n rows direction balance clause_1 clause_2).

  Lemma normals_orthogonal v : In v normals -> orthogonal v B.
  Proof.
    intros Hv. apply Forall_map, Forall_forall. intros i Hi%balance_tied. now apply normal.
  Qed.

  Lemma ranks_fill r s : has_rank normals r -> has_rank B s ->
    Z.of_nat (r + s) = n <-> spans_everything (Z.to_nat n) (normals ++ B).
  Proof.
    intros Hr Hs. rewrite <- (full_rank_iff _ _ (r + s)); [lia| |].
    - intros v Hv. enough (len v = n) by (unfold len in *; lia).
      apply in_app_or in Hv as [Hv|(i & <- & [Hi _]%balance_tied)%in_map_iff]; [now apply normal|].
      now apply width, item_in.
    - apply ranks_add; auto using normals_orthogonal.
  Qed.

  Lemma tied_in_span i :
    spans_everything (Z.to_nat n) (normals ++ B) -> tied R rows i -> in_span B (item R i).
  Proof.
    intros Hfull Hi. apply in_span_iff, (orthogonal_part_vanishes normals).
    - intros b Hb. apply Forall_forall. intros v Hv%normals_orthogonal. rewrite dot_comm.
      exact (proj1 (Forall_forall _ _) Hv b Hb).
    - apply Forall_forall. intros v Hv. rewrite dot_comm. now apply normal.
    - intros w Hw. apply dot_of_zeros. intros j Hj. apply (Hfull w Hw).
      assert (L : len (item R i) = n) by apply width, item_in, Hi. unfold len in L. lia.
  Qed.
End Ranks.

Section Weights.
  Context {K : ordered_ring}.
  Add Ring laws : (ring_laws K).

  Lemma zero_on_span (w : list K) B : (forall b, In b B -> ring_dot w b = 0%K) ->
    forall z, in_span B z -> ring_dot w z = 0%K.
  Proof.
    induction B as [|b B IH]; intros H z; [intros; now apply ring_dot_zeros|].
    intros [c <-%IH]; [|auto using in_cons].
    rewrite ring_dot_plus, ring_dot_times, (H b) by apply in_eq. ring.
  Qed.
End Weights.

Theorem rule_sound R n rows direction balance normals : (0 <= n)%Z -> all_of_width n R ->
  separated_rows_rule R n rows direction balance normals ->
  forall K, lists_exactly (separated K R) R rows.
Proof.
  intros Hn Hwidth (H1 & H2 & H3) K. apply lists_exactly_iff. intros i. split.
  { intros [Hi Hpos]%(proj1 H1). split; [easy|]. exists (map embed direction).
    rewrite ring_dot_embed. split; [|now apply embed_pos].
    apply (balance_rows_are_tied _ _ _ _ _ H1 H2). }
  intros (Hi & w & Hw & Hpos). destruct (in_dec Z.eq_dec i rows) as [|Hout]; [easy|].
  enough (E : ring_dot w (item R i) = 0%K).
  { rewrite E in Hpos. destruct (lt_excludes _ _ Hpos (le_self _)). }
  assert (Hzero : forall j, In j (map fst balance) -> ring_dot w (item R j) = 0%K).
  { destruct H2 as [Hm Hsum]. apply (balance_is_tied R n); try easy.
    rewrite Hsum, ring_dot_origin. apply le_self. }
  destruct H3 as [Hall|(Hnormal & r & s & Hr & Hs & Hfull)]; [now apply Hzero, Hall|].
  apply (zero_on_span w (map (item R) (map fst balance)));
    [intros b (j & <- & ?)%in_map_iff; auto|].
  apply (tied_in_span R n rows direction balance normals); try easy.
  now apply (ranks_fill R n rows direction balance normals) with r s.
Qed.

Lemma is_normal_sound oracle R n rows w :
  faithful oracle R n -> py_is_row_list oracle rows = true ->
  py_is_normal oracle rows w = true ->
  len w = n /\ forall i, tied R rows i -> dot w (item R i) = 0.
Proof.
  intros F Hrows [Hw%equal_eq Hoff]%andb_prop. split; [rewrite Hw; apply F|].
  intros i Hi%(usual_off_the_list F w _ rows Hw Hrows Hoff). by_sign (dot w (item R i)).
Qed.

(** Numerators span what their vectors do. *)
Lemma numerators_span oracle R n V numerators : faithful oracle R n -> all_of_width n V ->
  (forall cells, In cells numerators -> exists v d, In v V /\ stands_for v (cells, d)) ->
  py_has_full_rank oracle numerators = true -> spans_everything (Z.to_nat n) V.
Proof.
  intros F HV H Hfull%(has_full_rank_sound _ _ _ _ F).
  - intros w Hw. apply Hfull, Forall_map, Forall_forall. intros cells (v & d & Hv & E)%H.
    apply (stands_for_dot _ _ w) in E. rewrite (proj1 (Forall_forall _ _) Hw v Hv) in E.
    now rewrite Qcmult_0_r in E.
  - now intros cells (v & d & <-%HV & E%stands_for_len)%H.
Qed.

Theorem separated_rows_meets_rule oracle R n rows direction balance normals : faithful oracle R n ->
  py_separated_rows oracle rows direction balance normals = true ->
  separated_rows_rule R n rows direction balance normals.
Proof.
  intros F. unfold py_separated_rows, py_separated_rows_on_rows, py_separated_rows_on_evidence.
  destruct (py_exposes _ _ _) eqn:H1; [|easy]. cbn [negb fst snd]. cbv zeta.
  rewrite !firsts, map_id. pose proof (exposes_row_list _ _ _ H1) as Hrows.
  apply (exposes_sound F) in H1.
  destruct (py_sums_to _ _ _) eqn:H2; [|easy]. apply (sums_to_zero F) in H2. cbn [negb].
  intros H3. do 2 (split; [easy|]). destruct (forallb _ (range _)) eqn:Hall; [left|right].
  { intros i [Hi Hout]. facts. rewrite (true_length _ _ _ F) in Hall.
    apply in_range, Hall, orb_prop in Hi as [|]; now facts. }
  apply andb_prop in H3 as [Hnormals [_ Hfull]%andb_prop]. facts.
  pose proof (fun v Hv => is_normal_sound _ _ _ rows v F Hrows (Hnormals v Hv)) as Hnormal.
  destruct (rank_exists normals) as [r Hr].
  destruct (rank_exists (map (item R) (map fst balance))) as [s Hs].
  split; [easy|]. exists r, s. do 2 (split; [easy|]).
  apply (ranks_fill R n rows direction balance normals); try easy; [apply F|].
  revert Hfull. apply (numerators_span _ _ _ _ _ F).
  - intros v [Hv|(i & <- & Hi)%in_map_iff]%in_app_or; [now apply Hnormal|].
    apply F, item_in, (balance_rows_are_tied _ _ _ _ _ H1 H2), Hi.
  - intros cells [([? d] & <- & Hin)%in_map_iff|(v & <- & Hv)%in_map_iff]%in_app_or.
    + destruct (Forall2_in_right _ _ _ _ (wholes_of F balance (proj1 H2)) Hin) as (i & Hi & E).
      exists (item R i), d. auto using in_or_app, in_map.
    + exists v, (snd (py_whole v)). split; [auto using in_or_app|apply whole_spec].
Qed.

Theorem separated_rows_sound oracle R n rows direction balance normals : faithful oracle R n ->
  py_separated_rows oracle rows direction balance normals = true ->
  forall K, lists_exactly (separated K R) R rows.
Proof.
  intros F H%(separated_rows_meets_rule _ _ _ _ _ _ _ F). revert H. apply rule_sound; apply F.
Qed.
