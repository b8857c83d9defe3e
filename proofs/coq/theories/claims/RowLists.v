(** Lists of rows, and what a vector of signs says about the rows on a list and off it. *)

From Coq Require Import FinFun.
From Certron Require Export PlainOracle.

Lemma lists_exactly_iff {A} `{Default A} (P : A -> Prop) xs rows : lists_exactly P xs rows <->
  forall i, In i rows <-> (0 <= i < len xs)%Z /\ P (item xs i).
Proof.
  enough (E : forall i, (exists k x, i = Z.of_nat k /\ nth_error xs k = Some x /\ P x) <->
    (0 <= i < len xs)%Z /\ P (item xs i)) by (split; intros G i; now rewrite (G i), E).
  intros i. split.
  - intros (k & x & Hi & Hk & HP).
    assert (In (i, x) (enumerate xs)) as [? ->]%in_enumerate_item by (apply in_enumerate; eauto).
    easy.
  - intros [Hi HP].
    assert (In (i, item xs i) (enumerate xs)) as (k & ? & ?)%in_enumerate
      by now apply in_enumerate_item.
    eauto.
Qed.

(** [tuple(i for i, x in enumerate(xs) if test(x))] *)
Lemma in_positions {A} `{Default A} (test : A -> bool) xs i :
  In i (map (fun '(i, _) => i) (filter (fun '(_, x) => test x) (enumerate xs))) <->
  (0 <= i < len xs)%Z /\ test (item xs i) = true.
Proof.
  rewrite in_map_iff. split.
  - now intros ([j x] & <- & [[? <-]%in_enumerate_item ?]%filter_In).
  - intros []. exists (i, item xs i). now rewrite filter_In, in_enumerate_item.
Qed.

Lemma increasing last rows : forall first,
  forallb (fun '(a, b) => a <? b)%Z (zip (first :: rows) (rows ++ [last])) = true ->
  (first < last)%Z /\ NoDup rows /\ forall i, In i rows -> (first < i < last)%Z.
Proof.
  induction rows as [|j rows IH]; intros first [Hfirst%Z.ltb_lt H]%andb_prop.
  - now repeat constructor.
  - apply IH in H as (Hlast & Hrows & H). split; [lia|]. split.
    + constructor; [intros ?%H; lia|easy].
    + intros i [<-|?%H]; lia.
Qed.

(** The listed rows that are unusual are as many as all the unusual ones just if they are all. *)
Lemma differ_only_at_iff signs usual rows : NoDup rows ->
  (forall i, In i rows -> (0 <= i < len signs)%Z) -> py_differ_only_at signs usual rows = true <->
  forall i, (0 <= i < len signs)%Z -> ~ In i rows -> item signs i = usual.
Proof.
  intros Hrows Hrange. unfold py_differ_only_at. rewrite equal_iff. set (odd := fun i => negb _).
  assert (Hones : forall L : list Z, Zsum (map (fun _ => 1%Z) L) = len L).
  { induction L as [|j L IH]; [easy|]. now rewrite len_cons, <- IH, Z.add_comm. }
  assert (Hall : forall L, (count usual (map (item signs) L) + len (filter odd L) = len L)%Z).
  { induction L as [|j L IH]; [easy|]. cbn [map filter]. unfold odd at 1. rewrite count_cons.
    destruct (equal_spec usual (item signs j)), (equal_spec (item signs j) usual);
      cbn [negb]; rewrite !len_cons; lia. }
  specialize (Hall (range (len signs))). rewrite items, len_range in Hall by apply len_nonneg.
  rewrite Hones. set (listed := filter odd rows). set (all := filter odd (range _)) in Hall.
  assert (Hlisted : NoDup listed) by now apply NoDup_filter.
  assert (Hsome : incl listed all).
  { intros j. unfold listed, all. rewrite !filter_In, in_range. intros []. auto. }
  split.
  - intros H i Hi Hout. destruct (equal_spec (item signs i) usual) as [|Hodd]; [easy|].
    destruct Hout. apply (incl_filter odd), (NoDup_length_incl (l' := all) Hlisted); [|easy|].
    + unfold len in *. lia.
    + apply filter_In. rewrite in_range. unfold odd. now destruct (equal_spec (item signs i) usual).
  - intros H. apply (NoDup_incl_length Hlisted) in Hsome.
    enough (length all <= length listed)%nat by (unfold len in *; lia). apply NoDup_incl_length.
    + apply NoDup_filter, Injective_map_NoDup, seq_NoDup. exact Nat2Z.inj.
    + intros i [Hi%in_range Hodd]%filter_In. apply filter_In. split; [|easy].
      destruct (in_dec Z.eq_dec i rows) as [|Hout]; [easy|].
      unfold odd in Hodd. now rewrite (proj2 (equal_iff _ _) (H i Hi Hout)) in Hodd.
Qed.

Section Faithful.
  Context {oracle R n} (F : faithful oracle R n).

  Lemma signs_at_zero w : len w = py_Oracle_width oracle ->
    py_Oracle_signs oracle w 0 = map (fun z => sign_of (dot w z)) R.
  Proof.
    rewrite (true_width _ _ _ F). intros ->%(true_signs _ _ _ F w 0).
    apply map_ext. intros z. f_equal. ring.
  Qed.

  Lemma is_row_list_sound rows : py_is_row_list oracle rows = true ->
    NoDup rows /\ forall i, In i rows -> (0 <= i < len R)%Z.
  Proof.
    intros (_ & ? & H)%increasing. rewrite (true_length _ _ _ F) in H.
    split; [easy|]. intros i ?%H. lia.
  Qed.

  Lemma usual_off_the_list w usual rows :
    len w = py_Oracle_width oracle -> py_is_row_list oracle rows = true ->
    py_differ_only_at (py_Oracle_signs oracle w 0) usual rows = true ->
    forall i, tied R rows i -> sign_of (dot w (item R i)) = usual.
  Proof.
    intros ->%signs_at_zero []%is_row_list_sound G i [].
    rewrite <- (item_map (fun z => sign_of (dot w z))) by easy.
    apply (differ_only_at_iff _ usual rows); now rewrite ?len_map.
  Qed.
End Faithful.

(** Decide a goal by the three signs that a can have. *)
Ltac by_sign a :=
  let E := fresh in
  destruct (sign_of_spec a) as [[E ?]|[[E ?]|[E ?]]]; rewrite ?E in *; (lia || linear).

Lemma exposes_sound {oracle R n} (F : faithful oracle R n) rows direction :
  py_exposes oracle rows direction = true -> direction_clause R rows direction.
Proof.
  unfold py_exposes. destruct (_ && py_is_row_list _ _) eqn:H; [|easy]. cbn [negb]. cbv zeta.
  apply andb_prop in H as [Hw%equal_eq Hrows]. intros [Hon Hoff]%andb_prop. facts. split.
  - intros i Hi. pose proof (proj2 (is_row_list_sound F rows Hrows) i Hi). split; [easy|].
    apply Hon, Z.ltb_lt in Hi. rewrite (signs_at_zero F), item_map in Hi by easy.
    by_sign (dot direction (item R i)).
  - intros i Hi%(usual_off_the_list F direction _ rows Hw Hrows Hoff).
    by_sign (dot direction (item R i)).
Qed.

Lemma exposes_row_list oracle rows direction :
  py_exposes oracle rows direction = true -> py_is_row_list oracle rows = true.
Proof.
  unfold py_exposes. destruct (py_is_row_list _ _); [easy|]. now rewrite andb_false_r.
Qed.
