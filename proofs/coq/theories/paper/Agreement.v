(** The Python's loops compute the recursive functions of Spec.v. *)

From Certron Require Export Arithmetic Refinement.

(** Name the body of the first fold in the goal, so that the proof need not repeat it. *)
Ltac name_fold f := match goal with |- context [fold_left ?body _ _] => set (f := body) end.

Lemma inner_perceptron_agrees T w : py_inner_perceptron T w = inner_perceptron T w.
Proof.
  unfold py_inner_perceptron. cbv zeta. name_fold f.
  assert (H : forall w erred, fold_left f T (w, erred) =
    match inner_perceptron T w with None => (w, erred) | Some w' => (w', true) end).
  { induction T as [|[x l] T IH]; intros v erred; [easy|]. cbn [fold_left inner_perceptron].
    unfold f at 2. rewrite correct_agrees, update_agrees.
    destruct (correct v (x, l)); cbn [negb]; rewrite IH; [easy|].
    now destruct (inner_perceptron T _). }
  rewrite H. now destruct (inner_perceptron T w).
Qed.

Lemma inner_perceptron_MCE_agrees T w : py_inner_perceptron_MCE T w = inner_perceptron_MCE T w.
Proof.
  unfold py_inner_perceptron_MCE, inner_perceptron_MCE. cbv zeta. name_fold f.
  assert (H : forall w M, fold_left f T (w, M) = (sum_class w (pass T w), M ++ pass T w)).
  { induction T as [|[x l] T IH]; intros v M; cbn [fold_left pass]; [now rewrite app_nil_r|].
    unfold f at 2. rewrite correct_agrees, update_agrees.
    destruct (correct v (x, l)); cbn [negb]; now rewrite IH, <- ?app_assoc. }
  rewrite H. now destruct (pass T w).
Qed.

Lemma perceptron_agrees E T w : py_perceptron E T w = perceptron (Z.to_nat E) T w.
Proof.
  unfold py_perceptron. rewrite <- range_length. revert w.
  induction (range E) as [|i fuel IH]; intros w; [easy|]. cbn [loop length perceptron].
  rewrite inner_perceptron_agrees. destruct (inner_perceptron T w); [apply IH|easy].
Qed.

Lemma MCE_agrees E T w : py_MCE E T w = MCE (Z.to_nat E) T w.
Proof.
  unfold py_MCE. rewrite <- range_length, <- (app_nil_l (MCE _ _ _)). generalize (@nil example).
  revert w. induction (range E) as [|i fuel IH]; intros w M; [symmetry; apply app_nil_r|].
  cbn [loop length]. rewrite inner_perceptron_MCE_agrees. unfold inner_perceptron_MCE.
  destruct (pass T w) eqn:H; [now rewrite MCE_clean, app_nil_r|].
  cbn [MCE]. rewrite H, app_assoc. apply IH.
Qed.

Lemma perceptron_MCE_agrees E T w : py_perceptron_MCE E T w = perceptron_MCE (Z.to_nat E) T w.
Proof.
  transitivity (option_map (fun r => ([] ++ fst r, snd r)) (perceptron_MCE (Z.to_nat E) T w));
    [|now destruct (perceptron_MCE _ T w) as [[]|]].
  unfold py_perceptron_MCE. rewrite <- range_length. generalize (@nil example). revert w.
  induction (range E) as [|i fuel IH]; intros w M; [easy|]. cbn [loop length perceptron_MCE].
  rewrite inner_perceptron_MCE_agrees.
  destruct (inner_perceptron_MCE T w) as [[N v]|]; [|cbn; now rewrite app_nil_r].
  etransitivity; [apply IH|]. destruct (perceptron_MCE _ T v); cbn; now rewrite ?app_assoc.
Qed.

Lemma averaged_agrees E T w : py_averaged_perceptron E T w = averaged_perceptron (Z.to_nat E) T w.
Proof.
  unfold py_averaged_perceptron, averaged_perceptron. cbv zeta. name_fold f.
  assert (H : forall w total n erred, fold_left f T (w, total, n, erred) =
    (sum_class w (pass T w), fold_left plus (map snd (visits T w)) total,
     (n + len (visits T w))%Z, if pass T w then erred else true)).
  { induction T as [|[x l] T IH]; intros v total n erred; [cbn; now rewrite Z.add_0_r|].
    cbn [fold_left pass visits]. unfold f at 2. rewrite correct_agrees, update_agrees, !add_agrees.
    destruct (correct v (x, l)); cbn [negb]; rewrite IH, len_cons; (f_equal; [f_equal; lia|..]).
    now destruct (pass T _). }
  clearbody f. rewrite zero_like, <- range_length. generalize (origin (length w)).
  intros total.
  change (option_map _ ?run) with
    (option_map (fun h => times (1 / of_Z (0 + len h + 1)) (fold_left plus (map snd h) total)) run).
  generalize 0%Z. revert w total.
  induction (range E) as [|i fuel IH]; intros w total n; [easy|]. cbn [loop length history].
  rewrite H. unfold inner_perceptron_MCE. destruct (pass T w); [easy|].
  etransitivity; [apply IH|]. destruct (history _ T _); [|easy]. cbn [option_map].
  now rewrite len_app, map_app, fold_left_app, Z.add_assoc.
Qed.

Lemma voted_agrees E T w : py_voted_perceptron E T w = voted_perceptron (Z.to_nat E) T w.
Proof.
  unfold py_voted_perceptron, voted_perceptron. cbv zeta. name_fold f.
  assert (H : forall w M votes n erred, exists votes' n',
    fold_left f T (w, M, votes, n, erred) =
      (sum_class w (pass T w), M ++ pass T w, votes', n', if pass T w then erred else true)
    /\ forall h, votes' ++ survivals n' h = votes ++ survivals n (visits T w ++ h)).
  { induction T as [|[x l] T IH]; intros v M votes n erred.
    - exists votes, n. cbn. now rewrite app_nil_r.
    - cbn [fold_left pass visits]. unfold f at 2. rewrite correct_agrees, update_agrees.
      destruct (correct v (x, l)); cbn [negb]; [apply IH|].
      edestruct IH as (votes' & n' & -> & G). exists votes', n'. split.
      + rewrite <- app_assoc. now destruct (pass T _).
      + intros h. now rewrite G, <- app_assoc. }
  clearbody f. rewrite <- range_length.
  match goal with |- loop ?body ?after _ _ = _ =>
    enough (G : forall fuel w M votes n, loop body after fuel (w, M, votes, n) =
      option_map (fun h => (M ++ MCE (length fuel) T w, votes ++ survivals n h))
        (history (length fuel) T w)) by apply G end.
  induction fuel as [|i fuel IH]; intros v M votes n; [easy|]. cbn [loop length history].
  destruct (H v M votes n false) as (votes' & n' & -> & G). unfold inner_perceptron_MCE.
  destruct (pass T v) eqn:P; cbn [negb option_map].
  - specialize (G []). rewrite app_nil_r in G. now rewrite MCE_clean, <- G.
  - etransitivity; [apply IH|]. cbn [MCE]. rewrite P. destruct (history _ T _); [|easy].
    cbn [option_map]. now rewrite G, app_assoc.
Qed.

Lemma voted_tally_agrees w M votes x : length votes = S (length M) ->
  py_voted_tally w (M, votes) x = voted_tally w M votes x.
Proof.
  destruct votes as [|n votes]; [easy|]. intros [= L].
  unfold py_voted_tally. rewrite drop_one, item_zero, dot_agrees. cbv zeta. name_fold f.
  replace (voted_tally w M (n :: votes) x) with ((if Qcleb 0 (dot w (1%Qc :: x)) then n else - n)
    + match M with [] => 0 | e :: M => voted_tally (update w e) M votes x end)%Z by now destruct M.
  cbn [tl]. unfold py_class_of, py_consb.
  generalize (if Qcleb 0 (dot w (1 :: x)) then n else (- n)%Z). revert w votes L.
  induction M as [|[e l] M IH]; intros w [|m votes] L t; try easy; [cbn; lia|].
  cbn [zip fold_left]. unfold f at 2. rewrite IH, update_agrees, dot_agrees by now injection L.
  symmetry. destruct M; apply Z.add_assoc.
Qed.
