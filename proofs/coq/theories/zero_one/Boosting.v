(** AdaBoost's bound for any voters, and its fall on the runs of the Python's [AdaBoost]. *)

From Certron Require Import Reweighting ClaimSpec ZeroOneStatements.

(** * The Python computes those definitions *)

Lemma net_votes_agree rounds z : py_net_votes rounds z = net_votes rounds z.
Proof.
  unfold py_net_votes, net_votes. f_equal. apply map_ext. intros [[v k] e]. now rewrite dot_agrees.
Qed.

Lemma reweighted_agrees T b rounds :
  py_reweighted T b rounds = reweighted (equally_weighted T) b rounds.
Proof.
  unfold reweighted, equally_weighted. rewrite map_map. apply map_ext. intros [x l].
  now rewrite net_votes_agree, signed_agrees, Qcmult_1_l.
Qed.

Lemma total_is_size T : total (equally_weighted T) = of_Z (len T).
Proof.
  induction T as [|e T IH]; [easy|]. change (1 + total (equally_weighted T) = size (e :: T)).
  rewrite size_cons, IH. apply Qcplus_comm.
Qed.

Lemma share_wrong_agrees T rounds :
  py_share_wrong T rounds = share_wrong (equally_weighted T) rounds.
Proof.
  unfold py_share_wrong, share_wrong. rewrite total_is_size. f_equal. unfold Zsum.
  induction T as [|[x l] T IH]; [easy|]. cbn [equally_weighted map fold_right].
  rewrite weight_where_cons, of_Z_add, IH, net_votes_agree, signed_agrees. now destruct (_ <=? _)%Z.
Qed.

Lemma bounded_iff share factors :
  py_training_error_bounded share factors = true <-> share <= product factors.
Proof.
  unfold py_training_error_bounded. cbv zeta.
  rewrite (fold_symmetric Qcmult Qcmult_assoc 1 (Qcmult_comm 1)). apply Qcleb_iff.
Qed.

Theorem training_error_bounded_means : ZeroOneStatements.Boosting.training_error_bounded_means.
Proof.
  intros T b rounds. rewrite bounded_iff, share_wrong_agrees.
  now rewrite (map_ext _ (normaliser b)) by now intros [[]].
Qed.

Theorem error_falls_exponentially_means :
  ZeroOneStatements.Boosting.error_falls_exponentially_means.
Proof.
  intros T edge rounds. unfold py_error_falls_exponentially. rewrite two.
  replace ((1 + (1 + 1) * edge - 1) / (1 + 1)) with edge by now field. cbv zeta.
  replace (Zsum _) with (len (filter (has_edge edge) rounds)).
  - rewrite Qcpow_nonneg, share_wrong_agrees by apply len_nonneg. unfold len. rewrite Nat2Z.id.
    apply Qcleb_iff.
  - unfold Zsum. induction rounds as [|[[v k] e] rounds IH]; [easy|]. cbn [filter map fold_right].
    rewrite <- IH. unfold has_edge at 1. cbn [snd].
    destruct (Qcleb e _); rewrite ?len_cons; cbn [Z.b2z]; lia.
Qed.

(** * The bound, for any voters *)

Theorem any_voters_bounded : ZeroOneStatements.Boosting.any_voters_bounded.
Proof.
  intros rows b rounds factors Hrows Hpos Hb Herrors Hfactors.
  apply bounded_iff, (share_is_light b Hb); try easy. revert factors Herrors Hfactors.
  induction rounds as [|[[v k] e] rounds IH] using rev_ind; intros factors.
  - intros _ H. inversion H. rewrite not_yet_reweighted. cbn [product fold_right]. linear.
  - intros (Herrors & Hk & He)%errors_are_app (earlier & last & Hearlier & H &
      ->)%Forall2_app_inv_l.
    inversion H as [|? f ? ? Hf Hnil]. inversion Hnil. subst. specialize (IH _ Herrors Hearlier).
    pose proof (weight_pos b Hb rows rounds Hrows Hpos) as Hbefore.
    pose proof (weight_pos b Hb rows (rounds ++ [(v, k, e)]) Hrows Hpos) as Hafter.
    rewrite (one_round b Hb), product_app in * by easy.
    pose proof (Qcle_trans _ _ _ (normaliser_rises b Hb v k _ _ Hk He) Hf) as G.
    set (N := normaliser _ _) in *. assert (HN : 0 < N) by (clear - Hbefore Hafter; nonlinear).
    rewrite Qcmult_assoc. set (bound := total rows * _) in *. clear - IH G HN Hbefore. nonlinear.
Qed.

Theorem outvoted_rows_are_counted : ZeroOneStatements.Boosting.outvoted_rows_are_counted.
Proof.
  intros rounds unit z l Hunit Hvotes. unfold outvoted. set (ahead := lead _ _). intros H.
  enough (unit * of_Z (net_votes rounds z) <= ahead)
    by (apply of_Z_le; change (of_Z 0) with 0; nonlinear).
  clear H. unfold ahead, lead, tally, net_votes, Qcsum, Zsum. clear ahead. cbn [fst snd].
  induction rounds as [|[[v k] e] rounds IH]; cbn [map fold_right fst snd];
    [change (of_Z 0) with 0; linear|].
  apply all_cons in Hvotes as [Hk%of_Z_le Hrest%IH]. cbn [fst snd] in Hk.
  change (of_Z 0) with 0 in Hk.
  assert (0 <= unit * of_Z k) by (clear - Hk Hunit; nonlinear). rewrite of_Z_add, dot_times.
  destruct (Qcltb_spec 0 (dot v z)), (Qcleb_spec 0 (sign l * dot v z)), l;
    rewrite ?of_Z_opp; cbn [sign] in *; linear.
Qed.

(** * The runs of [AdaBoost] *)

Lemma equal_weights_not_negative T : no_negative_weight (equally_weighted T).
Proof. now intros ? (e & <- & _)%in_map_iff. Qed.

Section Runs.
  Context (T : list example) (w : vec) (b : Qc) (most : Z).
  Context (HT : (0 < len T)%Z) (Hb : 1 <= b) (Hmost : (0 < most)%Z).
  Notation rows := (equally_weighted T).
  Notation weight rounds := (total (reweighted rows b rounds)).

  Definition next_round rounds drawn : round :=
    let now := reweighted rows b rounds in
    let v := py_weighted_RCD now w drawn in
    let e := error now v / total now in
    (v, least_by (fun k => py_normaliser b k e) (range (most + 1)), e).

  Lemma some_weight rounds : 0 < weight rounds.
  Proof.
    apply (weight_pos b Hb); [apply equal_weights_not_negative|]. rewrite total_is_size.
    now apply of_Z_pos.
  Qed.

  Lemma after_next_round rounds drawn : let r := next_round rounds drawn in
    weight (rounds ++ [r]) = weight rounds * normaliser b r.
  Proof. apply (one_round b Hb), some_weight. Qed.

  Lemma best_votes rounds drawn : let '(v, k, e) := next_round rounds drawn in
    (0 <= k)%Z /\ forall j, (0 <= j <= 1)%Z -> normaliser b (v, k, e) <= normaliser b (v, j, e).
  Proof.
    unfold next_round. cbv zeta. set (e := _ / _).
    destruct (least_by_spec (fun k => py_normaliser b k e) (range (most + 1))) as [Hk%in_range Hle].
    - intros E%(f_equal (@length Z)). rewrite range_length in E. cbn [length] in E. lia.
    - split; [easy|]. intros j Hj. apply Hle, in_range. lia.
  Qed.

  Lemma AdaBoost_app ds drawn : let rounds := py_AdaBoost T w ds b most in
    py_AdaBoost T w (ds ++ [drawn]) b most = rounds ++ [next_round rounds drawn].
  Proof.
    unfold py_AdaBoost. cbv zeta.
    match goal with |- context [fold_left ?f _ _] => set (step := f) end.
    assert (Hstep : forall rounds d, let later := rounds ++ [next_round rounds d] in
      step (rounds, weight rounds) d = (later, weight later)).
    { intros rounds d later. unfold later, step.
      now rewrite after_next_round, reweighted_agrees, error_agrees. }
    assert (exists rounds, fold_left step ds ([], of_Z (len T)) = (rounds,
      weight rounds)) as [rounds E].
    { induction ds as [|d ds [rounds IH]] using rev_ind.
      - exists []. now rewrite not_yet_reweighted, total_is_size.
      - eexists. rewrite fold_left_app, IH. apply Hstep. }
    rewrite fold_left_app, E. cbn [fold_left]. now rewrite Hstep.
  Qed.

  Lemma true_errors (related : Qc -> Qc -> Prop) ds : (forall e, related e e) ->
    errors_are related rows b (py_AdaBoost T w ds b most).
  Proof.
    intros Hrefl. induction ds as [|d ds IH] using rev_ind; [apply errors_are_nil|].
    rewrite AdaBoost_app. apply errors_are_app. split; [easy|].
    split; [apply best_votes|apply Hrefl].
  Qed.

  (** A round may give no votes, which changes nothing, or one, which is enough given an edge. *)
  Lemma round_with_edge edge rounds drawn : b = 1 + (1 + 1) * edge -> let r :=
    next_round rounds drawn in
    normaliser b r <= if has_edge edge r then 1 - (1 + 1) * edge * edge else 1.
  Proof.
    intros E. cbv zeta. pose proof (best_votes rounds drawn) as H.
    destruct (next_round rounds drawn) as [[v k] e], H as [_ H]. unfold has_edge. cbn [snd].
    destruct (Qcleb_spec e (1 / (1 + 1) - edge)) as [He|_].
    - apply (Qcle_trans _ _ _ (H 1%Z ltac:(lia))),
        (Qcle_trans _ _ _ (normaliser_rises b Hb v 1 _ _ ltac:(lia) He)).
      cbn [normaliser]. change (Qcpow b 1) with (b * 1). change (Qcpow b (- (1))) with (/ b * 1).
      match goal with |- ?x <= ?y => replace x with y; [apply Qcle_refl|] end.
      replace edge with ((b - 1) / (1 + 1)) by (rewrite E; now field).
      field. repeat split; first [easy|intro; linear].
    - apply (Qcle_trans _ _ _ (H 0%Z ltac:(lia))). change (e * 1 + (1 - e) * 1 <= 1). linear.
  Qed.

  Lemma weight_falls edge ds : b = 1 + (1 + 1) * edge -> let rounds := py_AdaBoost T w ds b most in
    weight rounds <=
      total rows * (1 - (1 + 1) * edge * edge) ^ length (filter (has_edge edge) rounds).
  Proof.
    intros E. cbv zeta. induction ds as [|d ds IH] using rev_ind.
    - change (weight [] <= total rows * 1). rewrite not_yet_reweighted. linear.
    - rewrite AdaBoost_app. set (rounds := py_AdaBoost _ _ _ _ _) in *.
      pose proof (round_with_edge edge rounds d E) as G. cbv zeta in G.
      pose proof (some_weight rounds) as Hbefore.
      pose proof (some_weight (rounds ++ [next_round rounds d])) as Hafter.
      rewrite after_next_round in *.
      rewrite filter_app, app_length, Nat.add_comm. cbn [filter].
      set (N := normaliser _ _) in *. assert (HN : 0 < N) by (clear - Hbefore Hafter; nonlinear).
      set (q := 1 - _) in *. clearbody q N.
      destruct (has_edge edge (next_round rounds d)); cbn [length Nat.add Qcpower];
        clear - IH G HN Hbefore; nonlinear.
  Qed.
End Runs.

Lemma boosts_iff (T : list example) b most :
  ((0 <? len T) && (Qcltb 1 b && (0 <? most)))%Z = true ->
  (0 < len T)%Z /\ 1 <= b /\ (0 < most)%Z.
Proof. intros. facts. repeat split; auto using Qclt_le_weak. Qed.

Theorem AdaBoost_reports_true_errors : ZeroOneStatements.Boosting.AdaBoost_reports_true_errors.
Proof.
  intros T w ds b most (HT & Hb & Hmost)%boosts_iff. split; [|now apply true_errors].
  induction ds as [|d ds IH] using rev_ind; [easy|]. now rewrite AdaBoost_app, !app_length, IH.
Qed.

Theorem training_error_bounded : ZeroOneStatements.Boosting.training_error_bounded.
Proof.
  intros T w ds b most (HT & Hb & Hmost)%boosts_iff rounds. rewrite share_wrong_agrees.
  apply (any_voters_bounded _ b); [apply equal_weights_not_negative| |easy| |].
  - rewrite total_is_size. now apply of_Z_pos.
  - now apply true_errors, Qcle_refl.
  - clearbody rounds.
    induction rounds as [|[[v k] e] rounds IH]; constructor; [apply Qcle_refl|easy].
Qed.

Theorem error_falls_exponentially : ZeroOneStatements.Boosting.error_falls_exponentially.
Proof.
  intros T w ds b most (HT & Hb & Hmost)%boosts_iff.
  assert (E : b = 1 + (1 + 1) * ((b - 1) / (1 + 1))) by now field. rewrite E at 1.
  apply error_falls_exponentially_means, (share_is_light b Hb);
    [apply equal_weights_not_negative| |].
  - rewrite total_is_size. now apply of_Z_pos.
  - now apply weight_falls.
Qed.

(** * Nothing raises, and the invariant holds *)

Example AdaBoost_is_callable : goal_AdaBoost_is_callable.
Proof. now exists six_examples, [0; 0], [[[1; 1]]], (1 + 1), 1%Z. Qed.

Notation voters_like w rounds := (forall r : round, In r rounds -> len (fst (fst r)) = len w).

Lemma next_round_fits T w b most rounds drawn : py_has_width (len w) drawn = true ->
  voters_like w rounds -> voters_like w (rounds ++ [next_round T w b most rounds drawn]).
Proof.
  intros Hd H r [Hr|[<-|[]]]%in_app_iff; [now apply H|]. apply weighted_RCD_yields. clear H.
  returns.
Qed.

Lemma reweighted_fit T (w : vec) b rounds : fit T w ->
  forall row, In row (py_reweighted T b rounds) -> len (fst row) = len w.
Proof. unfold py_reweighted. returns. Qed.

Lemma count_not_negative tests : (0 <=? Zsum (map Z.b2z tests))%Z = true.
Proof.
  apply Z.leb_le. unfold Zsum. induction tests as [|[] tests IH]; cbn [map fold_right Z.b2z]; lia.
Qed.

Theorem AdaBoost_returns : goal_AdaBoost_returns.
Proof.
  intros T w ds b most. unfold admits_AdaBoost, demands. rewrite 4 andb_true_iff.
  intros (_ & Hfits & _ & Hds & (HT & Hb & Hmost)%boosts_iff).
  assert (Hfit : fit T w) by (clear - Hfits; returns). clear Hfits. rewrite forallb_forall in Hds.
  assert (Hbase : b <> 0) by (intro; linear). apply andb_true_intro. split; cbv zeta.
  - assert (Hsafe : forall rounds, voters_like w rounds -> returns_reweighted T b rounds = true)
      by (clear - Hfit Hbase; returns).
    assert (Htotal : forall rounds, Qcsum (map (fun '(_, c) => c) (py_reweighted T b rounds)) =
      total (reweighted (equally_weighted T) b rounds))
        by (intros; now rewrite seconds, reweighted_agrees).
    apply (loop_rule (fun s => voters_like w (fst s) /\
      snd s = total (reweighted (equally_weighted T) b (fst s)))
      (fun b => b = true)); unfold such.
    + split; [easy|]. cbn [fst snd]. now rewrite not_yet_reweighted, total_is_size.
    + intros [rounds t] d next [Hvoters E] Hd%Hds Hnext. cbn [fst snd] in *. subst t.
      rewrite Hsafe, Htotal, Hnext by first [easy|rewrite reweighted_agrees, error_agrees; split;
        [now apply (next_round_fits T w b most)|symmetry; now apply (after_next_round T w b most)]].
      pose proof (some_weight T b HT Hb rounds) as Hpos.
      pose proof (reweighted_fit T w b rounds Hfit) as Hrows.
      assert (Hcosts : py_costs_are_nonnegative (py_reweighted T b rounds) = true)
        by (rewrite reweighted_agrees; now apply costs_agree, still_not_negative,
          equal_weights_not_negative).
      clear - Hpos Hrows Hcosts Hd Hbase Hmost. revert Hpos Hrows Hcosts.
      generalize (total (reweighted (equally_weighted T) b rounds)) (py_reweighted T b rounds).
      returns.
    + intros [rounds t] [Hvoters E]. cbn [fst snd] in *. rewrite Hsafe, Htotal by easy.
      now apply equal_iff.
  - assert (Hvoters : voters_like w (py_AdaBoost T w ds b most)).
    { induction ds as [|d ds IH] using rev_ind; [easy|]. rewrite AdaBoost_app by easy.
      apply next_round_fits; auto with datatypes. }
    revert Hvoters. generalize (py_AdaBoost T w ds b most). clear Hds. intros rounds.
    unfold returns_error_falls_exponentially, demands. cbv zeta. rewrite count_not_negative.
    returns.
Qed.
