(** The filtered perceptron does not raise, and so its compiled loop reads inside its arrays. *)

From Certron Require Export Lengths.
From Certron Require Import Filtered.

Local Open Scope Z_scope.

Lemma power_nonzero k : 0 <= k -> 2 ^ k <> 0.
Proof. intros ?%power_pos. lia. Qed.
#[local] Hint Extern 1 (2 ^ _ <> 0) => apply power_nonzero; lia : returns.

Theorem shifted_error_returns : goal_shifted_error_returns.
Proof. returns. Qed.

Theorem fits_machine_returns : goal_fits_machine_returns.
Proof. returns. Qed.

Theorem filtered_loop_is_callable : goal_filtered_loop_is_callable.
Proof. now exists 1, [[]], [[]], [], [], 0, (0, 0, 0), (0, 0), (0, 0, 0). Qed.

#[global] Instance leading_bits_yields v cut : has_length (py_leading_bits v cut) (len v).
Proof. returns. Qed.

#[global] Instance plus_row_yields B i state :
  Yields (py_plus_row B i state) (len (item B i) = len state) (fun v => len v = len state).
Proof. returns. Qed.

Lemma leading_bits_is_safe v cut : 0 <= cut -> returns_leading_bits v cut = true.
Proof. returns. Qed.

Lemma row_dot_is_safe C i v : 0 <= i < len C -> len (item C i) = len v -> returns_row_dot C i v = true.
Proof. returns. Qed.

Theorem filtered_loop_returns : goal_filtered_loop_returns.
Proof.
  intros n A B C state start [[E allowed] limit] [shift cut] [[low high] clear].
  unfold admits_filtered_loop, returns_filtered_loop, demands. cbn [fst snd].
  rewrite !andb_true_iff, orb_true_iff, !equal_iff, Z.ltb_lt, Z.leb_le, forallb_forall.
  intros ((Hn & Hsigns) & (LA & LB & LC) & Hrows).
  assert (W : forall M i, In M [A; B; C] -> 0 <= i < len M -> len (item M i) = len state).
  { intros M i HM ?%item_in. eapply equal_eq, Hrows. rewrite !in_app_iff.
    destruct HM as [<-|[<-|[<-|[]]]]; auto. }
  clear Hrows. pose proof (W A) as WA. pose proof (W B) as WB. pose proof (W C) as WC. clear W.
  split; [apply leading_bits_is_safe; lia|]. split; [returns|].
  pose (I (s : list Z * list Z * Z * list Z) :=
    let '(last, short, _, _) := s in len last = len state /\ len short = len state).
  apply (loop_rule I (fun b => b = true)); [split; [easy|apply len_map]| |now intros [[[]]]].
  intros [[[? ?] ?] ?] epoch outer HI _ Houter. apply (loop_rule I); [easy| |].
  2:{ intros [[[]]] ?. destruct (equal _ _); [easy|auto]. }
  clear HI Houter. intros [[[s short] bar] M] i next [Ls Lshort] (k & Hi & Hk%in_range)%in_map_iff Hnext.
  unfold such in *. assert (Hrow : 0 <= i < n) by lia. clear Hi Hk.
  assert (La : len (item A i) = len s) by (rewrite WA; cbn; auto; lia).
  assert (Lb : len (item B i) = len s) by (rewrite WB; cbn; auto; lia).
  assert (Lc : 0 < len C -> len (item C i) = len short) by (intros; rewrite WC; cbn; auto; lia).
  clear WA WB WC. returns; apply Hnext; unfold I, py_leading_bits; rewrite ?len_map; returns.
Qed.

#[global] Instance scaled_yields v bits : has_length (py__scaled v bits) (len v).
Proof. returns. Qed.

Lemma sure_visits_is_safe E R w threshold bits start : 0 <= bits -> 0 <= start -> 0 < len R ->
  (forall z, In z R -> len z = len w) -> returns__sure_visits E R w threshold bits start = true.
Proof.
  intros. assert (0 <= bits / 2) by now apply Z.div_pos. returns; now rewrite !len_map in *.
Qed.

Lemma filtered_visits_is_safe E R w threshold bits : 0 <= bits ->
  (forall z, In z R -> len z = len w) -> returns_filtered_visits E R w threshold bits = true.
Proof.
  intros Hbits Hwidth. unfold returns_filtered_visits, demands. cbv zeta.
  apply (loop_rule (fun s : vec * list Z * Z => len (fst (fst s)) = len w /\ 0 <= snd s)
    (fun b => b = true)); [easy| |now intros [[]]].
  intros [[v M] t] k next [L Ht] Hk%in_range Hnext. unfold such in *. cbn [fst snd] in *.
  assert (Hn : 0 < len R) by (apply (has_rows E); lia).
  assert (Hrow : forall t, 0 <= t mod len R < len R /\ len (item R (t mod len R)) = len w).
  { intros u. pose proof (Z.mod_pos_bound u _ Hn). split; [easy|now apply Hwidth, item_in]. }
  destruct (Z.ltb_spec t (E * len R)); [|now apply Hnext]. rewrite <- L in Hwidth.
  pose proof (sure_visits_spec E R v threshold bits t Hbits ltac:(lia) Hwidth) as S.
  rewrite sure_visits_is_safe by easy. cbn [andb].
  destruct (py__sure_visits _ _ _ _ _ _) as [[[found ?] stop] ?], S as [S _]. clear Hwidth.
  apply (loop_rule (fun v : vec => len v = len w) (fun b => b = true)); [easy| |]; unfold such.
  - intros u r go Lu _ Hgo. destruct (Hrow r). clear Hrow Hnext. returns. apply Hgo. returns.
  - intros u Lu. destruct (Hrow stop). clear Hrow. unfold py_exact_visit.
    destruct (Qcleb _ _); returns; apply Hnext; returns.
Qed.

Theorem filtered_MCE_returns : goal_filtered_MCE_returns.
Proof.
  intros E T w bits H. unfold returns_filtered_MCE, demands. cbv zeta.
  rewrite filtered_visits_is_safe; [|revert H; returns..].
  cbn [andb]. apply andb_true_intro. split; [|revert H; returns].
  destruct T as [|e T]; [unfold py_filtered_visits; now rewrite Z.mul_0_r|].
  apply forallb_forall. intros t _. pose proof (Z.mod_pos_bound t (len (e :: T)) eq_refl). clear H.
  returns.
Qed.
