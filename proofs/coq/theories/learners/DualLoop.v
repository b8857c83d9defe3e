(** `dual_loop` makes the perceptron's run on any rows that have its Gram matrix. *)

From Certron Require Export Builtins DualSpec Vectors.

Definition indices (k m : nat) : list Z := map Z.of_nat (seq k m).

Lemma item_middle {A} `{Default A} (xs : list A) x ys : item (xs ++ x :: ys) (len xs) = x.
Proof.
  rewrite item_nth; unfold len; [rewrite Nat2Z.id; apply nth_middle|].
  rewrite app_length. cbn [length]. lia.
Qed.

Lemma set_item_middle {A} (xs : list A) x y ys :
  set_item (xs ++ x :: ys) (len xs) y = xs ++ y :: ys.
Proof.
  unfold set_item, take, drop. replace (position _ _) with (length xs + 0)%nat.
  - rewrite firstn_app_2, skipn_app, skipn_all2, Nat.add_0_r, Nat.sub_diag by lia.
    cbn. now rewrite app_nil_r.
  - unfold position, len. rewrite app_length. destruct (Z.ltb_spec (Z.of_nat (length xs)) 0); lia.
Qed.

(** A loop that changes each item in turn. *)
Lemma set_each {A} `{Default A} (f : A -> Z -> A) (xs : list A) :
  fold_left (fun xs j => set_item xs j (f (item xs j) j)) (range (len xs)) xs =
  map (fun j => f (item xs j) j) (range (len xs)).
Proof.
  enough (G : forall rest old new, xs = old ++ rest -> len new = len old ->
    fold_left (fun xs j => set_item xs j (f (item xs j) j))
      (indices (length old) (length rest)) (new ++ rest) =
    new ++ map (fun j => f (item xs j) j) (indices (length old) (length rest))).
  { unfold range, len. rewrite Nat2Z.id. now apply (G xs [] []). }
  induction rest as [|x rest IH]; intros old new E L; [easy|].
  cbn [indices length seq map fold_left]. fold (len old).
  replace (item xs (len old)) with x by now rewrite E, item_middle.
  rewrite <- L, item_middle, set_item_middle.
  specialize (IH (old ++ [x]) (new ++ [f x (len new)])).
  rewrite last_length, <- !app_assoc, !len_app in IH. apply IH; [easy|now rewrite L].
Qed.

(** The loop in three parts. *)
Section Parts.
  Context (G : list (list Z)) (n : Z).

  Definition add_row (i : Z) (s : list Z) : list Z :=
    fold_left (fun s j => set_item s j (item s j + item (item G i) j)%Z) (range n) s.

  Definition dual_visit (epoch : Z) (state : list Z * list Z) : Z -> list Z * list Z :=
    let (s, M) := state in fun i =>
    if (item s i <=? 0)%Z then (add_row i s, M ++ [(epoch * n + i)%Z]) else (s, M).

  Definition dual_epochs : list Z -> list Z * list Z -> list Z * list Z * bool :=
    loop (fun '(s, M) epoch next =>
            let '(s', M') := fold_left (dual_visit epoch) (range n) (s, M) in
            if equal (len M') (len M) then (M', s', true) else next (s', M'))
         (fun '(s, M) => (M, s, false)).

  Lemma add_row_spec i s : len s = n ->
    add_row i s = map (fun j => (item s j + item (item G i) j)%Z) (range n).
  Proof.
    unfold add_row. intros <-. apply (set_each (fun a j => (a + item (item G i) j)%Z)).
  Qed.

  Lemma add_row_len i s : len s = n -> len (add_row i s) = n.
  Proof. intros L. rewrite add_row_spec, len_map, len_range; subst n; auto using len_nonneg. Qed.

  Lemma add_row_item i s j : len s = n -> (0 <= j < n)%Z ->
    item (add_row i s) j = (item s j + item (item G i) j)%Z.
  Proof. intros. now rewrite add_row_spec, item_map, item_range by (rewrite ?len_range; lia). Qed.
End Parts.

Lemma dual_loop_parts E G s : py_dual_loop E G s = dual_epochs G (len s) (range E) (s, []).
Proof. reflexivity. Qed.

Section Refinement.
  Context (c : Qc) (R : list vec) (G : list (list Z)) (positive : 0 < c) (gram : is_gram c R G).

  (** An integer is at most 0 exactly when a number that rounds up to it is. *)
  Lemma same_sign w s i : are_scores c R w s -> (0 <= i < len R)%Z ->
    (item s i <=? 0)%Z = negb (Qcltb 0 (dot w (item R i))).
  Proof.
    intros [_ H] [Hlow Hhigh]%H. clear H gram.
    destruct (Z.leb_spec (item s i) 0) as [K|K], (Qcltb_spec 0 (dot w (item R i))); try easy.
    - apply of_Z_le in K. change (of_Z 0) with 0 in K. nonlinear.
    - assert (L : of_Z 1 <= of_Z (item s i)) by (apply (proj1 (of_Z_le _ _)); lia).
      change (of_Z 1) with 1 in L. nonlinear.
  Qed.

  Lemma scores_follow w s i : are_scores c R w s -> (0 <= i < len R)%Z ->
    are_scores c R (plus w (item R i)) (add_row G (len R) i s).
  Proof.
    intros [L H] Hi. split; [now apply add_row_len|]. intros j Hj.
    rewrite add_row_item, of_Z_add, gram, (dot_comm (plus _ _)), dot_plus, !(dot_comm (item R j))
      by easy.
    destruct (H j Hj). clear H gram. split; linear.
  Qed.

  Lemma pass_refines epoch rest : forall seen w s M, R = seen ++ rest -> are_scores c R w s ->
    let run := row_pass rest w (epoch * len R + len seen) in exists s',
    fold_left (dual_visit G (len R) epoch) (indices (length seen) (length rest)) (s, M) =
      (s', M ++ fst run) /\ are_scores c R (snd run) s'.
  Proof.
    induction rest as [|z rest IH]; intros seen w s M E H; cbv zeta.
    { exists s. cbn. now rewrite app_nil_r. }
    assert (Hi : (0 <= len seen < len R)%Z).
    { rewrite E, len_app, len_cons. unfold len. lia. }
    assert (Hz : item R (len seen) = z) by now rewrite E, item_middle.
    specialize (IH (seen ++ [z])). cbv zeta in IH.
    rewrite last_length, <- app_assoc, len_app, Z.add_assoc in IH. change (len [z]) with 1%Z in IH.
    cbn [indices length seq map fold_left row_pass dual_visit]. fold (len seen).
    rewrite (same_sign w), Hz by easy. destruct (Qcltb 0 (dot w z)); cbn [negb]; [now apply IH|].
    edestruct IH as (s' & F & ?); [easy|apply (scores_follow w s _ H Hi)|]. rewrite Hz in *.
    exists s'. unfold indices in F. rewrite F, <- app_assoc. now destruct (row_pass rest _ _).
  Qed.

  Lemma clean_row_pass rest : forall w t, fst (row_pass rest w t) = [] -> snd (row_pass rest w t) = w.
  Proof.
    induction rest as [|z rest IH]; intros w t; [easy|]. cbn [row_pass].
    destruct (Qcltb _ _); [apply IH|now destruct (row_pass rest _ _)].
  Qed.

  Lemma epochs_refine E : forall k w s M, are_scores c R w s ->
    let '(N, v, converged) := row_perceptron E R w (Z.of_nat k * len R) in exists s',
    dual_epochs G (len R) (indices k E) (s, M) = (M ++ N, s', converged) /\
    are_scores c R v s'.
  Proof.
    induction E as [|E IH]; intros k w s M H; [exists s; cbn; now rewrite app_nil_r|].
    destruct (pass_refines (Z.of_nat k) R [] w s M eq_refl H) as (s' & F & H').
    change (len []) with 0%Z in *. rewrite Z.add_0_r in *.
    replace (indices _ _) with (range (len R)) in F by (unfold range, len; now rewrite Nat2Z.id).
    unfold dual_epochs. cbn [indices seq map loop row_perceptron]. rewrite F.
    pose proof (clean_row_pass R w (Z.of_nat k * len R)) as C.
    destruct (row_pass R w _) as [[|t N] v]; cbn [fst snd] in *.
    - exists s'. rewrite app_nil_r, (proj2 (equal_iff _ _)), <- C; easy.
    - destruct (equal_spec (len (M ++ t :: N)) (len M)) as [L|_].
      { rewrite len_app, len_cons in L. unfold len in L. lia. }
      specialize (IH (S k) v s' (M ++ t :: N) H').
      rewrite Nat2Z.inj_succ, Z.mul_succ_l in IH.
      destruct (row_perceptron E R v _) as [[]]. now rewrite app_assoc.
  Qed.
End Refinement.

(** The scores that it ends with stand for the weights reached, so a run can go on from them. *)
Theorem dual_loop_refines c R G w s E : 0 < c -> is_gram c R G -> are_scores c R w s ->
  let '(visits, reached, converged) := row_perceptron (Z.to_nat E) R w 0 in
  exists s', py_dual_loop E G s = (visits, s', converged) /\ are_scores c R reached s'.
Proof.
  intros Hc HG H. rewrite dual_loop_parts, (proj1 H).
  apply (epochs_refine c R G Hc HG (Z.to_nat E) 0 w s [] H).
Qed.
