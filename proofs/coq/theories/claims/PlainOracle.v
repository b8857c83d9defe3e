(** The oracle that the plain_ functions make is faithful, whatever its hints. *)

From Certron Require Export Wholes.

Lemma sign_of_spec a :
  (sign_of a = 1%Z /\ 0 < a) \/ (sign_of a = 0%Z /\ a = 0) \/ (sign_of a = (-1)%Z /\ a < 0).
Proof.
  unfold sign_of. destruct (Qcltb_spec 0 a), (Qcltb_spec a 0); auto.
  right. left. split; [easy|linear].
Qed.

(** A voter's score on x is the label times its score on z. *)
Lemma votes_right_agrees w z l :
  sign (py_votes_right (sign_of (dot w z)) l) = sign l * sign (Qcleb 0 (dot w (times (sign l) z))).
Proof.
  rewrite dot_times. destruct (Qcleb_spec 0 (sign l * dot w z)) as [H|H];
    destruct (sign_of_spec (dot w z)) as [[-> G]|[[-> G]|[-> G]]], l; cbn [sign] in H;
    (now apply Qc_is_canon) || (exfalso; linear).
Qed.

Lemma lead_cons w votes voters z l : lead ((w, votes) :: voters) (z, l) =
  (if py_votes_right (sign_of (dot w z)) l then votes else - votes) + lead voters (z, l).
Proof.
  transitivity (sign (py_votes_right (sign_of (dot w z)) l) * votes + lead voters (z, l)).
  - rewrite votes_right_agrees. unfold lead, tally, Qcsum. cbn [map fold_right fst snd]. ring.
  - destruct (py_votes_right _ _); cbn [sign]; ring.
Qed.

Lemma lead_nil row : lead [] row = 0.
Proof. apply Qcmult_0_r. Qed.

Lemma running_tally_agrees w updates sequence votes z l : len votes = (len sequence + 1)%Z ->
  (forall k, In k sequence -> (0 <= k < len updates)%Z) ->
  of_Z (py_running_tally (w, updates, sequence, votes) z l) =
  lead (voters_of w updates sequence votes) (z, l).
Proof.
  destruct votes as [|first votes]; [unfold len; cbn [length]; lia|]. rewrite len_cons.
  intros L%Z.add_cancel_r Hk. unfold py_running_tally. cbv zeta.
  rewrite drop_one, item_zero, dot_agrees, zip_combine by easy. cbn [tl].
  change py_sign with sign_of. rewrite <- (Qcplus_0_l (lead _ _)). change 0 with (of_Z 0).
  rewrite <- (Z.add_0_l (if py_votes_right (sign_of (dot w z)) l then _ else _)).
  generalize 0%Z. revert w first votes L.
  induction sequence as [|k sequence IH]; intros w first [|next votes] L t; try easy;
    cbn [combine fold_left voters_of hd tl]; rewrite lead_cons.
  - rewrite lead_nil, of_Z_add. destruct (py_votes_right _ _); rewrite ?of_Z_opp; ring.
  - rewrite !len_cons in L. rewrite item_map, dot_agrees by auto using in_eq.
    rewrite <- !(dot_comm z), <- dot_plus, !(dot_comm z), IH by (auto using in_cons || lia).
    rewrite of_Z_add. destruct (py_votes_right _ _); rewrite ?of_Z_opp; ring.
Qed.

Lemma group_size_at before z after : group_size (before ++ z :: after) (len before) =
  if member z before then 0%Z else count z (before ++ z :: after).
Proof.
  unfold group_size, item, take. replace (position _ _) with (length before + 0)%nat.
  - now rewrite firstn_app_2, app_nil_r, app_nth2_plus.
  - unfold position, len. rewrite app_length.
    destruct (Z.ltb_spec (Z.of_nat (length before)) 0); lia.
Qed.

Lemma plain_sizes_agrees R : py_plain_sizes R = map (group_size R) (range (len R)).
Proof.
  unfold py_plain_sizes. cbv zeta.
  match goal with |- context [fold_left ?step R (?counts, _)] =>
    enough (H : forall before after, R = before ++ after -> exists left,
      fold_left step before (counts, []) = (left, map (group_size R) (range (len before))) /\
      forall z, left z = if member z before then 0%Z else count z R) end.
  { destruct (H R []) as (? & -> & _); now rewrite ?app_nil_r. }
  induction before as [|z before IH] using rev_ind; intros after E.
  - eexists. split; [reflexivity|]. intros z. rewrite add_counts. apply Z.mul_1_l.
  - rewrite <- app_assoc in E. destruct (IH _ E) as (left & Hfold & Hleft).
    rewrite fold_left_app, Hfold. eexists. split; [cbn [fold_left]; f_equal|].
    + unfold range, len. rewrite !Nat2Z.id, app_length, seq_app, !map_app. cbn. do 2 f_equal.
      rewrite Hleft, E. symmetry. apply group_size_at.
    + intros y. unfold add_count, member. rewrite existsb_app. cbn [existsb].
      destruct (equal_spec y z) as [->|]; [rewrite orb_true_r; lia|]. rewrite orb_false_r.
      apply Hleft.
Qed.

Lemma int_dot_agrees u : forall v,
  Zsum (map (fun '(a, b) => (a * b)%Z) (combine u v)) = int_dot u v.
Proof. induction u as [|a u IH]; intros [|b v]; try easy. cbn [int_dot]. now rewrite <- IH. Qed.

Theorem plain_oracle_faithful R n hint :
  (0 <= n)%Z -> all_of_width n R -> faithful (plain_oracle R n hint) R n.
Proof.
  intros Hn Hwidth. split; try easy; cbn [plain_oracle py_Oracle_whole py_Oracle_signs
    py_Oracle_sizes py_Oracle_tallies py_Oracle_products py_Oracle_combine].
  - intros rows _. induction rows; constructor; auto using whole_spec.
  - intros w level _. apply map_ext. intros z. now rewrite dot_agrees.
  - apply plain_sizes_agrees.
  - intros ties w updates sequence votes L _ Hvotes Hk. unfold py_plain_tallies.
    rewrite zip_combine, map_map by easy. apply map_ext. intros []. now apply running_tally_agrees.
  - intros k us vs Hus Hvs. apply map_ext_in. intros u Hu%Hus. apply map_ext_in. intros v Hv%Hvs.
    rewrite zip_combine by congruence. apply int_dot_agrees.
  - intros m Hm. unfold py_plain_combination. rewrite firsts, seconds.
    apply weighted_sum_agrees; [easy..|]. induction (map fst m); constructor; auto using whole_spec.
Qed.

(** The same with hypotheses that Coq can evaluate, for `python -m proofs.coq check`. *)
Corollary checked_oracle_faithful R n :
  (0 <=? n)%Z && forallb (fun z => equal (len z) n) R = true ->
  faithful (plain_oracle R n no_hint) R n.
Proof.
  intros [Hn H]%andb_prop. facts. apply plain_oracle_faithful; [easy|]. now intros z ?%H%equal_eq.
Qed.
