(** With late entry, the pairs still ask just what all pairs do. Each is an event and a row at risk,
    and a path of them leads from an event to each row at risk. *)

From Coq Require Import Relations.
From Certron Require Export CoxChain.
From Certron Require ModelStatements.

Section Table.
  Context (is_event : list bool) (entry time : list Qc) (strata : list Z).
  Hypothesis enters : enters_before_it_leaves is_event entry time.
  Local Notation t := (item time).
  Local Notation stratum := (item strata).
  Local Notation at_risk := (at_risk_after_entry is_event entry time strata).
  Local Notation risk i j := (py_is_at_risk i j entry time strata).
  Local Notation pairs := (py_late_entry_pairs is_event entry time strata).
  Local Notation path := (clos_refl_trans Z (fun a b => In (a, b) pairs)).

  Definition all_events := filter (item is_event) (range (len is_event)).
  Definition precedes k i := (k <? i)%Z && (equal (stratum k) (stratum i) && equal (t k) (t i)).
  Definition leaders := filter (fun i => negb (existsb (fun k => precedes k i) all_events)) all_events.
  Definition faced j := filter (fun i => negb (equal i j) && risk i j) leaders.
  Definition is_linked i j := existsb (fun k => Qcltb (t i) (t k) && risk i k) (faced j).

  Lemma in_pairs a b : In (a, b) pairs <-> exists i j,
    is_position is_event j /\ In i (faced j) /\ is_linked i j = false /\
    ((a, b) = (i, j) \/ (a, b) = (j, i) /\ item is_event j = true /\ t i = t j).
  Proof.
    assert (E : pairs = flat_map (fun j => flat_map (fun i =>
        if item is_event j && equal (t i) (t j) then [(i, j); (j, i)] else [(i, j)])
        (filter (fun i => negb (is_linked i j)) (faced j))) (range (len is_event))).
    { unfold py_late_entry_pairs, py_unlinked_leaders. cbv zeta. apply flat_map_ext. intros j.
      rewrite !map_id. apply flat_map_ext. intros i. apply map_id. }
    rewrite E, in_flat_map. setoid_rewrite in_flat_map. setoid_rewrite filter_In at 1.
    setoid_rewrite in_range. setoid_rewrite negb_true_iff. split.
    - intros (j & Hj & i & [Hi Hfree] & H). exists i, j. do 3 (split; [easy|]).
      destruct (item is_event j), (equal_spec (t i) (t j)); cbn in H; intuition.
    - intros (i & j & Hj & Hi & Hfree & H). exists j. split; [easy|]. exists i. split; [easy|].
      destruct (item is_event j), (equal_spec (t i) (t j)); cbn; intuition congruence.
  Qed.

  Lemma risk_iff i j : risk i j = true <-> stratum j = stratum i /\ item entry j < t i /\ t i <= t j.
  Proof. unfold py_is_at_risk. now rewrite !andb_true_iff, equal_iff, Qcltb_iff, Qcleb_iff. Qed.

  Lemma at_risk_means i j : at_risk i j <-> In i all_events /\ is_position is_event j /\ risk i j = true.
  Proof.
    unfold at_risk_after_entry, ModelSpec.at_risk, all_events, is_position.
    rewrite filter_In, in_range, risk_iff. tauto.
  Qed.

  Lemma precedes_iff k i : precedes k i = true <-> (k < i)%Z /\ stratum k = stratum i /\ t k = t i.
  Proof. unfold precedes. now rewrite !andb_true_iff, Z.ltb_lt, !equal_iff. Qed.

  Lemma event_position i : In i all_events -> is_position is_event i.
  Proof. now intros [?%in_range _]%filter_In. Qed.

  Lemma leader_is_event i : In i leaders -> In i all_events.
  Proof. now intros []%filter_In. Qed.

  Lemma in_faced i j : In i (faced j) <-> In i leaders /\ i <> j /\ risk i j = true.
  Proof. unfold faced. rewrite filter_In. destruct (equal_spec i j); cbn; intuition easy. Qed.

  Lemma pair_at_risk a b : In (a, b) pairs -> at_risk a b /\ a <> b.
  Proof.
    intros (i & j & Hj & (Hi%leader_is_event & Hne & Hrisk)%in_faced & _ & H)%in_pairs.
    rewrite at_risk_means. destruct H as [[= -> ->]|([= -> ->] & Hevent & E)]; [easy|].
    pose proof (event_position i Hi) as Hposition. apply risk_iff in Hrisk as (Hstratum & _).
    split; [|congruence]. split; [apply filter_In; now rewrite in_range|]. split; [easy|].
    apply risk_iff. rewrite <- E. auto using Qcle_refl.
  Qed.

  (** * Each time of an event has just one leader *)

  Lemma has_leader i : In i all_events -> exists l, In l leaders /\ stratum l = stratum i /\ t l = t i.
  Proof.
    induction i as [i IH] using (well_founded_ind (Z.lt_wf 0)). intros Hi.
    destruct (existsb (fun k => precedes k i) all_events) eqn:E.
    - apply existsb_exists in E as (k & Hk & (Hlt & <- & <-)%precedes_iff).
      apply IH; [|easy]. apply event_position in Hk as []. lia.
    - exists i. split; [|easy]. apply filter_In. now rewrite E.
  Qed.

  Lemma one_leader i j : In i leaders -> In j leaders -> stratum i = stratum j -> t i = t j -> i = j.
  Proof.
    assert (H : forall a b, In a leaders -> In b leaders -> precedes a b <> true).
    { intros a b Ha%leader_is_event [_ Hb]%filter_In Hab.
      now rewrite (proj2 (existsb_exists _ _)) in Hb by eauto. }
    intros Hi Hj Hs Ht. pose proof (H i j Hi Hj) as Hij. pose proof (H j i Hj Hi) as Hji.
    rewrite precedes_iff in Hij, Hji. destruct (Z.lt_total i j) as [?|[?|?]]; [|easy|]; exfalso; auto.
  Qed.

  (** * Paths *)

  Definition between i j k := negb (equal k j) && risk k j && Qcltb (t i) (t k).

  Lemma between_iff i j k : between i j k = true <->
    k <> j /\ (stratum j = stratum k /\ item entry j < t k /\ t k <= t j) /\ t i < t k.
  Proof.
    unfold between. rewrite !andb_true_iff, risk_iff, Qcltb_iff.
    destruct (equal_spec k j); cbn; intuition easy.
  Qed.

  (** By induction on the number of leaders between the two. A later leader m splits them. *)
  Lemma path_from_a_leader n : forall i j, (length (filter (between i j) leaders) < n)%nat ->
    In i leaders -> is_position is_event j -> risk i j = true -> path i j.
  Proof.
    induction n as [|n IH]; intros i j Hn Hi Hj Hij; [easy|].
    destruct (Z.eq_dec i j) as [->|Hne]; [apply rt_refl|]. destruct (is_linked i j) eqn:E.
    2: { apply rt_step, in_pairs. exists i, j. rewrite in_faced. auto 6. }
    apply existsb_exists in E as (m & (Hm & Hmj & Hrisk)%in_faced & [Hlater%Qcltb_iff Him]%andb_true_iff).
    pose proof Hij as (Sij & Eij & Tij)%risk_iff. pose proof Hrisk as (Smj & Emj & Tmj)%risk_iff.
    assert (Hbetween : between i j m = true) by now apply between_iff.
    assert (fewer : forall a b, between a b m = false ->
      (forall k, In k leaders -> between a b k = true -> between i j k = true) ->
      (length (filter (between a b) leaders) < n)%nat).
    { intros a b Hout Hsub. pose proof (filter_shrinks _ _ leaders m Hsub Hm Hout Hbetween). lia. }
    apply (rt_trans _ _ _ m); apply IH; auto using event_position, leader_is_event; apply fewer.
    - apply not_true_is_false. now intros []%between_iff.
    - intros k Hk (Hkm & (Skm & _ & Tkm) & Tik)%between_iff. apply between_iff.
      repeat split; [|congruence|linear..]. intros ->. apply Hkm, one_leader; [easy..|].
      now apply Qcle_antisym.
    - apply not_true_is_false. intros (_ & _ & ?)%between_iff. linear.
    - intros k _ (? & ? & ?)%between_iff. apply between_iff. do 2 (split; [easy|]). linear.
  Qed.

  Lemma late_path i j : at_risk i j -> path i j.
  Proof.
    intros (Hi & Hj & Hij)%at_risk_means. destruct (has_leader i Hi) as (l & Hl & Hs & Ht).
    apply (rt_trans _ _ _ l).
    - destruct (Z.eq_dec l i) as [->|Hne]; [apply rt_refl|]. apply rt_step, in_pairs. exists l, i.
      pose proof (event_position i Hi). apply filter_In in Hi as [_ Hevent].
      rewrite in_faced, risk_iff, Ht. repeat (split; [auto 6 using Qcle_refl|]); [|auto].
      apply not_true_is_false.
      intros (k & (_ & _ & (_ & _ & ?)%risk_iff)%in_faced & [G%Qcltb_iff _]%andb_true_iff)%existsb_exists.
      rewrite Ht in G. linear.
    - apply (path_from_a_leader _ l j (Nat.lt_succ_diag_r _) Hl Hj). rewrite risk_iff in *.
      now rewrite Hs, Ht.
  Qed.
End Table.

(** * Scores along a path *)

Lemma falls_along {K : ordered_ring} (R : relation Z) (score : Z -> K) :
  (forall a b, R a b -> (score b <= score a)%K) ->
  forall i j, clos_refl_trans Z R i j -> (score j <= score i)%K.
Proof. intros H i j G. induction G; eauto using le_self, le_trans. Qed.

Theorem late_pairs_are_at_risk : ModelStatements.LateEntry.late_pairs_are_at_risk.
Proof. intros is_event entry time strata i j H. now apply pair_at_risk. Qed.

Theorem late_entry_cone : ModelStatements.LateEntry.late_entry_cone.
Proof.
  intros K X is_event entry time strata w Henters. rewrite cone_differences. split; intros H i j G.
  - exact (falls_along _ _ H i j (late_path _ _ _ _ Henters i j G)).
  - now apply H, pair_at_risk.
Qed.

Theorem late_entry_ties : ModelStatements.LateEntry.late_entry_ties.
Proof.
  intros K X is_event entry time strata w pairs tied Henters Hcone i j Hpath%(late_path _ _ _ _ Henters).
  rewrite cone_differences in Hcone. split; [|clear Hpath; induction 1 as [a b []| | |]; congruence].
  induction Hpath as [a b Hab| |a m b Ham IHam Hmb IHmb]; intros E; [now apply rst_step|apply rst_refl|].
  apply (falls_along _ _ Hcone) in Ham, Hmb.
  assert (Hm : row_score K X w a = row_score K X w m).
  { rewrite <- E in Hmb. apply le_cases in Hmb as [G|]; [|easy]. now destruct (lt_excludes _ _ G Ham). }
  apply (rst_trans _ _ _ m); [apply IHam|apply IHmb]; congruence.
Qed.

Theorem late_entry_complete : ModelStatements.LateEntry.late_entry_complete.
Proof.
  intros K X is_event entry time strata w outscores Henters. split; intros H i j G.
  - apply pair_at_risk in G as [? ?]; auto.
  - apply (late_path _ _ _ _ Henters), clos_rt_rtn1 in G.
    induction G as [|a b Hab%H _ IH]; [easy|]. intros _.
    destruct (Z.eq_dec i a) as [->|Hne]; [easy|]. exact (below_trans K _ _ _ Hab (IH Hne)).
Qed.
