(** Random coordinate descent. Far along a direction d, the error is at most that of d itself, and
    the line search does at least as well as that step. *)

From Certron Require Export ZeroOneSpec Lengths.
From Certron Require Import CauchySchwarz LineSearch Coverage ZeroOneStatements.

Lemma weight_where_cons test z c rows :
  weight_where test ((z, c) :: rows) = (if test z then c else 0) + weight_where test rows.
Proof. reflexivity. Qed.

Lemma error_along_is rows w d t : error_along rows w d t = error rows (plus w (times t d)).
Proof.
  unfold error. induction rows as [|[z c] rows IH]; [easy|]. cbn [error_along].
  now rewrite weight_where_cons, IH, (dot_comm (plus _ _)), dot_plus, dot_times, !(dot_comm z).
Qed.

Lemma error_agrees rows w : py_weighted_error rows w = error rows w.
Proof.
  rewrite (weighted_error_agrees rows w []), error_along_is. now destruct w.
Qed.

Lemma costs_agree rows : py_costs_are_nonnegative rows = true <-> no_negative_weight rows.
Proof.
  unfold py_costs_are_nonnegative. rewrite forallb_forall.
  split; intros H [z cost] Hin%H; now apply Qcleb_iff.
Qed.

Lemma weight_where_le (test wider : vec -> bool) rows : no_negative_weight rows ->
  (forall row, In row rows -> test (fst row) = true -> wider (fst row) = true) ->
  weight_where test rows <= weight_where wider rows.
Proof.
  induction rows as [|[z c] rows IH]; [intros; apply Qcle_refl|].
  intros [Hc Hrows]%all_cons [Hz Hrest]%all_cons. specialize (IH Hrows Hrest). cbn [fst snd] in *.
  rewrite !weight_where_cons. destruct (test z); [rewrite Hz by easy|destruct (wider z)]; linear.
Qed.

Lemma in_cone_iff rows u d : in_cone rows u d = true <->
  forall row, In row rows -> 0 < dot u (fst row) -> 0 < dot d (fst row).
Proof.
  unfold in_cone. rewrite forallb_forall. split; intros H row Hin; specialize (H row Hin);
    destruct (Qcleb_spec (dot u (fst row)) 0); cbn [orb] in *; try easy.
  - intros. linear.
  - intros _. now apply Qcltb_iff.
  - now apply Qcltb_iff, H.
Qed.

Lemma cone_no_worse rows u d :
  no_negative_weight rows -> in_cone rows u d = true -> error rows d <= error rows u.
Proof.
  rewrite in_cone_iff. intros Hrows H. apply weight_where_le; [easy|].
  intros row Hin Hd%Qcleb_iff. destruct (Qcleb_spec (dot u (fst row)) 0) as [|Hu]; [easy|].
  specialize (H row Hin Hu). linear.
Qed.

Lemma far_along_in_cone rows w d :
  exists t0, forall t, t0 <= t -> in_cone rows d (plus w (times t d)) = true.
Proof.
  setoid_rewrite in_cone_iff. induction rows as [|[z c] rows [t0 IH]]; [now exists 0|].
  set (s := (1 - dot w z) / dot d z). exists (Qcmax t0 s). intros t Ht.
  assert (t0 <= t /\ s <= t) as [H0 Hs]
    by (unfold Qcmax in Ht; destruct (Qcleb_spec s t0); split; linear).
  intros row [<-|Hin]; [|now apply IH]. cbn [fst]. intros Hd.
  rewrite dot_comm, dot_plus, dot_times, !(dot_comm z).
  assert (E : s * dot d z = 1 - dot w z) by (unfold s; field; intro; linear).
  clearbody s. clear - E Hs Hd. nonlinear.
Qed.

Notation searched rows w d := (py_add w (py_scale (py_line_search rows w d) d)).

Lemma one_search rows w d : no_negative_weight rows ->
  error rows (searched rows w d) <= error rows w /\ error rows (searched rows w d) <= error rows d.
Proof.
  intros Hrows.
  pose proof (fun t => line_search_optimal rows w d t (proj2 (costs_agree _) Hrows)) as H.
  rewrite add_agrees, scale_agrees, <- error_along_is. split.
  - rewrite <- error_agrees, (weighted_error_agrees rows w d). apply H.
  - destruct (far_along_in_cone rows w d) as [t Ht]. apply (Qcle_trans _ _ _ (H t)).
    rewrite error_along_is. now apply cone_no_worse, Ht, Qcle_refl.
Qed.

Lemma RCD_cons rows w d ds :
  py_weighted_RCD rows w (d :: ds) = py_weighted_RCD rows (searched rows w d) ds.
Proof. reflexivity. Qed.

Lemma RCD_beats_all rows directions : no_negative_weight rows -> forall w v,
  In v (w :: directions) -> error rows (py_weighted_RCD rows w directions) <= error rows v.
Proof.
  intros Hrows. induction directions as [|d ds IH]; intros w v; [intros [<-|[]]; apply Qcle_refl|].
  rewrite RCD_cons. intros [<-|[<-|H]]; [| |now apply IH; right];
    (eapply Qcle_trans; [apply IH, in_eq|now apply one_search]).
Qed.

Theorem RCD_is_equally_weighted : ZeroOneStatements.Descent.RCD_is_equally_weighted.
Proof.
  intros T w ds. unfold py_RCD. f_equal. apply map_ext. intros []. now rewrite signed_agrees.
Qed.

Theorem RCD_error_never_rises_means : ZeroOneStatements.Descent.RCD_error_never_rises_means.
Proof. intros rows w result. rewrite <- !error_agrees. apply Qcleb_iff. Qed.

Theorem RCD_error_never_rises : ZeroOneStatements.Descent.RCD_error_never_rises.
Proof.
  intros rows w ds H%costs_agree. now apply RCD_error_never_rises_means, RCD_beats_all, in_eq.
Qed.

Lemma in_own_cone rows u : in_cone rows u u = true.
Proof. now apply in_cone_iff. Qed.

Theorem cone_reaches_optimum_means : ZeroOneStatements.Descent.cone_reaches_optimum_means.
Proof.
  intros rows ds result Hrows. unfold py_cone_reaches_optimum. rewrite forallb_forall. split.
  - intros H u d Hd%H%Qcleb_iff Hcone. rewrite !error_agrees in Hd.
    now apply (Qcle_trans _ _ _ Hd), cone_no_worse.
  - intros H d Hd. rewrite !error_agrees. now apply Qcleb_iff, (H d d), in_own_cone.
Qed.

Theorem cone_reaches_optimum : ZeroOneStatements.Descent.cone_reaches_optimum.
Proof.
  intros rows w ds H%costs_agree. apply forallb_forall. intros d Hd. rewrite !error_agrees.
  now apply Qcleb_iff, RCD_beats_all, in_cons.
Qed.

(** By Cauchy-Schwarz, a short e changes the score of z by less than that score. *)
Lemma stays_right d z :
  0 < dot d z -> exists r, 0 < r /\ forall e, normsq e < r -> 0 < dot d z + dot e z.
Proof.
  intros Hd. assert (Hz : 0 < normsq z) by (apply (normsq_pos z d); now rewrite dot_comm).
  exists (dot d z * dot d z / normsq z).
  assert (E : dot d z * dot d z / normsq z * normsq z = dot d z * dot d z)
    by (field; intro; linear).
  revert E. generalize (dot d z * dot d z / normsq z). intros r E. split; [nonlinear|].
  intros e He. pose proof (dot_squared_le e z).
  assert (G : dot e z * dot e z < dot d z * dot d z) by nonlinear. clear - G Hd. nonlinear.
Qed.

Theorem cone_is_open : ZeroOneStatements.Descent.cone_is_open.
Proof.
  intros rows u. split; [apply in_own_cone|]. intros d. setoid_rewrite in_cone_iff.
  induction rows as [|[z c] rows IH]; [now exists 1|]. intros [Hz (r & Hr & Hrest)%IH]%all_cons.
  cbn [fst] in Hz. destruct (Qcltb_spec 0 (dot u z)) as [(s & Hs & Hnear)%Hz%stays_right|Hu].
  - exists (Qcmin r s). unfold Qcmin. split; [now destruct (Qcleb r s)|]. intros e He.
    assert (normsq e < r /\ normsq e < s) as [] by (destruct (Qcleb_spec r s); split; linear).
    intros row [<-|Hin] ?; [|now apply Hrest]. cbn [fst].
    rewrite dot_comm, dot_plus, !(dot_comm z). now apply Hnear.
  - exists r. split; [easy|]. intros e He row [<-|Hin] H; [cbn [fst] in H; linear|now apply Hrest].
Qed.

(** To miss, every draw must fall outside the cone. *)
Theorem misses_are_rare : ZeroOneStatements.Descent.misses_are_rare.
Proof.
  intros rows w u D n Hrows HD p. replace ((1 - p) ^ n) with (binomial_tail n p 0).
  - unfold p. fold (true_error D (in_cone rows u)). rewrite <- errors_are_binomial by easy.
    apply chance_le; [easy|]. intros ds _ Hmiss%Qcltb_iff. unfold errors_in.
    destruct (filter _ ds) as [|d hits] eqn:E; [easy|].
    assert (In d ds /\ in_cone rows u d = true) as [Hd Hcone%cone_no_worse]
      by (apply filter_In; rewrite E; apply in_eq); [|easy].
    pose proof (RCD_beats_all rows ds Hrows w d (or_intror Hd)). linear.
  - clearbody p. induction n as [|n IH]; [easy|]. cbn [binomial_tail Qcpower].
    rewrite IH, tail_negative by easy. ring.
Qed.

(** * A table on which the axes lead nowhere

    Between x = 5 and x = 6 a rising line makes 2 errors. Every other line that shares its bias or
    its slope makes more. So however ties are broken, no step along an axis leaves that gap. *)

Notation six_errors := (error (equally_weighted six_examples)).

Lemma six_errors_at b s : six_errors [b; s] =
  let wrong score := if Qcleb score 0 then 1 else 0 in
  wrong (b + s) + (wrong (b + s + s) + (wrong (- (b + s + s + s)) + (wrong (- (b + s + s + s + s)) +
  (wrong (- (b + s + s + s + s + s)) + (wrong (b + s + s + s + s + s + s) + 0))))).
Proof.
  assert (of_Z 1 = 1 /\ of_Z 2 = 1 + 1 /\ of_Z 3 = 1 + 1 + 1 /\ of_Z 4 = 1 + 1 + 1 + 1 /\
    of_Z 5 = 1 + 1 + 1 + 1 + 1 /\ of_Z 6 = 1 + 1 + 1 + 1 + 1 + 1) as (E1 & E2 & E3 & E4 & E5 & E6)
    by (repeat split; now apply Qc_is_canon).
  unfold error, equally_weighted, six_examples, signed, times. cbn -[of_Z Qcleb].
  rewrite E1, E2, E3, E4, E5, E6.
  repeat (apply (f_equal2 Qcplus); [apply (f_equal (fun x => if Qcleb x 0 then 1 else 0)); ring|]).
  reflexivity.
Qed.

Definition in_the_gap b s := b + s + s + s + s + s < 0 /\ 0 < b + s + s + s + s + s + s.

Ltac by_sides :=
  repeat match goal with
  | |- context [Qcleb ?a 0] => destruct (Qcleb_spec a 0); try (exfalso; linear)
  end.

Lemma errors_in_the_gap b s : in_the_gap b s -> six_errors [b; s] = 1 + 1.
Proof. intros []. rewrite six_errors_at. cbv beta zeta. by_sides. ring. Qed.

Lemma stays_in_the_gap b s : b < 0 \/ 0 < s -> six_errors [b; s] <= 1 + 1 -> in_the_gap b s.
Proof. rewrite six_errors_at. cbv beta zeta. intros []; by_sides; split; linear. Qed.

Theorem coordinates_get_stuck : ZeroOneStatements.Descent.coordinates_get_stuck.
Proof.
  split; [now apply Qc_is_canon|]. intros ds Hds. rewrite RCD_is_equally_weighted.
  assert (Hrows : no_negative_weight (equally_weighted six_examples)) by now apply costs_agree.
  assert (H : in_the_gap (of_Z (-11)) (of_Z 2)) by now split. revert H.
  generalize (of_Z (-11)) (of_Z 2). induction Hds as [|d ds Hd _ IH]; intros b s H.
  - now apply errors_in_the_gap.
  - rewrite RCD_cons. destruct (one_search _ [b; s] d Hrows) as [Hstep _]. revert Hstep.
    rewrite (errors_in_the_gap b s H), add_agrees, scale_agrees.
    generalize (py_line_search (equally_weighted six_examples) [b; s] d). intros t. destruct H.
    destruct Hd as [c [->| ->]]; cbn [times map plus]; intros Hstep; apply IH, stays_in_the_gap;
      [right; linear|exact Hstep|left; linear|exact Hstep].
Qed.

(** * Nothing raises, and the invariant holds *)

#[global] Instance weighted_RCD_yields rows w ds : Yields (py_weighted_RCD rows w ds)
  (forall d, In d ds -> len d = len w) (fun v => len v = len w).
Proof. returns. Qed.

Theorem weighted_RCD_returns : goal_weighted_RCD_returns.
Proof.
  intros rows w ds (Hwidth & (Hds & Hrows)%andb_prop)%andb_prop.
  apply andb_true_intro. split; [|returns]. apply andb_true_intro. split; [returns|]. cbv zeta.
  apply (loop_rule (fun v => len v = len w /\ py_weighted_error rows v <= py_weighted_error rows w)
    (fun b => b = true)).
  - split; [easy|apply Qcle_refl].
  - intros v d next [Hv Hle] Hd Hnext.
    destruct (one_search rows v d (proj1 (costs_agree _) Hrows)) as [Hstep _].
    rewrite <- !error_agrees in Hstep. returns.
  - returns.
Qed.

Theorem RCD_returns : goal_RCD_returns.
Proof. returns. Qed.
