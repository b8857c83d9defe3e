(** The dual on a training set is the perceptron, and on the polynomial kernel it is the perceptron
    on tensor powers. *)

From Certron Require Export Agreement DualLoop Wholes.

Definition visited {A} `{Default A} (T : list A) (visits : list Z) : list A :=
  map (fun t => item T (t mod len T)) visits.

Definition converges (E : nat) (T : list example) (w : vec) : bool :=
  negb (is_none (perceptron_MCE E T w)).

(** * [row_perceptron] on the rows z of T is the paper's perceptron *)

Lemma row_pass_agrees T epoch rest : forall seen w, T = seen ++ rest ->
  let run := row_pass (map signed rest) w (epoch * len T + len seen) in
  visited T (fst run) = pass rest w /\ snd run = sum_class w (pass rest w).
Proof.
  induction rest as [|e rest IH]; intros seen w E; [easy|]. cbn [map row_pass pass].
  specialize (IH (seen ++ [e])). cbv zeta in IH. rewrite <- app_assoc, len_app, Z.add_assoc in IH.
  change (len [e]) with 1%Z in IH. change (Qcltb 0 _) with (correct w e).
  destruct (correct w e); [now apply IH|]. specialize (IH (update w e) E).
  change (plus w (signed e)) with (update w e). destruct (row_pass _ _ _) as [M v].
  cbn [fst snd visited map sum_class] in *. split; [f_equal|]; try apply IH.
  rewrite Z.add_comm, Z_mod_plus_full, Z.mod_small; [now rewrite E, item_middle|].
  rewrite E, len_app, len_cons. unfold len. lia.
Qed.

Lemma row_epochs_agree E T : forall epoch w,
  let '(visits, reached, converged) := row_perceptron E (map signed T) w (epoch * len T) in
  visited T visits = MCE E T w /\ reached = sum_class w (MCE E T w) /\ converged = converges E T w.
Proof.
  unfold converges. induction E as [|E IH]; intros epoch w; [easy|].
  pose proof (row_pass_agrees T epoch T [] w eq_refl) as P. cbv zeta in P.
  change (len []) with 0%Z in P. rewrite Z.add_0_r in P.
  cbn [row_perceptron perceptron_MCE]. unfold inner_perceptron_MCE.
  destruct (row_pass _ _ _) as [[|t M] v], P as [P Q]; cbn [fst snd] in P, Q.
  { now rewrite MCE_clean, <- P. }
  specialize (IH (Z.succ epoch) v). rewrite Z.mul_succ_l in IH. rewrite len_map. cbn [MCE].
  destruct (row_perceptron _ _ _ _) as [[N u] converged], IH as (IH & -> & ->).
  unfold visited in *. rewrite map_app, IH, P, sum_class_app, <- Q. repeat split.
  destruct (pass T w); [easy|]. rewrite <- Q. now destruct (perceptron_MCE E T v).
Qed.

Theorem row_perceptron_agrees E T w :
  let '(visits, reached, converged) := row_perceptron E (map signed T) w 0 in
  map (fun t => item T (t mod len T)) visits = MCE E T w /\
  perceptron E T w = if converged then Some reached else None.
Proof.
  pose proof (row_epochs_agree E T 0 w) as H. rewrite Z.mul_0_l in H.
  destruct (row_perceptron _ _ _ _) as [[]], H as (? & -> & ->). split; [easy|].
  rewrite perceptron_refines. unfold converges.
  destruct (perceptron_MCE E T w) eqn:P; [now apply perceptron_MCE_result in P as ->|easy].
Qed.

(** * Clearing denominators *)

Definition gram_of (R : list vec) : list vec := map (fun u => map (dot u) R) R.

Lemma flatten {A} (rows : list (list A)) : flat_map (fun row => map (fun a => a) row) rows = concat rows.
Proof. induction rows; cbn; now rewrite ?map_id, ?IHrows. Qed.

Lemma dual_run_spec E T R w : len R = len T ->
  py__dual_run E T (gram_of R) (map (dot w) R) =
  let '(visits, _, converged) := row_perceptron (Z.to_nat E) R w 0 in (visited T visits, converged).
Proof.
  intros L. unfold py__dual_run, py__numerators. rewrite flatten. cbv zeta.
  destruct (common_denominator_spec (concat (map (dot w) R :: gram_of R))) as [P%of_Z_pos W].
  set (c := of_Z (py_common_denominator _)) in *. clearbody c.
  match goal with |- context [py_dual_loop E ?G ?s] =>
    unshelve epose proof (dual_loop_refines c R G w s E P _ _) as H end.
  - intros i j Hi Hj. unfold gram_of. rewrite map_map, item_map, map_map, item_map by easy.
    rewrite W; [ring|]. apply in_concat. exists (map (dot (item R i)) R).
    split; [right; apply (in_map (fun u => map (dot u) R))|apply in_map]; now apply item_in.
  - split; [now rewrite !len_map|]. intros j Hj.
    rewrite map_map, item_map, W; [clear W; split; linear| |easy].
    apply in_or_app. left. now apply in_map, item_in.
  - destruct (row_perceptron _ _ _ _) as [[]]. now destruct H as (? & -> & _).
Qed.

Lemma dual_run_agrees E T w :
  py__dual_run E T (py_gram T) (py__scores T w) =
  (MCE (Z.to_nat E) T w, converges (Z.to_nat E) T w).
Proof.
  replace (py_gram T) with (gram_of (map signed T)).
  2:{ unfold py_gram, gram_of. cbv zeta. erewrite (map_ext signed).
      - apply map_ext. intros. apply map_ext. intros. symmetry. apply dot_agrees.
      - intros []. symmetry. apply signed_agrees. }
  replace (py__scores T w) with (map (dot w) (map signed T)).
  2:{ rewrite map_map. apply map_ext. intros []. symmetry. apply score_agrees. }
  rewrite dual_run_spec by apply len_map.
  pose proof (row_epochs_agree (Z.to_nat E) T 0 w) as H. rewrite Z.mul_0_l in H.
  now destruct (row_perceptron _ _ _ _) as [[]], H as (-> & _ & ->).
Qed.

Theorem dual_MCE_agrees E T w : py_dual_MCE E T w = MCE (Z.to_nat E) T w.
Proof. unfold py_dual_MCE. now rewrite dual_run_agrees. Qed.

Theorem dual_perceptron_agrees E T w : py_dual_perceptron E T w = perceptron (Z.to_nat E) T w.
Proof.
  unfold py_dual_perceptron. rewrite dual_run_agrees, perceptron_refines, sum_class_agrees.
  unfold converges.
  destruct (perceptron_MCE _ T w) eqn:P; [now apply perceptron_MCE_result in P as ->|easy].
Qed.

(** * The polynomial kernel *)

Lemma dot_app u u' v' : forall v, length u = length v ->
  dot (u ++ u') (v ++ v') = dot u v + dot u' v'.
Proof. induction u as [|a u IH]; intros [|b v] L; try easy; cbn; rewrite ?IH by auto; ring. Qed.

Theorem tensor_power_dot u v p : length u = length v ->
  dot (tensor_power u p) (tensor_power v p) = dot u v ^ p.
Proof.
  intros L. induction p as [|p IH]; cbn [tensor_power Qcpower dot]; [ring|]. rewrite <- IH. clear IH.
  generalize (tensor_power v p). induction (tensor_power u p) as [|a s IH]; intros [|b t];
    cbn [flat_map]; try (cbn [dot]; ring).
  - rewrite dot_comm. cbn [dot]. ring.
  - rewrite dot_app by (unfold times; now rewrite !map_length). cbn [dot].
    rewrite IH, dot_times, dot_comm, dot_times, (dot_comm v). ring.
Qed.

Lemma tensor_power_head x p : tensor_power (1 :: x) p = 1 :: tl (tensor_power (1 :: x) p).
Proof. induction p as [|p IH]; [easy|]. cbn [tensor_power]. now rewrite IH. Qed.

Lemma repeated {A} (f : A -> A) a n :
  fold_left (fun a (_ : Z) => f a) (range n) a = Nat.iter (Z.to_nat n) f a.
Proof.
  rewrite <- range_length. induction (range n) using rev_ind; [easy|].
  rewrite fold_left_app, last_length. cbn [fold_left]. now rewrite IHl.
Qed.

Lemma polynomial_kernel_agrees u v p : py_polynomial_kernel u v p = (1 + dot u v) ^ Z.to_nat p.
Proof.
  unfold py_polynomial_kernel. rewrite repeated, dot_agrees.
  induction (Z.to_nat p) as [|k IH]; [easy|]. cbn [Qcpower]. rewrite <- IH. apply Qcmult_comm.
Qed.

Lemma lifted_agrees T p : py_lifted T p = lifted (Z.to_nat p) T.
Proof.
  apply map_ext. intros [x l]. unfold py_tensor_power. rewrite drop_one, repeated. do 2 f_equal.
  induction (Z.to_nat p) as [|k IH]; [easy|]. cbn [tensor_power]. now rewrite <- IH.
Qed.

Theorem polynomial_gram_agrees T p : of_one_width T ->
  let R := map signed (lifted (Z.to_nat p) T) in
  py_polynomial_gram T p = map (fun u => map (dot u) R) R.
Proof.
  intros W. unfold py_polynomial_gram, lifted. rewrite !map_map. apply map_ext_in. intros [x l] Hx.
  rewrite map_map. apply map_ext_in. intros [v m] Hv. unfold signed. cbn [fst snd].
  rewrite <- !tensor_power_head, dot_times, dot_comm, dot_times, tensor_power_dot.
  - rewrite polynomial_kernel_agrees, (dot_comm (1 :: v)). cbn [dot]. rewrite Qcmult_1_l, Qcmult_assoc.
    f_equal. destruct l, m; now apply Qc_is_canon.
  - cbn [length]. f_equal. apply Nat2Z.inj, (W _ _ Hv Hx).
Qed.

Lemma visits_nonempty E w t : fst (fst (row_perceptron E [] w t)) = [].
Proof. now destruct E. Qed.

Theorem kernel_perceptron_agrees E T p n : of_one_width T ->
  option_map (lifted (Z.to_nat p)) (py_kernel_perceptron E T p) =
  option_map fst (perceptron_MCE (Z.to_nat E) (lifted (Z.to_nat p) T) (origin n)).
Proof.
  intros W. unfold py_kernel_perceptron. rewrite polynomial_gram_agrees by easy.
  set (U := lifted _ T). assert (L : len U = len T) by apply len_map.
  replace (py_zero (len T)) with (map (dot (origin n)) (map signed U)).
  2:{ rewrite zero_like. unfold U, lifted. clear. induction T as [|e T IH]; [easy|].
      cbn [map length]. now rewrite IH, dot_comm, dot_origin. }
  fold (gram_of (map signed U)). rewrite dual_run_spec by now rewrite len_map.
  pose proof (row_epochs_agree (Z.to_nat E) U 0 (origin n)) as H. rewrite Z.mul_0_l in H.
  assert (N : T = [] -> fst (fst (row_perceptron (Z.to_nat E) (map signed U) (origin n) 0)) = []).
  { intros ->. apply visits_nonempty. }
  destruct (row_perceptron _ _ _ _) as [[visits ?] ?], H as (V & _ & ->). unfold converges.
  destruct (perceptron_MCE _ U _) eqn:P; [apply perceptron_MCE_result in P as ->|easy].
  cbn [is_none negb option_map fst] in *. f_equal. rewrite <- V. unfold visited. rewrite L.
  destruct T as [|e T]; [now rewrite N|]. unfold U, lifted. rewrite map_map. apply map_ext. intros t.
  rewrite item_map; [easy|]. apply Z.mod_pos_bound. rewrite len_cons. unfold len. lia.
Qed.
