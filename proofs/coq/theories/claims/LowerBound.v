(** Any weights fall into one leaf of the tree, and that leaf shows enough errors for them. *)

From Certron Require Import Counting Separability.
Local Open Scope Z_scope.

Definition load (members : list (list Z)) (uses : list (Z * Z)) (i : Z) : Z :=
  Zsum (map (fun use => snd use * count i (item members (fst use))) uses).

Lemma loads_agree members i uses : forall loads,
  fold_left
    (fun loads '(k, c) => fold_left (fun loads j => add_count loads j c) (item members k) loads)
    uses loads i = loads i + load members uses i.
Proof.
  unfold load. induction uses as [|[k c] uses IH]; intros loads; [cbn; lia|].
  cbn [fold_left map fst snd]. rewrite IH, add_counts, Zsum_cons. lia.
Qed.

(** If the rows S meet every witness in use, their loads add up to the total of the counts. *)
Lemma loads_cover members S uses :
  (forall k c, In (k, c) uses -> 0 < c /\ exists i, In i S /\ In i (item members k)) ->
  Zsum (map (fun '((_, c) : Z * Z) => c) uses) <= Zsum (map (load members uses) S).
Proof.
  induction uses as [|[k c] uses IH]; intros H; [clear H; now induction S|].
  destruct (H k c (in_eq _ _)) as (Hc & i & Hi%member_iff & Hk%count_pos).
  specialize (IH (fun k c Hin => H k c (or_intror Hin))). cbn [map]. rewrite Zsum_cons.
  assert (G : forall S, Zsum (map (load members uses) S) + (if member i S then c else 0)
                        <= Zsum (map (load members ((k, c) :: uses)) S)).
  { clear - Hc Hk. induction S as [|j S IH]; [easy|]. cbn [map]. rewrite !Zsum_cons.
    change (member i (j :: S)) with (equal i j || member i S).
    change (load members (_ :: uses) j) with (c * count j (item members k) + load members uses j).
    assert (0 <= count j (item members k)) by apply len_nonneg.
    destruct (equal_spec i j) as [<-|], (member i S); cbn [orb]; nia. }
  specialize (G S). rewrite Hi in G. lia.
Qed.

Section Weights.
  Context (K : ordered_ring) (R : list vec) (w : list K).
  Context (errors : Z) (sizes : list Z) (members : list (list Z)).
  Let wrong (i : Z) : bool := negb (below 0%K (ring_dot w (item R i))).
  Let sized (i : Z) : Prop := py_has_size sizes i = true.

  Context (sizes_are_counts : forall i, sized i ->
    0 <= i < len R /\ ~ In (item R i) (take R i) /\ item sizes i = count (item R i) R).
  Context (members_are_witnesses : forall k, 0 <= k < len members ->
    (exists i, In i (item members k) /\ wrong i = true) /\
      forall i, In i (item members k) -> sized i).

  Lemma sizes_add_up L : NoDup L -> (forall i, In i L -> sized i /\ wrong i = true) ->
    Zsum (map (fun i => item sizes i) L) <= error_count K R w.
  Proof.
    intros HL H. rewrite (map_ext_in _ (fun i => count (item R i) R))
      by (intros i Hi; now apply sizes_are_counts, H).
    rewrite <- (map_map (item R) (fun v => count v R)). apply counts_add_up.
    - apply NoDup_map_on; [easy|]. intros i j [Hi _]%H [Hj _]%H E.
      apply sizes_are_counts in Hi as (? & Hi & _), Hj as (? & Hj & _).
      destruct (Z.lt_total i j) as [|[|]]; [|easy|]; exfalso.
      + apply Hj. rewrite <- E. apply item_in_take; lia.
      + apply Hi. rewrite E. apply item_in_take; lia.
    - intros v (i & <- & Hi)%in_map_iff. now apply H.
  Qed.

  (** The claim holds for w, if w is in this case. *)
  Definition covered (case : list Z * list Z) : Prop :=
    NoDup (fst case) -> (forall i, In i (fst case) -> sized i /\ wrong i = true) ->
    (forall i, In i (snd case) -> wrong i = false) -> errors <= error_count K R w.

  Lemma leaf_sound case uses : py_leaf_holds errors sizes members case uses = true -> covered case.
  Proof.
    destruct case as [W G]. unfold py_leaf_holds, covered. cbv zeta. cbn [fst snd].
    intros H HW Hwrong Hright. pose proof (sizes_add_up W HW Hwrong).
    destruct (Z.leb_spec (errors - Zsum (map (fun i => item sizes i) W)) 0); [lia|].
    destruct (forallb _ uses) eqn:Huses; [|easy].
    apply andb_prop in H as [Htotal [Hapart Hheld]%andb_prop]. facts.
    set (held := flat_map _ uses) in *. set (S := nodup Z.eq_dec (filter wrong held)).
    assert (HS : forall i, In i S <-> In i held /\ wrong i = true)
      by (intros; unfold S; now rewrite nodup_In, filter_In).
    assert (Hcover :
      Zsum (map (fun '((_, c) : Z * Z) => c) uses) <= Zsum (map (load members uses) S)).
    { apply loads_cover. intros k c Hin. pose proof (Huses _ Hin) as Hk. cbv beta iota in Hk. facts.
      destruct (members_are_witnesses k) as [(i & ? & ?) _]; [lia|]. split; [easy|].
      exists i. split; [|easy]. apply HS. split; [|easy].
      apply in_flat_map. exists (k, c). now rewrite map_id. }
    assert (Hall : Zsum (map (fun i => item sizes i) (W ++ S)) <= error_count K R w).
    { apply sizes_add_up.
      - apply NoDup_append; [easy|apply NoDup_nodup|]. intros i [Hi _]%HS ?%Hapart. now facts.
      - intros i [|[([k c] & Hk%Huses & Hi)%in_flat_map ?]%HS]%in_app_or; [auto|]. facts.
        rewrite map_id in Hi. split; [|easy]. apply (members_are_witnesses k); [lia|easy]. }
    rewrite map_app, Zsum_app in Hall. set (total := Zsum (map _ uses)) in *.
    assert (Hsum : Zsum (map (load members uses) S)
                   * (errors - Zsum (map (fun i => item sizes i) W) - 1)
                   + len S <= total * Zsum (map (fun i => item sizes i) S)).
    { apply Zsum_lt. intros i [[Hi|Hi]%Hheld%orb_prop Hw]%HS; facts.
      - now rewrite loads_agree in Hi.
      - apply Hright in Hi. congruence. }
    assert (0 < len S) by (destruct S; [cbn in Hcover; lia|easy]). nia.
  Qed.

  Lemma tree_sound tree :
    py_tree_holds errors sizes members tree = true -> errors <= error_count K R w.
  Proof.
    unfold py_tree_holds. cbv zeta.
    match goal with |- loop ?body ?after _ _ = _ -> _ =>
      assert (H : forall pending,
        loop body after tree pending = true -> Forall covered pending) end.
    2: { intros G%H%Forall_inv. apply G; [constructor|easy..]. }
    induction tree as [|[row uses] tree IH]; intros [|[W G] pending]; try easy.
    cbn [loop]. change (equal (len (_ :: pending)) 0) with false. rewrite item_zero, drop_one.
    cbv iota. cbn [tl]. destruct row as [i|].
    - destruct (_ && _) eqn:Hi; [|easy].
      intros [Hleft [Hright Hrest]%Forall_cons_iff]%IH%Forall_cons_iff.
      facts. constructor; [|easy]. intros HW Hwrong Hgood. destruct (wrong i) eqn:Hw.
      + apply Hleft; [now constructor| |easy]. intros j [<-|]; auto.
      + apply Hright; try easy. intros j [<-|]; auto.
    - destruct (py_leaf_holds _ _ _ _ _) eqn:Hleaf; [|easy]. eauto using leaf_sound.
  Qed.
End Weights.

Theorem lower_bound_sound oracle R n errors witnesses tree : faithful oracle R n ->
  py_lower_bound oracle errors witnesses tree = true -> forall K w, errors <= error_count K R w.
Proof.
  intros F. unfold py_lower_bound. destruct (forallb _ witnesses) eqn:Hwitness; [|easy].
  intros [Hsized Htree]%andb_prop K w. facts. revert Htree. apply tree_sound.
  - intros i [[Hlow Hhigh]%andb_prop Hsize]%andb_prop. facts. revert Hhigh Hsize.
    rewrite (true_sizes _ _ _ F), len_map, len_range by apply len_nonneg. intros Hhigh.
    rewrite item_map, item_range by now rewrite ?len_range by apply len_nonneg.
    unfold group_size. rewrite <- member_iff. now destruct (member _ _).
  - intros k Hk%item_in. split.
    + apply in_map_iff in Hk as (m & <- & Hm%Hwitness).
      destruct (witness_errs oracle R n m w F Hm) as (i & c & Hin & _ & Hwrong).
      exists i. rewrite Hwrong. split; [|easy]. apply in_map_iff. now exists (i, c).
    + intros i Hi. apply Hsized, in_flat_map. eexists. split; [exact Hk|]. now rewrite map_id.
Qed.
