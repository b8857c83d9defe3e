(** The Python's learners and constants compute those of FamilySpec.v, which meet the bounds. *)

From Certron Require Export Agreement Learners.

(** The loop that all the learners share, for any body that tests and updates as they do. *)
Lemma loop_learns wrong updated (visit : vec * list vec * bool -> vec -> _) R E w :
  (forall w M erred z, visit (w, M, erred) z =
     if wrong w z : bool then (updated w z, M ++ [z], true) else (w, M, erred)) ->
  loop (fun '((w, M) : vec * list vec) (_ : Z) next =>
          let '(w, M, erred) := fold_left visit R (w, M, false) in
          if negb erred then (M, w, true) else next (w, M))
    (fun '(w, M) => (M, w, false)) (range E) (w, []) = learn wrong updated (Z.to_nat E) R w.
Proof.
  intros Hvisit. assert (H : forall w M erred, fold_left visit R (w, M, erred) =
    let (N, w') := sweep wrong updated R w in (w', M ++ N, if N then erred else true)).
  { induction R as [|z R IH]; intros v M erred; cbn [fold_left sweep]; [now rewrite app_nil_r|].
    rewrite Hvisit. destruct (wrong v z); rewrite IH; [|easy].
    destruct (sweep _ _ R _) as [[] ?]; now rewrite <- app_assoc. }
  transitivity (let '(N, last, c) := learn wrong updated (Z.to_nat E) R w in ([] ++ N, last, c));
    [|now destruct (learn _ _ _ R w) as [[]]].
  rewrite <- range_length. generalize (@nil vec). revert w.
  induction (range E) as [|i fuel IH]; intros w M; cbn [loop length learn]; [now rewrite app_nil_r|].
  rewrite H. destruct (sweep _ _ R w) as [[|z N] w']; [easy|]. etransitivity; [apply IH|].
  destruct (learn _ _ _ R w') as [[]]. now rewrite app_assoc.
Qed.

Lemma rows_of_agrees T : py_rows_of T = map signed T.
Proof. apply map_ext. intros []. apply signed_agrees. Qed.

Theorem margin_run_agrees E R w threshold :
  py_margin_run E R w threshold = margin_run threshold (Z.to_nat E) R w.
Proof. apply loop_learns. intros. now rewrite dot_agrees, add_agrees. Qed.

Theorem MIRA_run_agrees E T w : py_MIRA_run E T w = MIRA_run (Z.to_nat E) (map signed T) w.
Proof.
  rewrite <- rows_of_agrees. apply loop_learns. intros. unfold py_MIRA_step.
  now rewrite normsq_agrees, dot_agrees, add_agrees.
Qed.

Theorem rounded_run_agrees E T w grid :
  py_rounded_run E T w grid = rounded_run grid (Z.to_nat E) (map signed T) w.
Proof. rewrite <- rows_of_agrees. apply loop_learns. intros. now rewrite dot_agrees, add_agrees. Qed.

Theorem margin_perceptron_agrees E T w threshold : py_margin_perceptron E T w threshold =
  outcome (margin_run threshold (Z.to_nat E) (map signed T) w).
Proof. now rewrite <- rows_of_agrees, <- margin_run_agrees. Qed.

Theorem MIRA_agrees E T w : py_MIRA E T w = outcome (MIRA_run (Z.to_nat E) (map signed T) w).
Proof. now rewrite <- MIRA_run_agrees. Qed.

Theorem rounded_perceptron_agrees E T w grid :
  py_rounded_perceptron E T w grid = outcome (rounded_run grid (Z.to_nat E) (map signed T) w).
Proof. now rewrite <- rounded_run_agrees. Qed.

Lemma if_returned {A} (test : A -> bool) (P : A -> Prop) result : (forall a, test a = true <-> P a) ->
  match result with None => true | Some a => test a end = true <-> forall a, result = Some a -> P a.
Proof.
  intros H. destruct result as [a|]; [|easy]. rewrite H. split; [now intros ? ? [= <-]|auto].
Qed.

Lemma squared_distance_agrees u v : py_squared_distance u v = distsq u v.
Proof. unfold py_squared_distance. now rewrite normsq_agrees, add_agrees, minus_one. Qed.

Lemma least_score_agrees R w : py_least_score R w = least_score R w.
Proof.
  unfold py_least_score. rewrite (map_ext _ (dot w)) by apply dot_agrees. now destruct R.
Qed.

Lemma squared_margin_agrees R w : py_squared_margin R w = squared_margin R w.
Proof. unfold py_squared_margin. now rewrite least_score_agrees, normsq_agrees. Qed.

Lemma squared_radius_agrees R : py_squared_radius R = squared_radius R.
Proof. unfold py_squared_radius. now rewrite (map_ext _ normsq) by apply normsq_agrees. Qed.

Lemma growth_constant_agrees R w threshold :
  py_growth_constant R w threshold = growth_constant R w threshold.
Proof. unfold py_growth_constant. now rewrite squared_radius_agrees, least_score_agrees. Qed.

Lemma hinge_loss_agrees M u level : py_hinge_loss M u level = hinge_loss M u level.
Proof. apply (f_equal Qcsum), map_ext. intros. now rewrite dot_agrees. Qed.

Lemma least_score_le R w z : In z R -> least_score R w <= dot w z.
Proof. intros H. apply least_spec; [now destruct R|now apply in_map]. Qed.

Lemma squared_radius_spec R : has_radius R (squared_radius R).
Proof. split; intros; apply greatest_spec; cbn; auto using in_map. Qed.

Lemma growth_constant_spec R w threshold : has_growth R w threshold (growth_constant R w threshold).
Proof.
  split; [apply greatest_spec; now left|]. intros z Hz.
  eapply Qcle_trans; [|apply greatest_spec; right; now left].
  pose proof (least_score_le R w z Hz). apply squared_radius_spec in Hz. numerals. linear.
Qed.

Lemma squared_margin_spec R w : squared_margin R w = 0 \/ has_margin R (squared_margin R w).
Proof.
  unfold squared_margin. pose proof (least_score_le R w) as Hle.
  destruct (Qcltb_spec 0 (least_score R w)) as [Ha|]; [right|now left].
  assert (HN : 0 < normsq w).
  { destruct R as [|z R]; [easy|]. apply (normsq_pos w z). specialize (Hle z (in_eq _ _)). linear. }
  set (a := least_score R w) in *. pose proof (quotient (a * a) _ HN) as E.
  split; [|exists w, a; rewrite E; auto using Qcle_refl].
  clear Hle. revert E. generalize (a * a / normsq w). intros. nonlinear.
Qed.
