(** Until it stops, `filtered_loop` makes the exact run's mistakes. *)

From Certron Require Export IntegerRows.
Local Open Scope Z_scope.

Lemma span_nil a b : b <= a -> span a b = [].
Proof. intros. unfold span, range. now replace (Z.to_nat _) with O by lia. Qed.

Lemma span_cons a b : a < b -> span a b = a :: span (a + 1) b.
Proof.
  intros. unfold span, range. replace (Z.to_nat (b - a)) with (S (Z.to_nat (b - (a + 1)))) by lia.
  cbn [seq map]. rewrite <- seq_shift, !map_map. f_equal; [|apply map_ext]; lia.
Qed.

Lemma span_induction (P : Z -> Prop) a b : a <= b ->
  P b -> (forall i, a <= i < b -> P (i + 1) -> P i) -> P a.
Proof.
  intros H Hb Hstep. enough (G : forall k, 0 <= k -> a <= b - k -> P (b - k)).
  { replace a with (b - (b - a)) by lia. apply G; lia. }
  intros k Hk. pattern k. apply natlike_ind; [now rewrite Z.sub_0_r| |easy].
  intros j ? IH ?. apply Hstep; [lia|]. replace (b - Z.succ j + 1) with (b - j) by lia. apply IH. lia.
Qed.

Lemma span_app a b c : a <= b <= c -> span a c = span a b ++ span b c.
Proof.
  intros H. pattern a. apply (span_induction _ a b); [easy|now rewrite (span_nil b b)|].
  intros i Hi IH. now rewrite (span_cons i c), (span_cons i b), IH by lia.
Qed.

(** The rule for a loop over a range, whose invariant may use the index. *)
Lemma span_rule {S R} (I : Z -> S -> Prop) (P : R -> Prop) body after a b s : a <= b -> I a s ->
  (forall i s next, a <= i < b -> I i s -> (forall s, I (i + 1) s -> P (next s)) -> P (body s i next)) ->
  (forall s, I b s -> P (after s)) -> P (loop body after (map (Z.add a) (range (b - a))) s).
Proof.
  intros H Hs Hbody Hafter. fold (span a b). revert s Hs. pattern a. apply (span_induction _ a b H).
  - now rewrite span_nil.
  - intros i Hi IH s Hs. rewrite span_cons by easy. now apply Hbody.
Qed.

Lemma exact_run_none R threshold w t : exact_run R threshold w t t = ([], w).
Proof. unfold exact_run. now rewrite span_nil. Qed.

Lemma exact_run_next R threshold w start t : start <= t ->
  exact_run R threshold w start (t + 1) = exact_step R threshold (exact_run R threshold w start t) t.
Proof.
  intros. unfold exact_run.
  now rewrite (span_app start t), fold_left_app, (span_cons t), (span_nil (t + 1)) by lia.
Qed.

(** What each of the three comparisons says of the true score x. *)
Section Cutoffs.
  Context (level : Qc) (error shift cut dropped negative low high clear : Z).
  Context (signs : 0 <= shift /\ 0 <= cut /\ 0 <= dropped).
  Context (cuts : py_cutoffs level error (shift, cut) dropped negative = (low, high, clear)).
  Context (A : list (list Z)) (i : Z) (state : list Z) (x : Qc).
  Context (near : within error (int_dot (item A i) state) x).

  Lemma above_is_right : floor_div (level + of_Z error) 1 < int_dot (item A i) state -> (level < x)%Qc.
  Proof.
    intros H%Zlt_le_succ%of_Z_le. unfold Z.succ in H. rewrite of_Z_add in H.
    change (of_Z 1) with 1%Qc in H. destruct near, (floor_bounds (level + of_Z error)). linear.
  Qed.

  Lemma high_is_right : high < py_row_score A i state shift -> (level < x)%Qc.
  Proof.
    injection cuts as _ <- _. unfold py_row_score. rewrite row_dot_agrees. intros H.
    apply above_is_right, Z.nle_gt. intros G%Z.opp_le_mono.
    apply (Z.div_le_mono _ _ (2 ^ shift)) in G; [lia|now apply power_pos].
  Qed.

  Lemma low_is_wrong : py_row_score A i state shift <= low -> (x <= level)%Qc.
  Proof.
    injection cuts as <- _ _. unfold py_row_score. rewrite row_dot_agrees. intros H.
    assert (G : int_dot (item A i) state <= floor_div (level - of_Z error) 1).
    { pose proof (power_pos shift (proj1 signs)) as P.
      pose proof (div_bounds (- int_dot (item A i) state) _ P).
      pose proof (div_bounds (floor_div (level - of_Z error) 1) _ P).
      apply (Z.mul_le_mono_nonneg_l _ _ (2 ^ shift)) in H; lia. }
    apply of_Z_le in G. destruct near, (floor_bounds (level - of_Z error)). linear.
  Qed.

  Lemma clear_is_right C : screens A C dropped negative -> 0 < len C ->
    let short := py_leading_bits state cut in
    clear + py_negative_part short < py_row_dot C i short -> (level < x)%Qc.
  Proof.
    intros [->|S] L; [easy|]. destruct (S i) as [E N]. injection cuts as _ _ <-. cbv zeta.
    rewrite row_dot_agrees, negative_part_agrees, Z.add_comm with (m := dropped), Z.pow_add_r by easy.
    assert (P : 0 < 2 ^ dropped) by now apply power_pos.
    assert (Q : 0 < 2 ^ cut) by now apply power_pos.
    pose proof (leading_dot _ _ P Q (item A i) state) as D. cbv zeta in D. rewrite <- E in D.
    fold (py_leading_bits state cut) in D. intros H. apply above_is_right.
    assert (U : 0 < 2 ^ dropped * 2 ^ cut) by now apply Z.mul_pos_pos.
    destruct (div_bounds (floor_div (level + of_Z error) 1) _ U) as [_ F].
    eapply Z.lt_le_trans, D. eapply Z.lt_le_trans; [exact F|].
    rewrite <- Z.mul_succ_r. apply Z.mul_le_mono_nonneg_l; lia.
  Qed.
End Cutoffs.

Lemma tracks_plus c R A B w state error growth i : 0 <= i < len R ->
  steps_track c R A B growth -> tracks c R A w state error ->
  tracks c R A (plus w (item R i)) (py_plus_row B i state) (error + growth).
Proof.
  intros Hi S T j Hj. rewrite plus_row_dot, dot_comm, dot_plus, !(dot_comm (item R j)).
  rewrite Qcmult_plus_distr_r. apply within_add; [now apply T|now apply S].
Qed.

(** The state that it ends with stands for the weights reached, so a run can go on from it. *)
Theorem filtered_loop_refines c R threshold level w A B C state error growth dropped negative
    start E allowed limit shift cut :
  (forall j, 0 < c j /\ c j * threshold = level)%Qc ->
  0 < len R -> 0 <= start <= E * len R -> 0 < allowed -> 0 <= growth ->
  0 <= shift /\ 0 <= cut /\ 0 <= dropped ->
  tracks c R A w state error -> steps_track c R A B growth -> screens A C dropped negative ->
  let cuts := py_cutoffs level (error + allowed * growth) (shift, cut) dropped negative in
  let '(mistakes, last, stop, _) :=
    py_filtered_loop (len R) A B C state start (E, allowed, limit) (shift, cut) cuts in
  start <= stop <= E * len R /\ exists reached,
  exact_run R threshold w start stop = (mistakes, reached) /\
  tracks c R A reached last (error + len mistakes * growth).
Proof.
  intros Hc Hn Hstart Hallowed Hgrowth Hsigns Hstate Hsteps Hscreen cuts.
  destruct cuts as [[low high] clear] eqn:Hcuts. subst cuts. set (n := len R) in *.
  pose (Done t M state := exists v, exact_run R threshold w start t = (M, v) /\
    tracks c R A v state (error + len M * growth)).
  pose (Going t (s : list Z * list Z * Z * list Z) := let '(state, short, bar, M) := s in
    Done t M state /\ len M < allowed /\
    (0 < len C -> short = py_leading_bits state cut /\ bar = clear + py_negative_part short)).
  pose (Post (r : list Z * list Z * Z * bool) :=
    let '(M, last, stop, _) := r in start <= stop <= E * n /\ Done stop M last).
  change (Post (py_filtered_loop n A B C state start (E, allowed, limit) (shift, cut) (low, high, clear))).
  pose proof (div_bounds start n Hn) as Hfirst. unfold py_filtered_loop. cbv zeta.
  apply (span_rule (fun epoch => Going (Z.max start (epoch * n)))).
  - now apply Z.div_le_upper_bound; lia.
  - rewrite Z.max_l by lia. repeat split; [|easy]. exists w. rewrite exact_run_none.
    now rewrite Z.add_0_r.
  - intros epoch [[[s0 short0] bar0] M0] next Hepoch Hgoing Hnext.
    assert (Hend : start < epoch * n + n <= E * n) by (clear - Hepoch Hfirst Hn; nia).
    apply (span_rule (fun i => Going (epoch * n + i))); [lia| | |].
    + now replace (epoch * n + _) with (Z.max start (epoch * n)) by lia.
    + clear s0 short0 bar0 M0 next Hgoing Hnext.
      intros i [[[s short] bar] M] next Hi ((v & Hrun & Htracks) & HM & Hshort) Hnext.
      rewrite Z.add_assoc in Hnext. assert (Hrow : 0 <= i < n) by lia.
      destruct (Hc i) as [Hunit Hlevel].
      pose proof (exact_run_next R threshold w start (epoch * n + i) ltac:(lia)) as Hstep.
      rewrite Hrun in Hstep. unfold exact_step in Hstep. cbn [fst snd] in Hstep. fold n in Hstep.
      replace ((epoch * n + i) mod n) with i in Hstep
        by now rewrite Z.add_comm, Z_mod_plus_full, Z.mod_small.
      assert (Hnear : within (error + allowed * growth) (int_dot (item A i) s) (c i * dot v (item R i))).
      { eapply within_weaken; [now apply Htracks|]. clear - HM Hgrowth. nia. }
      assert (Hright : (level < c i * dot v (item R i))%Qc -> Post (next (s, short, bar, M))).
      { intros G. apply Hnext. split; [|easy]. exists v. rewrite Hstep.
        destruct (Qcleb_spec (dot v (item R i)) threshold) as [K|]; [|easy]. clear - G K Hunit Hlevel. nonlinear. }
      destruct (_ && _) eqn:Hclear.
      { facts. destruct Hshort as [-> ->]; [easy|]. eapply Hright, clear_is_right; eassumption. }
      destruct (Z.ltb_spec high (py_row_score A i s shift)).
      { eapply Hright, high_is_right; eassumption. }
      destruct (Z.ltb_spec low (py_row_score A i s shift)) as [|G].
      { split; [lia|now exists v]. }
      eapply low_is_wrong in G; try eassumption.
      assert (Hdone : Done (epoch * n + i + 1) (M ++ [epoch * n + i]) (py_plus_row B i s)).
      { exists (plus v (item R i)). rewrite Hstep, len_app, Z.mul_add_distr_r, Z.add_assoc.
        change (len [_]) with 1. rewrite Z.mul_1_l. split; [|now apply tracks_plus].
        destruct (Qcleb_spec (dot v (item R i)) threshold) as [|K]; [easy|]. clear - G K Hunit Hlevel. nonlinear. }
      destruct (Z.leb_spec allowed (len (M ++ [epoch * n + i]))); cbn [orb]; [split; [lia|easy]|].
      destruct (Z.ltb_spec 0 (len C)); cbn [andb]; [destruct (_ <? py_largest_entry _); [split; [lia|easy]|]|];
        apply Hnext; repeat split; (easy || lia).
    + intros [[[s short] bar] M] H. destruct (equal _ _); [split; [lia|apply H]|].
      apply Hnext. now replace (Z.max _ _) with (epoch * n + n) by lia.
  - intros [[[s short] bar] M]. rewrite Z.max_r by lia. intros H. split; [lia|apply H].
Qed.
