(** Cox's chain asks just what all pairs do. Each of its pairs is an event and a row at risk, and
    from an event to each row at risk there is a path of its pairs that never goes back in time. *)

From Certron Require Export ModelRows.
From Certron Require ModelStatements.

Lemma latest_spec rows time :
  match py_latest rows time with
  | None => rows = []
  | Some l => In l rows /\ forall i, In i rows -> item time i <= item time l
  end.
Proof.
  unfold py_latest. destruct rows as [|first rest]; [easy|].
  destruct (equal_spec (len (first :: rest)) 0%Z) as [E|_]; [now destruct rest|].
  rewrite item_zero. cbv zeta. set (step := fun _ _ : Z => _).
  enough (H : forall rows best, let l := fold_left step rows best in
    In l (best :: rows) /\ forall i, In i (best :: rows) -> item time i <= item time l).
  { destruct (H (first :: rest) first) as [Hin Hmax]. cbn [In] in *. intuition. }
  induction rows as [|i rows IH]; intros best; cbn [fold_left].
  - split; [now left|]. intros ? [<-|[]]. apply Qcle_refl.
  - destruct (IH (step best i)) as [Hin Hmax]. revert Hin Hmax.
    generalize (fold_left step rows (step best i)). unfold step. intros l Hin Hmax.
    pose proof (Hmax _ (in_eq _ _)). cbn [In] in *.
    destruct (Qcltb_spec (item time best) (item time i)); (split; [tauto|]);
      (intros k [<-|[<-|Hk]]; [linear..|auto]).
Qed.

Lemma filter_shrinks {A} (p q : A -> bool) xs x :
  (forall y, In y xs -> p y = true -> q y = true) ->
  In x xs -> p x = false -> q x = true -> (length (filter p xs) < length (filter q xs))%nat.
Proof.
  intros Hpq Hx Hp Hq. apply in_split in Hx as (before & after & ->).
  assert (L : forall ys, incl ys (before ++ x :: after) ->
                         (length (filter p ys) <= length (filter q ys))%nat).
  { induction ys as [|y ys IH]; cbn; [easy|]. intros [Hy Hys%IH]%incl_cons_inv. specialize (Hpq y Hy).
    destruct (p y), (q y); cbn; lia. }
  rewrite !filter_app, !app_length. cbn. rewrite Hp, Hq. cbn.
  pose proof (L before ltac:(auto with datatypes)). pose proof (L after ltac:(auto with datatypes)). lia.
Qed.

Section Table.
  Context (is_event : list bool) (time : list Qc) (strata : list Z).
  Local Notation t := (item time).
  Local Notation stratum := (item strata).
  Local Notation at_risk := (at_risk is_event time strata).
  Local Notation chain := (py_cox_pairs is_event time strata).

  Definition events (s : Z) : list Z :=
    filter (fun i => item is_event i && equal (stratum i) s) (range (len is_event)).
  Definition leader j := py_latest (filter (fun i => Qcleb (t i) (t j)) (events (stratum j))) time.
  Definition previous j := py_latest (filter (fun i => Qcltb (t i) (t j)) (events (stratum j))) time.

  Definition links (j : Z) : list (Z * Z) :=
    match leader j with
    | None => []
    | Some l =>
        if negb (equal l j) then (if item is_event j then [(l, j); (j, l)] else [(l, j)])
        else match previous j with None => [] | Some p => [(p, j)] end
    end.

  Lemma chain_agrees : chain = flat_map links (range (len is_event)).
  Proof. apply flat_map_ext. intros j. unfold py_chain_links. cbv zeta. now rewrite !map_id. Qed.

  Lemma in_chain j pair : is_position is_event j -> In pair (links j) -> In pair chain.
  Proof. intros Hj%in_range H. rewrite chain_agrees. apply in_flat_map. eauto. Qed.

  (** * Who is at risk *)

  Lemma at_risk_iff i j :
    at_risk i j <-> is_position is_event j /\ In i (events (stratum j)) /\ t i <= t j.
  Proof.
    unfold ModelSpec.at_risk, events, is_position.
    rewrite filter_In, in_range, andb_true_iff, equal_iff. intuition.
  Qed.

  Lemma at_risk_trans i j k : at_risk i j -> at_risk j k -> at_risk i k.
  Proof.
    intros (? & ? & ? & ? & ?) (? & ? & ? & ? & ?). repeat (split; [easy || congruence|]). linear.
  Qed.

  Lemma at_risk_earlier i l j : at_risk i j -> at_risk l j -> t i <= t l -> at_risk i l.
  Proof. intros (? & ? & ? & ? & ?) (? & ? & ? & ? & ?) ?. repeat (split; [easy || congruence|]). easy. Qed.

  Lemma leader_spec j : is_position is_event j ->
    match leader j with
    | None => forall i, ~ at_risk i j
    | Some l => at_risk l j /\ forall i, at_risk i j -> t i <= t l
    end.
  Proof.
    intros Hj. unfold leader. set (rows := filter _ _).
    assert (E : forall i, at_risk i j <-> In i rows)
      by (intro; unfold rows; rewrite at_risk_iff, filter_In, Qcleb_iff; tauto).
    pose proof (latest_spec rows time) as H. destruct (py_latest rows time); setoid_rewrite E; [easy|].
    now rewrite H.
  Qed.

  Lemma previous_spec j : is_position is_event j ->
    match previous j with
    | None => forall i, ~ (at_risk i j /\ t i < t j)
    | Some p => (at_risk p j /\ t p < t j) /\ forall i, at_risk i j /\ t i < t j -> t i <= t p
    end.
  Proof.
    intros Hj. unfold previous. set (rows := filter _ _).
    assert (E : forall i, at_risk i j /\ t i < t j <-> In i rows).
    { intro. unfold rows. rewrite at_risk_iff, filter_In, Qcltb_iff. intuition. linear. }
    pose proof (latest_spec rows time) as H. destruct (py_latest rows time); setoid_rewrite E; [easy|].
    now rewrite H.
  Qed.

  (** An event at the time of j's leader has that leader too. *)
  Lemma same_leader i l j : leader j = Some l -> at_risk i j -> t l <= t i -> leader i = Some l.
  Proof.
    intros E Hij Hli. pose proof Hij as (_ & Hj & _ & Hs & Ht).
    pose proof (leader_spec j Hj) as H. rewrite E in H. destruct H as [_ Hmax].
    rewrite <- E. unfold leader. rewrite <- Hs. f_equal. apply filter_ext_in. intros k Hk.
    apply eq_true_iff_eq. rewrite !Qcleb_iff. split; intros G; [linear|].
    assert (t k <= t l) by now apply Hmax, at_risk_iff. linear.
  Qed.

  Lemma chain_at_risk a b : In (a, b) chain -> at_risk a b /\ a <> b.
  Proof.
    rewrite chain_agrees. intros (j & Hj%in_range & H)%in_flat_map. unfold links in H.
    pose proof (leader_spec j Hj) as Hl. pose proof (previous_spec j Hj) as Hp.
    destruct (leader j) as [l|]; [|easy]. destruct Hl as [Hl Hmax].
    destruct (equal_spec l j); cbn [negb] in H.
    - destruct (previous j) as [p|]; [|easy]. destruct H as [[= <- <-]|[]], Hp as [[? ?] _].
      split; [easy|]. intros ->. linear.
    - destruct (item is_event j) eqn:Hevent; [|now destruct H as [[= <- <-]|[]]].
      destruct H as [[= <- <-]|[[= <- <-]|[]]]; [easy|]. split; [|congruence].
      assert (at_risk j j) by (repeat (split; [easy|]); apply Qcle_refl).
      eauto using at_risk_earlier.
  Qed.

  (** * Paths *)

  Inductive path (i : Z) : Z -> Prop :=
  | path_start : path i i
  | path_step a b : path i a -> at_risk i a -> In (a, b) chain -> path i b.

  Lemma path_from_leader i l j : leader j = Some l -> at_risk i j -> path i l -> path i j.
  Proof.
    intros E Hij Hpath. pose proof Hij as (_ & Hj & _).
    pose proof (leader_spec j Hj) as H. rewrite E in H. destruct H as [Hl Hmax].
    destruct (equal l j) eqn:Hne; [now apply equal_eq in Hne as <-|].
    apply (path_step i l); [easy|eauto using at_risk_earlier|].
    apply (in_chain j _ Hj). unfold links. rewrite E, Hne. destruct (item is_event j); now left.
  Qed.

  Lemma path_to_leader i l : at_risk i l -> leader i = Some l -> path i l.
  Proof.
    intros Hil E. pose proof Hil as (Hi & _ & Hevent & _).
    destruct (equal l i) eqn:Hne; [apply equal_eq in Hne as <-; constructor|].
    apply (path_step i i); [constructor|eauto using at_risk_earlier, Qcle_refl|].
    apply (in_chain i _ Hi). unfold links. rewrite E, Hne, Hevent. right. now left.
  Qed.

  (** By induction on the number of rows that come before j in time. *)
  Lemma at_risk_has_path i j : at_risk i j -> path i j.
  Proof.
    set (before j := length (filter (fun k => Qcltb (t k) (t j)) (range (len is_event)))).
    induction j as [j IH] using (induction_ltof1 _ before). intros Hij. pose proof Hij as (_ & Hj & _).
    pose proof (leader_spec j Hj) as H. destruct (leader j) as [l|] eqn:E; [|now destruct (H i)].
    destruct H as [Hlj Hmax]. assert (Hil : at_risk i l) by eauto using at_risk_earlier.
    apply (path_from_leader i l j E Hij).
    destruct (Qcleb_spec (t l) (t i)) as [Htied|Hearlier]; [eauto using path_to_leader, same_leader|].
    pose proof Hlj as (Hl & _ & _ & _ & Htime). pose proof (previous_spec l Hl) as H.
    destruct (previous l) as [p|] eqn:Ep; [|now destruct (H i)]. destruct H as [[Hpl Hp] Hlatest].
    assert (Hip : at_risk i p) by eauto using at_risk_earlier.
    apply (path_step i p); [apply IH; [|easy]|easy|].
    - apply (filter_shrinks _ _ _ p).
      + intros k _. rewrite !Qcltb_iff. intro. linear.
      + apply in_range, Hpl.
      + destruct (Qcltb_spec (t p) (t p)); [linear|easy].
      + apply Qcltb_iff. linear.
    - apply (in_chain l _ Hl). unfold links. rewrite (same_leader l l j E Hlj (Qcle_refl _)), Ep.
      destruct (equal_spec l l); [now left|easy].
  Qed.
End Table.

(** * Scores along a path *)

Lemma le_lt_trans {K : ordered_ring} (a b c : K) : (a <= b -> b < c -> a < c)%K.
Proof. intros [H| ->]%le_cases; [now apply below_trans|easy]. Qed.

Lemma lt_le_trans {K : ordered_ring} (a b c : K) : (a < b -> b <= c -> a < c)%K.
Proof. intros H [G| <-]%le_cases; [now apply (below_trans K _ _ _ H)|easy]. Qed.

Lemma le_trans {K : ordered_ring} (a b c : K) : (a <= b -> b <= c -> a <= c)%K.
Proof. intros H [G| <-]%le_cases; [now apply lt_le, (le_lt_trans _ _ _ H)|easy]. Qed.

Theorem chain_is_short : ModelStatements.CoxChain.chain_is_short.
Proof.
  intros is_event time strata. rewrite <- (len_range (len is_event)), chain_agrees by apply len_nonneg.
  induction (range (len is_event)) as [|j rows IH]; [easy|]. cbn [flat_map]. rewrite len_app, len_cons.
  enough (len (links is_event time strata j) <= 2)%Z by lia. unfold links.
  destruct (leader _ _ _ j); [|easy].
  now destruct (negb _); [destruct (item is_event j)|destruct (previous _ _ _ j)].
Qed.

Theorem chain_is_at_risk : ModelStatements.CoxChain.chain_is_at_risk.
Proof. exact chain_at_risk. Qed.

Theorem cox_cone : ModelStatements.CoxChain.cox_cone.
Proof.
  intros K X is_event time strata w. rewrite cone_differences. split; intros H i j G.
  - apply at_risk_has_path in G. induction G; eauto using le_self, le_trans.
  - now apply H, chain_at_risk.
Qed.

Theorem cox_separated_events : ModelStatements.CoxChain.cox_separated_events.
Proof.
  intros K X is_event time strata w chain outscores Hcone%cox_cone i Hi Hevent. split.
  - intros (j & Hpath%at_risk_has_path & Hlower). induction Hpath as [|a b _ IH Hia Hab].
    + now destruct (lt_excludes _ _ Hlower (le_self _)).
    + destruct (lt_or_le (row_score K X w b) (row_score K X w a)) as [G|G].
      * exists a, b. now destruct Hia as (_ & _ & _ & ? & ?).
      * exact (IH (le_lt_trans _ _ _ G Hlower)).
  - intros (a & b & [Hab _]%chain_at_risk & Hstratum & Htime & Hlower).
    assert (Hia : at_risk is_event time strata i a) by now destruct Hab.
    exists b. split; [eauto using at_risk_trans|]. exact (lt_le_trans _ _ _ Hlower (Hcone _ _ Hia)).
Qed.

Theorem cox_complete : ModelStatements.CoxChain.cox_complete.
Proof.
  intros K X is_event time strata w outscores. split; intros H i j G.
  - apply chain_at_risk in G as [? ?]. auto.
  - apply at_risk_has_path in G. induction G as [|a b _ IH _ Hab%H]; [easy|]. intros _.
    destruct (Z.eq_dec i a) as [->|Hne]; [easy|]. exact (below_trans K _ _ _ Hab (IH Hne)).
Qed.
