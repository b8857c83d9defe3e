(** Weights in the cone score 0 on the balance, so on its span, so on every row not listed. *)

From Certron Require Import Combinations.

Lemma balance_is_tied R w m : positive_on R m -> cone R w -> weighted R w m <= 0 ->
  forall i c, In (i, c) m -> dot w (item R i) = 0.
Proof.
  intros Hm Hw. induction m as [|[j d] m IH]; [easy|].
  apply positive_on_cons in Hm as (Hj%Hw & Hd & Hm). pose proof (weighted_in_cone R w m Hm Hw).
  cbn [weighted]. intros Hsum i c [[= <- <-]|Hin]; [nonlinear|].
  apply (IH Hm) with c; [nonlinear|easy].
Qed.

Definition orthogonal (w : vec) (basis : list (Z * vec)) : Prop :=
  forall j b, In (j, b) basis -> dot w b = 0.

Lemma residue_score w basis : orthogonal w basis -> forall z, dot w (py_residue basis z) = dot w z.
Proof.
  unfold py_residue. cbv zeta. induction basis as [|[j b] basis IH]; intros H z; [easy|].
  cbn [fold_left]. rewrite IH by (intros k c Hin; apply (H k); now right).
  rewrite add_agrees, scale_agrees, dot_plus, dot_times, (H j b) by now left. ring.
Qed.

Lemma eliminate_orthogonal w vectors :
  (forall z, In z vectors -> dot w z = 0) -> orthogonal w (py_eliminate vectors).
Proof.
  unfold py_eliminate. cbv zeta. assert (H : orthogonal w []) by easy. revert H.
  generalize (@nil (Z * vec)) at 1 3.
  induction vectors as [|z vectors IH]; intros basis H Hz; [easy|].
  cbn [fold_left]. apply IH; [|auto using in_cons]. destruct (0 <? _)%Z; [|easy].
  intros j b [Hin|[[= _ <-]|[]]]%in_app_or; [now apply (H j)|].
  rewrite residue_score; auto using in_eq.
Qed.

Lemma spans_sound n w basis vectors z :
  orthogonal w basis -> py_spans n basis vectors = true -> In z vectors -> dot w z = 0.
Proof.
  unfold py_spans. intros Hw H Hz. facts. apply H, equal_eq in Hz.
  now rewrite <- (residue_score w basis Hw), Hz, zero_agrees, dot_origin.
Qed.

Lemma dot_of_zeros w : forall z, (forall j, (j < length z)%nat -> nth j w 0 = 0) -> dot w z = 0.
Proof.
  induction w as [|a w IH]; intros [|b z] H; try easy. cbn [dot length] in *.
  rewrite IH by (intros j ?; apply (H (S j)); lia).
  replace a with 0 by (symmetry; apply (H O); lia). ring.
Qed.

Lemma spans_tied_sound w listed tied normals z :
  py_spans_tied (len z) listed tied normals = true ->
  (forall v, In v listed -> dot w v = 0) -> In z tied -> dot w z = 0.
Proof.
  intros [[H|H]%orb_prop _]%andb_prop Hw%eliminate_orthogonal Hz; [|eauto using spans_sound].
  apply dot_of_zeros. intros j Hj%inj_lt. rewrite <- (dot_unit (len z)) by easy.
  apply (spans_sound _ _ _ _ _ Hw H), in_map, in_range. unfold len. lia.
Qed.

Theorem separated_rows_sound R rows direction balance normals :
  py_separated_rows R rows direction balance normals = true -> lists_exactly (separated R) R rows.
Proof.
  unfold py_separated_rows. cbv zeta. destruct (py_has_width _ _ && _) eqn:H; [|easy].
  apply andb_prop in H as [Hwidth [Hcone%in_cone_sound [Hrows Hbalance]%andb_prop]%andb_prop].
  apply equal_eq in Hrows as ->. apply sums_to_sound in Hbalance as [Hm Hsum].
  cbn [negb]. set (others := map _ (filter _ (enumerate R))). intros Hspan.
  apply listed_by; [easy|]. intros _ z Hz. rewrite dot_agrees, Qcltb_iff.
  split; [now exists direction|]. intros (w & Hw & Hpos).
  destruct (Qcle_lt_or_eq _ _ (Hcone z Hz)) as [|Htied]; [easy|].
  enough (E : dot w z = 0) by now rewrite E in Hpos.
  assert (Hzero : forall i c, In (i, c) balance -> dot w (item R i) = 0).
  { apply balance_is_tied; try easy. now rewrite Hsum, zero_agrees, dot_origin. }
  destruct (In_nth_error _ _ Hz) as [k Hk].
  destruct (member (Z.of_nat k) (map (fun '((i, _) : Z * Qc) => i) balance)) eqn:Hlisted.
  - apply member_iff, in_map_iff in Hlisted as ([i c] & -> & Hin).
    rewrite <- (Hzero _ _ Hin), item_nth, Nat2Z.id by apply (Hm _ _ Hin).
    now rewrite (nth_error_nth _ _ _ Hk).
  - assert (Hother : In z others).
    { apply in_map_iff. exists (Z.of_nat k, z). split; [easy|]. apply filter_In.
      rewrite in_enumerate, Hlisted, dot_agrees, andb_true_r, equal_iff. eauto. }
    apply orb_prop in Hspan as [Hnone%equal_eq|Hspan]; [now destruct others|].
    rewrite <- (has_width_sound _ _ _ Hwidth Hz) in Hspan.
    apply (spans_tied_sound _ _ _ _ _ Hspan); [|easy]. intros v ([i c] & <- & Hin)%in_map_iff.
    eauto.
Qed.
