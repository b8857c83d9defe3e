(** What the claims share: w·(Σ λ z) = Σ λ (w·z), unit vectors, and lists of rows. *)

From Certron Require Export Arithmetic ClaimSpec.

Notation multipliers := (list (Z * Qc)).

Definition positive_on (R : list vec) (m : multipliers) : Prop :=
  forall i c, In (i, c) m -> (0 <= i < len R)%Z /\ 0 < c.

Fixpoint weighted (R : list vec) (w : vec) (m : multipliers) : Qc :=
  match m with [] => 0 | (i, c) :: m => c * dot w (item R i) + weighted R w m end.

Lemma are_positive_sound R m : py_are_positive R m = true -> positive_on R m.
Proof. unfold py_are_positive. intros H i c Hin. facts. apply H in Hin. now facts. Qed.

Lemma positive_on_cons R i c m :
  positive_on R ((i, c) :: m) -> In (item R i) R /\ 0 < c /\ positive_on R m.
Proof.
  intros H. destruct (H i c (or_introl eq_refl)). split; [now apply item_in|]. split; [easy|].
  intros j d Hj. apply H. now right.
Qed.

Lemma dot_combination n R w m : dot w (py_combination n R m) = weighted R w m.
Proof.
  unfold py_combination. cbv zeta. rewrite zero_agrees.
  rewrite <- (Qcplus_0_l (weighted R w m)), <- (dot_origin w (Z.to_nat n)).
  generalize (origin (Z.to_nat n)).
  induction m as [|[i c] m IH]; intros v; cbn [fold_left weighted]; [ring|].
  rewrite IH, add_agrees, scale_agrees, dot_plus, dot_times. ring.
Qed.

Lemma sums_to_sound n R m v : py_sums_to n R m v = true ->
  positive_on R m /\ forall w, weighted R w m = dot w v.
Proof.
  unfold py_sums_to. intros H. facts. subst. split; [now apply are_positive_sound|].
  intros w. now rewrite dot_combination.
Qed.

Lemma weighted_at_least R w t m : positive_on R m ->
  (forall i c, In (i, c) m -> t <= dot w (item R i)) -> t * Qcsum (map snd m) <= weighted R w m.
Proof.
  unfold Qcsum. induction m as [|[i c] m IH]; intros Hm H; cbn [map fold_right snd weighted];
    [linear|].
  apply positive_on_cons in Hm as (_ & Hc & Hm). pose proof (H i c (or_introl eq_refl)).
  specialize (IH Hm (fun j d Hj => H j d (or_intror Hj))). nonlinear.
Qed.

Lemma weighted_in_cone R w m : positive_on R m -> cone R w -> 0 <= weighted R w m.
Proof.
  intros Hm Hw. rewrite <- (Qcmult_0_l (Qcsum (map snd m))). apply weighted_at_least; [easy|].
  intros i c Hin. apply Hw, item_in, (Hm i c Hin).
Qed.

Lemma in_cone_sound R w : py_in_cone R w = true -> cone R w.
Proof.
  unfold py_in_cone. intros H z Hz. facts. apply H in Hz. facts. now rewrite <- dot_agrees.
Qed.

Lemma has_width_sound n R z : py_has_width n R = true -> In z R -> len z = n.
Proof. unfold py_has_width. intros H Hz. facts. apply H in Hz. now facts. Qed.

Lemma dot_unit n j w : (Z.of_nat j < n)%Z -> dot w (py_unit n (Z.of_nat j)) = nth j w 0.
Proof.
  intros Hj. unfold py_unit, range. set (f := fun k : Z => if equal k (Z.of_nat j) then 1 else 0).
  enough (H : forall n s, dot w (map f (map Z.of_nat (seq s n))) =
                          if (s <=? j)%nat && (j <? s + n)%nat then nth (j - s) w 0 else 0).
  { rewrite H, Nat.sub_0_r. now destruct (Nat.ltb_spec j (0 + Z.to_nat n)); [|lia]. }
  induction w as [|a w IH]; intros m s.
  - now destruct (_ && _), (j - s)%nat.
  - destruct m as [|m]; cbn [seq map dot].
    + now destruct (Nat.leb_spec s j), (Nat.ltb_spec j (s + 0)); try lia.
    + rewrite IH. unfold f.
      destruct (equal_spec (Z.of_nat s) (Z.of_nat j)), (Nat.leb_spec s j), (Nat.leb_spec (S s) j),
        (Nat.ltb_spec j (s + S m)), (Nat.ltb_spec j (S s + m)); try lia; cbn [andb]; try ring.
      * replace (j - s)%nat with O by lia. cbn. ring.
      * replace (j - s)%nat with (S (j - S s)) by lia. cbn. ring.
Qed.

Lemma listed_by {A} (P : A -> Prop) xs (f : Z * A -> Z) g :
  (forall i x, f (i, x) = i) -> (forall i x, In x xs -> g (i, x) = true <-> P x) ->
  lists_exactly P xs (map f (filter g (enumerate xs))).
Proof.
  intros Hf Hg i. rewrite in_map_iff. setoid_rewrite filter_In. split.
  - intros ([j x] & <- & (k & -> & Hk)%in_enumerate & G). exists k, x.
    rewrite Hf. apply Hg in G; eauto using nth_error_In.
  - intros (k & x & -> & Hk & HP). exists (Z.of_nat k, x).
    rewrite in_enumerate, Hg; eauto 6 using nth_error_In.
Qed.
