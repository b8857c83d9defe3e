(** Vectors with a left inverse modulo p > 1 span everything. For p divides each whole vector that
    is orthogonal to them, and the quotient is orthogonal to them again, so it can only be 0. *)

From Certron Require Export Rank Units Wholes.
Local Open Scope Z_scope.

Lemma int_dot_congruent {A} p a (f g h : A -> Z) xs :
  (forall x, In x xs -> (p | f x - a * g x - h x)) ->
  forall u, (p | int_dot u (map f xs) - a * int_dot u (map g xs) - int_dot u (map h xs)).
Proof.
  induction xs as [|x xs IH]; intros H [|b u]; try (exists 0; cbn; lia).
  destruct (H x (in_eq _ _)) as [k Hk], (IH (fun y Hy => H y (or_intror Hy)) u) as [l Hl].
  exists (b * k + l). cbn [map int_dot]. rewrite Z.mul_add_distr_r, <- Z.mul_assoc, <- Hk. lia.
Qed.

Lemma int_dot_zeros {A} (xs : list A) : forall u, int_dot u (map (fun _ => 0) xs) = 0.
Proof. induction xs as [|x xs IH]; intros [|b u]; cbn; rewrite ?IH; lia. Qed.

(** Entry j of a combination of the vectors, each taken modulo p. *)
Definition entry (line : list Z) (vectors : list (list Z)) (p j : Z) : Z :=
  int_dot line (map (fun v => item v j mod p) vectors).

(** Any combination of the vectors, taken modulo p, is orthogonal to u modulo p. *)
Lemma combination_divisible p n u vectors : p <> 0 ->
  (forall v, In v vectors -> len v = n /\ int_dot u v = 0) -> forall line,
  (p | int_dot u (map (entry line vectors p) (range n))).
Proof.
  intros Hp. induction vectors as [|v vectors IH]; intros H [|a line];
    try (unfold entry; cbn [map int_dot]; rewrite int_dot_zeros; apply Z.divide_0_r).
  destruct (H v (in_eq _ _)) as [<- Hv].
  specialize (IH (fun y Hy => H y (or_intror Hy)) line).
  apply Z.divide_opp_r in IH. apply (Z.divide_add_cancel_r _ _ _ IH).
  replace (- _ + _) with (int_dot u (map (entry (a :: line) (v :: vectors) p) (range (len v)))
    - a * int_dot u (map (item v) (range (len v)))
    - int_dot u (map (entry line vectors p) (range (len v)))) by (rewrite items, Hv; ring).
  apply int_dot_congruent. intros j _. unfold entry. cbn [map int_dot].
  exists (- a * (item v j / p)).
  rewrite (Z.mod_eq (item v j)) by easy. ring.
Qed.

Lemma int_dot_unit n i u : Z.of_nat i < n ->
  int_dot u (map (fun j => if equal (Z.of_nat i) j then 1 else 0) (range n)) = nth i u 0.
Proof.
  intros Hi. apply of_Z_inj. rewrite of_Z_int_dot, <- (map_nth of_Z), <- rational_scores, map_map.
  etransitivity; [|apply (ring_dot_unit (K := rationals) n), Hi]. f_equal. apply map_ext. intros j.
  now destruct (equal_spec (Z.of_nat i) j), (equal_spec j (Z.of_nat i)); try congruence.
Qed.

Lemma int_dot_divided p u : forall v,
  (forall j, (j < length v)%nat -> nth j u 0 = nth j u 0 / p * p) ->
  int_dot (map (fun a => a / p) u) v * p = int_dot u v.
Proof.
  induction u as [|a u IH]; intros [|b v] H; try easy. cbn [map int_dot length] in *.
  rewrite <- IH by (intros j ?; apply (H (S j)); lia). specialize (H O (Nat.lt_0_succ _)).
  cbn in H. rewrite H at 2. ring.
Qed.

Lemma descent p n vectors : 1 < p -> all_of_width n vectors ->
  let solves u := forall v, In v vectors -> int_dot u v = 0 in
  (forall u i, solves u -> Z.of_nat i < n -> (p | nth i u 0)) ->
  forall u i, solves u -> Z.of_nat i < n -> nth i u 0 = 0.
Proof.
  intros Hp Hn solves H u i Hu Hi.
  enough (G : forall k u, solves u -> Z.abs (nth i u 0) <= Z.of_nat k -> nth i u 0 = 0)
    by (apply (G (Z.abs_nat (nth i u 0))); [easy|lia]).
  clear u Hu. induction k as [|k IH]; intros u Hu Hk; [lia|].
  assert (E : forall j, Z.of_nat j < n -> nth j u 0 = nth j u 0 / p * p).
  { intros j [q ->]%(H u j Hu). rewrite Z.div_mul; lia. }
  assert (Hdiv : solves (map (fun a => a / p) u)).
  { intros v Hv. apply (Z.mul_reg_r _ _ p); [lia|]. rewrite int_dot_divided; [now apply Hu|].
    intros j Hj. apply E. rewrite <- (Hn v Hv). now apply inj_lt. }
  specialize (IH _ Hdiv). specialize (E i Hi).
  rewrite (map_nth (fun a => a / p) u 0 i : nth i _ 0 = _) in IH.
  revert IH E Hk. generalize (nth i u 0 / p) (nth i u 0). clear - Hp. intros q ? IH -> Hk.
  rewrite IH; nia.
Qed.

Theorem has_full_rank_sound oracle R n vectors : faithful oracle R n -> all_of_width n vectors ->
  py_has_full_rank oracle vectors = true -> spans_everything (Z.to_nat n) (map (map of_Z) vectors).
Proof.
  intros F Hn. unfold py_has_full_rank. rewrite (true_width _ _ _ F).
  destruct (py_Oracle_inverse _ _) as [p inverse]. destruct (_ && _) eqn:Hshape; [|easy].
  apply andb_prop in Hshape as [Hp [Hlines Hline]%andb_prop]. facts. cbv zeta. cbn [negb].
  rewrite (true_products _ _ _ F (len vectors));
    [|now intros u ?%Hline%equal_eq|intros column (j & <- & _)%in_map_iff; apply len_map].
  intros Hunit w Hw i Hi. facts. destruct (whole_spec w) as [Hd%of_Z_pos E].
  set (u := fst (py_whole w)) in *. set (d := of_Z (snd (py_whole w))) in *.
  enough (Hu : nth i u 0 = 0).
  { apply (f_equal (fun v => dot (axis i) v)) in E.
    rewrite dot_times, !(dot_comm (axis i)), !dot_axis in E.
    change 0%Qc with (of_Z 0) in E at 1. rewrite map_nth, Hu in E. change (of_Z 0) with 0%Qc in E.
    clear - E Hd. nonlinear. }
  apply (descent p n vectors); [easy|easy| | |lia].
  - clear - Hp Hn Hlines Hunit. intros u i Hu Hi. rewrite <- (int_dot_unit n) by easy.
    set (product := entry (item inverse (Z.of_nat i)) vectors p).
    assert (Hzero : (p | int_dot u (map product (range n))))
      by (apply combination_divisible; auto with zarith).
    set (unit := fun j : Z => if equal (Z.of_nat i) j then 1 else 0).
    destruct (int_dot_congruent p 0 unit unit product (range n)) with (u := u) as [k Hk].
    2: { destruct Hzero as [l Hl]. exists (k + l). lia. }
    intros j Hj%in_range. assert (Hentry : product j mod p = unit j).
    { specialize (Hunit (Z.of_nat i, map product (range n))). cbv beta iota in Hunit.
      rewrite forallb_forall, in_enumerate_item, len_map, item_map, map_map in Hunit by lia.
      apply equal_eq. refine (Hunit _ (j, product j) _); [split; [lia|easy]|].
      rewrite in_enumerate_item, item_map, item_range, len_map; rewrite ?len_range; (easy || lia). }
    exists (- (product j / p)). rewrite <- Hentry, Z.mod_eq by lia. ring.
  - intros v Hv. apply of_Z_inj. rewrite of_Z_int_dot, E, dot_comm, dot_times, dot_comm.
    rewrite (proj1 (Forall_forall _ _) Hw) by now apply in_map. apply Qcmult_0_r.
Qed.
