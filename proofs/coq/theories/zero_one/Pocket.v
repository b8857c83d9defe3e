(** The pocket holds the best of the weights that the perceptron has had. *)

From Certron Require Import Lengths Agreement ZeroOneSpec ZeroOneStatements.

Lemma judged_starts drawn : forall w, In w (judged drawn w).
Proof. induction drawn as [|e drawn IH]; intros w; cbn; [|destruct (correct w e)]; cbn; auto. Qed.

Lemma last_item {A} `{Default A} (xs : list A) x : item (xs ++ [x]) (- (1)) = x.
Proof.
  unfold item. replace (position _ _) with (length xs); [apply nth_middle|].
  unfold position, len. rewrite app_length. cbn [length Z.opp Z.ltb Z.compare]. lia.
Qed.

Lemma judged_agrees drawn : forall earlier w,
  fold_left (fun all e =>
    all ++ [py_sum_class (item all (- (1))) [e]]) (pass drawn w) (earlier ++ [w]) =
  earlier ++ judged drawn w.
Proof.
  induction drawn as [|e drawn IH]; intros earlier w; [easy|]. cbn [pass judged].
  destruct (correct w e); [easy|]. cbn [fold_left].
  now rewrite last_item, sum_class_agrees, IH, <- app_assoc.
Qed.

Theorem pocket_keeps_best_means : ZeroOneStatements.Pocket.pocket_keeps_best_means.
Proof.
  intros T w draws best. unfold py_pocket_keeps_best. cbv zeta. rewrite MCE_agrees.
  change (Z.to_nat 1) with 1%nat. cbn [MCE]. rewrite app_nil_r, (judged_agrees _ []).
  rewrite andb_true_iff, member_iff, forallb_forall.
  setoid_rewrite Z.leb_le. now setoid_rewrite misclassified_agrees.
Qed.

Theorem pocket_keeps_best : ZeroOneStatements.Pocket.pocket_keeps_best.
Proof.
  intros T w draws. apply pocket_keeps_best_means. unfold py_pocket. cbv zeta.
  setoid_rewrite <- misclassified_agrees. set (errors v := len (py_misclassified T v)).
  match goal with |- context [fold_left ?body _ _] => set (step := body) end.
  enough (G : forall w best, (errors best <= errors w)%Z ->
    let result := snd (fold_left step draws (w, best)) in
    let all := best :: judged (map (item T) draws) w in
    In result all /\ forall v, In v all -> (errors result <= errors v)%Z).
  { destruct (G w w (Z.le_refl _)) as [Hin Hle]. destruct (fold_left _ _ _) as [last best].
    cbn [snd] in *. split; [destruct Hin as [<-|]; [apply judged_starts|easy]|].
    intros v Hv. now apply Hle, in_cons. }
  clear w. induction draws as [|i draws IH]; intros w best Hbest; cbv zeta.
  - split; [apply in_eq|]. now intros v [<-|[<-|[]]].
  - cbn [fold_left map judged]. unfold step at 2 4. destruct (item T i) as [x label].
    unfold correct, Qcltb. rewrite score_agrees, update_agrees.
    destruct (Qcleb (score w (x, label)) 0); [|now apply IH]. cbn [negb].
    set (next := update w (x, label)). fold (errors next) (errors best).
    pose proof (judged_starts (map (item T) draws) next).
    destruct (Z.ltb_spec (errors next) (errors best));
      [destruct (IH next next) as [Hin Hle]|destruct (IH next best) as [Hin Hle]]; try lia;
      pose proof (Hle _ (in_eq _ _)); (split; [destruct Hin as [<-|]; cbn [In]; auto|]);
      intros v [<-|[<-|Hv]]; (lia || now apply Hle, in_cons).
Qed.

(** * Nothing raises, and the invariant holds *)

Lemma contract_returns T w draws best : fit T w -> len best = len w ->
  (forall i, In i draws -> (0 <= i < len T)%Z) -> returns_pocket_keeps_best T w draws best = true.
Proof.
  intros Hfit Hbest Hdraws. unfold returns_pocket_keeps_best, demands. cbv zeta.
  assert (Hdrawn : fit (map (fun i => item T i) draws) w)
    by (intros ? (i & <- & Hi%Hdraws)%in_map_iff; now apply Hfit, item_in).
  pose proof (MCE_yields 1 _ w Hdrawn) as Hmistakes. cbv beta in Hmistakes.
  revert Hdrawn Hmistakes. generalize (map (fun i => item T i) draws). intros drawn ? ?.
  apply andb_true_intro. split; [returns|]. clear Hdraws Hdrawn.
  apply (loop_rule (fun all : list vec => (exists earlier v, all = earlier ++ [v]) /\
    forall v, In v all -> len v = len w) (fun b => b = true)).
  - split; [now exists [], w|now intros v [<-|[]]].
  - intros ? [x label] next [(earlier & v & ->) Hall] He%Hmistakes Hnext. unfold such in *.
    cbn [fst] in He. rewrite last_item.
    pose proof (Hall v (in_elt _ _ _)). clear Hmistakes Hfit.
    rewrite Hnext; clear Hnext; [returns|split; [eauto|]].
    change (py_sum_class v _) with (py_add v (py_signed x label)). returns.
  - intros all [_ Hall]. clear Hmistakes. returns.
Qed.

Theorem pocket_returns : goal_pocket_returns.
Proof.
  intros T w draws (Hfits & (_ & Hrange)%andb_prop)%andb_prop.
  assert (Hfit : fit T w) by (clear Hrange; returns).
  assert (Hdraws : forall i, In i draws -> (0 <= i < len T)%Z) by (clear - Hrange; returns).
  clear Hfits Hrange. apply andb_true_intro. split; cbv zeta.
  - apply (loop_rule (fun '(v, best) => len v = len w /\ len best = len w /\
      (len (py_misclassified T best) <= len (py_misclassified T v))%Z) (fun b => b = true));
      [now repeat split| |clear Hdraws; returns].
    intros [v best] i next (Hv & Hbest & Hle) Hi%Hdraws Hnext. pose proof (Hfit _ (item_in T i Hi)).
    clear Hdraws. destruct (item T i) as [x label]. cbn [fst] in *. returns.
  - apply contract_returns; [easy| |easy]. destruct (proj1 (pocket_keeps_best_means _ _ _ _)
      (pocket_keeps_best T w draws)) as [Hin _].
    revert Hin. generalize (py_pocket T w draws). intros best. revert w Hfit.
    induction draws as [|i draws IH]; intros w Hfit; [now intros [<-|[]]|].
    apply all_cons in Hdraws as [Hi%(item_in T) Hrest]. cbn [map judged].
    destruct (correct w _); [now apply IH|]. intros [<-|Hin]; [easy|].
    assert (E : len (update w (item T i)) = len w).
    { apply Hfit in Hi. destruct (item T i) as [x label]. rewrite <- update_agrees. clear - Hi.
      returns. }
    rewrite <- E. apply IH; now rewrite ?E.
Qed.
