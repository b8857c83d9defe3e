(** Gordan's theorem: elimination ends with a separator or a witness, and the checker accepts it. *)

From Certron Require Export DecisionSpec Elimination Separability Units.

Definition given (R : list vec) : list inequality :=
  map (fun '(i, z) => (z, py_unit (len R) i)) (enumerate R).

Definition support (weighted : multipliers) : multipliers :=
  map (fun '(i, c) => (i, c)) (filter (fun '(_, c) => Qcltb 0 c) weighted).

Lemma in_support i c weighted : In (i, c) (support weighted) <-> In (i, c) weighted /\ 0 < c.
Proof.
  unfold support. rewrite (map_ext _ (fun p => p)), map_id by now intros [].
  now rewrite filter_In, Qcltb_iff.
Qed.

Section Rows.
  Context (R : list vec) (n : Z) (width : all_of_width n R).

  Lemma given_shaped : shaped (Z.to_nat n) (length R) (given R).
  Proof.
    intros ? ([i z] & <- & <-%in_combine_r%width)%in_map_iff. cbn [fst snd]. unfold py_unit, len.
    now rewrite map_length, range_length, !Nat2Z.id.
  Qed.

  Lemma given_mixes : mixes R (fun w => w) (given R).
  Proof.
    intros ? ([i z] & <- & [Hi <-]%in_enumerate_item)%in_map_iff. cbn [fst snd].
    assert (E : forall v, dot v (py_unit (len R) i) = nth (Z.to_nat i) v 0).
    { intros v. rewrite <- rational_scores, <- (Z2Nat.id i) at 1 by easy.
      apply (ring_dot_unit (K := rationals)). lia. }
    repeat split.
    - intros j. rewrite dot_axis.
      destruct (nth_in_or_default j (py_unit (len R) i) 0) as [(k & <- & _)%in_map_iff| ->];
        [now destruct (equal k i)|easy].
    - exists (Z.to_nat i). rewrite dot_comm, E. unfold axis, origin.
      rewrite <- (repeat_length 0 (Z.to_nat i)) at 1. now rewrite nth_middle.
    - intros w. rewrite E, <- (item_map (dot w)), item_nth; now rewrite ?len_map.
  Qed.

  Lemma given_solved w : solves w (given R) -> separator R w.
  Proof.
    intros H z (i & Hi%in_enumerate_item)%in_item.
    exact (H _ (in_map (fun '(i, z) => (z, py_unit (len R) i)) _ _ Hi)).
  Qed.

  Lemma support_scores w rows : forall weights, (forall i, 0 <= nth i weights 0) ->
    dot w (combination R n (support (combine rows weights))) =
    dot (map (dot w) (map (item R) rows)) weights.
  Proof.
    unfold support. induction rows as [|i rows IH]; intros [|c weights] H; try apply dot_origin.
    specialize (IH weights (fun j => H (S j))). specialize (H O). cbn [combine filter nth] in *.
    destruct (Qcltb_spec 0 c); cbn [map combination dot]; rewrite ?dot_plus, ?dot_times, IH;
      [|replace c with 0 by linear]; ring.
  Qed.

  Lemma support_is_witness weights : length weights = length R -> is_mixture weights ->
    (forall w, dot (map (dot w) R) weights = 0) -> is_witness R n (support (enumerate weights)).
  Proof.
    intros L%(f_equal Z.of_nat) [Hnonneg [k Hk]] Hzero. change (len weights = len R) in L.
    assert (Hpositive : positive_on R (support (enumerate weights))).
    { intros i c [[? _]%in_enumerate_item ?]%in_support. now rewrite <- L. }
    split; [|split; [easy|]].
    - rewrite dot_axis in Hk. intros E.
      destruct (nth_in_or_default k weights 0) as [(i & Hi%in_enumerate_item)%in_item|]; [|linear].
      apply (in_nil (a := (i, nth k weights 0))). rewrite <- E. now apply in_support.
    - replace (Z.to_nat n) with (length (combination R n (support (enumerate weights))))
        by now rewrite (combination_entries R n width), map_length, range_length.
      apply Forall_eq_repeat, dots_zero. intros w. unfold enumerate.
      rewrite dot_comm, support_scores, L, items; [easy|]. intros i. now rewrite <- dot_axis.
  Qed.

  (** The systems so far, the latest first, with k columns left. *)
  Inductive eliminated : nat -> list inequality -> list (list inequality) -> Prop :=
    | nothing_yet : eliminated (Z.to_nat n) (given R) []
    | one_more k system earlier :
        eliminated (S k) system earlier -> eliminated k (py_eliminate system) (system :: earlier).

  Lemma eliminated_shaped k system earlier :
    eliminated k system earlier -> shaped k (length R) system.
  Proof. induction 1; auto using given_shaped, eliminate_shaped. Qed.

  Lemma eliminated_mixes k system earlier :
    eliminated k system earlier -> exists left, mixes R left system.
  Proof.
    induction 1 as [|k system earlier H%eliminated_shaped []];
      eauto using given_mixes, eliminate_mixes.
  Qed.

  Lemma eliminated_solved k system earlier : eliminated k system earlier ->
    forall rest, length rest = k -> solves rest system ->
    let w := fold_left (fun w wider => py_substitute wider w) earlier rest in
    length w = Z.to_nat n /\ separator R w.
  Proof.
    induction 1 as [|k system earlier H%eliminated_shaped IH]; intros rest L Hrest;
      [now split; [|apply given_solved]|].
    apply IH; [now rewrite <- L|]. eapply substitute_solves; eassumption.
  Qed.

  Lemma all_eliminated (fuel : list Z) : forall system earlier,
    eliminated (length fuel) system earlier ->
    let '(last, before) :=
      fold_left (fun '(system, earlier) _ => (py_eliminate system, system :: earlier)) fuel
        (system, earlier) in
    eliminated 0 last before.
  Proof. induction fuel as [|i fuel IH]; intros; [easy|]. now apply IH, one_more. Qed.

  Theorem fourier_motzkin_decides : (0 <= n)%Z -> decides R n (py_fourier_motzkin n R).
  Proof.
    intros Hn. unfold py_fourier_motzkin. cbv zeta. fold (given R).
    generalize (all_eliminated (range n) (given R) []). rewrite range_length.
    intros H. specialize (H nothing_yet).
    destruct (fold_left _ (range n) _) as [[|[a weights] system] earlier].
    - destruct (eliminated_solved _ _ _ H []) as [L ?]; [easy..|].
      split; [unfold len; lia|easy].
    - rewrite item_zero. destruct (eliminated_mixes _ _ _ H) as [left Hmixes].
      destruct (eliminated_shaped _ _ _ H _ (in_eq _ _)) as [Ha%length_zero_iff_nil L].
      destruct (Hmixes _ (in_eq _ _)) as [Hmixture E]. apply support_is_witness; [easy..|].
      intros w. now rewrite E, Ha, dot_comm.
  Qed.
End Rows.

Section Faithful.
  Context (oracle : py_Oracle) (R : list vec) (n : Z) (F : faithful oracle R n).

  Lemma separates_complete w : len w = n -> separator R w -> py_separates oracle w = true.
  Proof.
    rewrite <- (true_width _ _ _ F). intros L H. unfold py_separates.
    rewrite (signs_at_zero F), (true_length _ _ _ F), andb_true_iff, !equal_iff by easy.
    split; [easy|]. clear - H. induction R as [|z rows IH]; [easy|]. cbn [map].
    rewrite count_cons, len_cons, IH by (intros ? ?; apply H; now right).
    pose proof (H z (in_eq _ _)). destruct (equal_spec 1%Z (sign_of (dot w z))); [lia|].
    by_sign (dot w z).
  Qed.

  Lemma inseparable_iff m : py_inseparable oracle m = true <-> is_witness R n m.
  Proof.
    unfold py_inseparable. rewrite andb_true_iff. split.
    - intros [? ?%(sums_to_zero F)]. split; [now intros ->|easy].
    - intros (? & Hm & E). split; [now destruct m|]. unfold py_sums_to, py_are_positive.
      rewrite (combination_agrees F), zero_agrees, (true_width _ _ _ F), (true_length _ _ _ F),
        andb_true_iff, equal_iff, forallb_forall by easy.
      split; [|easy]. intros [i c] ?%Hm. now rewrite !andb_true_iff, Z.leb_le, Z.ltb_lt, Qcltb_iff.
  Qed.

  Lemma decisions_are_accepted result : decides R n result ->
    match result with
    | (Some w, None) => py_separates oracle w = true
    | (None, Some m) => py_inseparable oracle m = true
    | _ => False
    end.
  Proof.
    destruct result as [[w|] [m|]]; try easy; [|apply inseparable_iff].
    intros []. now apply separates_complete.
  Qed.

  Theorem one_certificate_exists :
    (exists w, py_separates oracle w = true) \/ (exists m, py_inseparable oracle m = true).
  Proof.
    destruct (rows_have_width _ _ _ F) as [Hn width].
    pose proof (decisions_are_accepted _ (fourier_motzkin_decides R n width Hn)).
    destruct (py_fourier_motzkin n R) as [[w|] [m|]]; easy || eauto.
  Qed.

  Theorem never_both_certificates w m :
    py_separates oracle w = true -> py_inseparable oracle m = true -> False.
  Proof.
    intros Hw%(separates_sound _ R n _ F) Hm. revert Hw.
    apply inseparable_over_rationals, (inseparable_sound _ R n _ F Hm).
  Qed.
End Faithful.
