(** The listed rows are exactly those that the model gets wrong. *)

From Certron Require Import Combinations.

Theorem linear_errors_sound R w rows :
  py_linear_errors R w rows = true -> lists_exactly (fun z => dot w z <= 0) R rows.
Proof.
  intros [_ ->%equal_eq]%andb_prop. apply listed_by; [easy|].
  intros i z _. rewrite dot_agrees. apply Qcleb_iff.
Qed.

Lemma ballot_agrees score votes : py_ballot score votes = sign (Qcleb 0 score) * votes.
Proof. unfold py_ballot, py_class_of. destruct (Qcleb 0 score); cbn; ring. Qed.

Lemma wrong_class i l : negb (py_correct_class i l) = true <-> sign l * i <= 0.
Proof. rewrite correct_class_agrees. unfold Qcltb. rewrite negb_involutive. apply Qcleb_iff. Qed.

Lemma ensemble_tally_agrees voters x : py_ensemble_tally voters x = tally voters x.
Proof.
  apply (f_equal Qcsum), map_ext. intros [w votes]. now rewrite ballot_agrees, dot_agrees.
Qed.

Theorem ensemble_errors_sound n labelled voters rows :
  py_ensemble_errors n labelled voters rows = true -> lists_exactly (outvoted voters) labelled rows.
Proof.
  unfold py_ensemble_errors. destruct (_ && _); [|easy]. intros ->%equal_eq.
  apply listed_by; [now intros i []|]. intros i [z l] _.
  now rewrite wrong_class, ensemble_tally_agrees, mult_class_agrees.
Qed.

Lemma running_tally_agrees w votes updates steps x :
  (forall k n, In (k, n) steps -> (0 <= k < len updates)%Z) ->
  py_running_tally w votes updates steps x = tally (voters_of updates w votes steps) x.
Proof.
  unfold py_running_tally, tally, Qcsum. cbv zeta. rewrite dot_agrees.
  rewrite <- (Qcplus_0_l (py_ballot _ _)), <- (Qcplus_0_l (fold_right _ _ _)). generalize 0 at 1 2.
  revert w votes. induction steps as [|[k n] steps IH]; intros w votes t H;
    cbn [fold_left voters_of map fold_right fst snd]; [rewrite ballot_agrees; ring|].
  pose proof (H k n (or_introl eq_refl)).
  rewrite item_map, item_nth, dot_agrees, <- !(dot_comm x), <- dot_plus, !(dot_comm x) by easy.
  rewrite IH by eauto using in_cons. rewrite ballot_agrees. unfold default, default_list. ring.
Qed.

Theorem voted_errors_sound labelled w votes updates steps rows :
  py_voted_errors labelled w votes updates steps rows = true ->
  lists_exactly (outvoted (voters_of updates w votes steps)) labelled rows.
Proof.
  unfold py_voted_errors. destruct (_ && _) eqn:H; [|easy]. intros ->%equal_eq.
  apply andb_prop in H as [_ [_ [_ H]%andb_prop]%andb_prop].
  apply listed_by; [now intros i []|]. intros i [z l] _.
  rewrite wrong_class, running_tally_agrees, mult_class_agrees; [easy|].
  facts. intros k n Hin%H. now facts.
Qed.
