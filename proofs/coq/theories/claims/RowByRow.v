(** A clause that says one thing of each row holds of a table just if it holds of every part. *)

From Certron Require Export Increasing PartsSpec.

Local Open Scope Z_scope.

Notation height p := (len (rows_of p)).

Lemma len_join {A} (a b : list A) : len (a ++ b) = len a + len b.
Proof. unfold len. rewrite app_length. lia. Qed.

Lemma item_join {A} `{Default A} (a b : list A) i : 0 <= i < len a + len b ->
  item (a ++ b) i = if i <? len a then item a i else item b (i - len a).
Proof.
  intros Hi. destruct (Z.ltb_spec i (len a)); rewrite !item_nth by (rewrite ?len_join; lia);
    unfold len in *; [apply app_nth1|rewrite app_nth2; [f_equal|]]; lia.
Qed.

Lemma part_lies_within {A} `{Default A} (cells : part -> list A) parts : forall first,
  numbered_from first parts -> (forall p, In p parts -> len (cells p) = height p) ->
  forall p i, In p parts -> 0 <= i < height p ->
  0 <= start_of p + i - first < len (flat_map cells parts) /\
  item (flat_map cells parts) (start_of p + i - first) = item (cells p) i.
Proof.
  induction parts as [|q parts IH]; [easy|]. intros first [<- Hnext] L p i Hp Hi. cbn [flat_map].
  pose proof (L q (in_eq _ _)) as Lq. pose proof (len_nonneg (cells q)).
  pose proof (len_nonneg (flat_map cells parts)). rewrite len_join. destruct Hp as [<-|Hp].
  - split; [lia|]. rewrite item_join, (proj2 (Z.ltb_lt _ _)) by lia. f_equal. lia.
  - destruct (IH _ Hnext (fun p Hp => L p (in_cons _ _ _ Hp)) p i Hp Hi) as [? <-].
    split; [lia|]. rewrite item_join, (proj2 (Z.ltb_ge _ _)) by lia. f_equal. lia.
Qed.

Lemma some_part_has parts : forall first j,
  numbered_from first parts -> first <= j < first + len (flat_map rows_of parts) ->
  exists p i, In p parts /\ 0 <= i < height p /\ j = start_of p + i.
Proof.
  induction parts as [|q parts IH]; intros first j; [unfold len; cbn; lia|]. intros [<- Hnext]. cbn [flat_map].
  rewrite len_join. intros Hj. destruct (Z_lt_dec j (start_of q + height q)).
  - exists q, (j - start_of q). split; [apply in_eq|lia].
  - destruct (IH _ j Hnext) as (p & i & ? & ?); [lia|]. eauto using in_cons.
Qed.

Lemma joined_lists lists parts : forall first,
  numbered_from first parts -> (forall p, In p parts -> row_list (height p) (lists p)) ->
  increases (joined lists parts) /\
  (forall j, In j (joined lists parts) -> first <= j < first + len (flat_map rows_of parts)) /\
  forall p i, In p parts -> 0 <= i < height p ->
    In (start_of p + i) (joined lists parts) -> In i (lists p).
Proof.
  induction parts as [|q parts IH]; intros first; [now repeat constructor|]. intros [<- Hnext] H.
  destruct (H q (in_eq _ _)) as [Hq Hrange].
  destruct (IH _ Hnext) as (Hrest & Hlater & Hown); [auto using in_cons|].
  pose proof (len_nonneg (rows_of q)). pose proof (len_nonneg (flat_map rows_of parts)).
  cbn [joined flat_map]. rewrite len_join. split; [|split].
  - apply increases_app; [apply increases_map; [lia|easy]|easy|].
    intros ? j (i & <- & ?%Hrange)%in_map_iff ?%Hlater. lia.
  - intros j [(i & <- & ?%Hrange)%in_map_iff|?%Hlater]%in_app_or; lia.
  - intros p i [<-|Hp] Hi [(k & E & Hk)%in_map_iff|Hin]%in_app_or.
    + now replace i with k by lia.
    + apply Hlater in Hin. lia.
    + destruct (part_lies_within rows_of parts _ Hnext (fun _ _ => eq_refl) p i Hp Hi).
      apply Hrange in Hk. lia.
    + now apply Hown.
Qed.

(** P is about a row's number in the table, its z, its tie, and whether it is listed. *)
Definition every_row (P : Z -> vec -> bool -> bool -> Prop) (p : part) (rows : list Z) : Prop :=
  forall i, 0 <= i < height p ->
  P (start_of p + i) (item (rows_of p) i) (item (ties_of p) i) (member i rows).

Section Split.
  Context {n whole parts} (split : is_split n whole parts).

  Lemma whole_is_part : is_part n whole.
  Proof. apply split, in_eq. Qed.

  Lemma each_is_part p : In p parts -> is_part n p.
  Proof. intros. now apply split, in_cons. Qed.

  Lemma row_of_whole rows p i : In p parts -> 0 <= i < height p -> let j := start_of p + i in
    0 <= j < height whole /\ item (rows_of p) i = item (rows_of whole) j /\
    item (ties_of p) i = item (ties_of whole) j /\ member i (share rows p) = member j rows.
  Proof.
    intros Hp Hi. destruct (are_numbered _ _ _ split) as [_ N]. cbv zeta.
    destruct (part_lies_within rows_of parts 0 N (fun _ _ => eq_refl) p i Hp Hi) as [? <-].
    destruct (part_lies_within ties_of parts 0 N) with p i as [_ <-]; try easy.
    { intros q Hq. apply (each_is_part q Hq). }
    rewrite (whole_rows _ _ _ split), (whole_ties _ _ _ split), Z.sub_0_r in *.
    repeat (split; [easy|]). apply eq_true_iff_eq. unfold share.
    now rewrite !member_iff, in_rows_within.
  Qed.

  Lemma every_row_by_parts P rows :
    every_row P whole rows <-> forall p, In p parts -> every_row P p (share rows p).
  Proof.
    unfold every_row. destruct (are_numbered _ _ _ split) as [-> N]. split.
    - intros H p Hp i Hi. destruct (row_of_whole rows p i Hp Hi) as (? & -> & -> & ->).
      now apply (H (start_of p + i)).
    - intros H j Hj. rewrite (whole_rows _ _ _ split) in Hj.
      destruct (some_part_has parts 0 j N Hj) as (p & i & Hp & Hi & ->).
      destruct (row_of_whole rows p i Hp Hi) as (_ & <- & <- & <-). now apply H.
  Qed.

  Definition splits (clause : part -> list Z -> bool) : Prop :=
    forall rows, row_list (height whole) rows -> clause whole rows = each_part parts rows clause.

  (** [fits] is what the clause asks apart from any row, such as the length of a vector. *)
  Lemma row_by_row (fits : Prop) P clause :
    (forall p rows, is_part n p -> row_list (height p) rows ->
       clause p rows = true <-> fits /\ every_row P p rows) ->
    splits clause.
  Proof.
    intros H rows Hrows. apply eq_true_iff_eq. unfold each_part.
    rewrite forallb_forall, (H _ _ whole_is_part Hrows), every_row_by_parts.
    assert (G := fun p Hp =>
      H p (share rows p) (each_is_part p Hp) (rows_within_is_row_list _ _ _ (proj1 Hrows))).
    split; [intros [] p Hp; apply G; auto|]. intros Hall. split; [|intros p Hp; apply G; auto].
    pose proof (has_parts _ _ _ split). destruct parts as [|p ?]; [easy|].
    apply (G p); auto using in_eq.
  Qed.

  Lemma splits_constant b : splits (fun _ _ => b).
  Proof. apply (row_by_row (b = true) (fun _ _ _ _ => True)). now intros. Qed.

  Lemma splits_and a b : splits a -> splits b -> splits (fun p rows => a p rows && b p rows).
  Proof.
    intros Ha Hb rows H. rewrite Ha, Hb by easy. apply eq_true_iff_eq. unfold each_part.
    rewrite andb_true_iff, !forallb_forall. split.
    - intros [Ga Gb] p Hp. now rewrite Ga, Gb.
    - intros G. split; now intros p []%G%andb_prop.
  Qed.

  Lemma splits_all {A} (clause : A -> part -> list Z -> bool) xs : (forall x, splits (clause x)) ->
    splits (fun p rows => forallb (fun x => clause x p rows) xs).
  Proof.
    intros H. induction xs as [|x xs IH]; [apply (splits_constant true)|].
    now apply (splits_and (clause x)).
  Qed.

  Lemma splits_like a b :
    (forall p rows, is_part n p -> b p rows = a p rows) -> splits a -> splits b.
  Proof.
    intros E Ha rows H. rewrite (E _ _ whole_is_part), Ha by easy. apply eq_true_iff_eq.
    unfold each_part. rewrite !forallb_forall.
    split; intros G p Hp; [rewrite E|rewrite <- E]; auto using each_is_part.
  Qed.

  Lemma with_no_list (clause : part -> bool) :
    splits (fun p _ => clause p) -> clause whole = forallb clause parts.
  Proof. intros H. apply (H []). now repeat constructor. Qed.

  Lemma with_list clause rows : splits clause ->
    (clause whole rows = true -> py_is_row_list (oracle_of whole) rows = true) ->
    clause whole rows = py_is_row_list (oracle_of whole) rows && each_part parts rows clause.
  Proof.
    intros H G. destruct (py_is_row_list _ _) eqn:E.
    - now apply H, (is_row_list_iff (part_is_faithful _ _ whole_is_part)).
    - destruct (clause whole rows); [now symmetry; apply G|easy].
  Qed.
End Split.
