(** How Refuting.v simplifies a fact, and what it knows of each operation that is left. *)

From Coq Require Import Qround.
From Certron Require Export CauchySchwarz Inequalities Lengths Sequences.

(** * Vectors, in the Python's own terms *)

Section Bilinear.
  Context (u v w : vec) (c : Qc).

  Lemma dot_swap : py_dot u v = py_dot v u.
  Proof. rewrite !dot_agrees. apply dot_comm. Qed.

  Lemma dot_add_right : py_dot w (py_add u v) = py_dot w u + py_dot w v.
  Proof. rewrite !dot_agrees, add_agrees. apply dot_plus. Qed.

  Lemma dot_add_left : py_dot (py_add u v) w = py_dot u w + py_dot v w.
  Proof. rewrite !dot_agrees, add_agrees, !(dot_comm _ w). apply dot_plus. Qed.

  Lemma dot_scale_right : py_dot w (py_scale c v) = c * py_dot w v.
  Proof. rewrite !dot_agrees. apply dot_times. Qed.

  Lemma dot_scale_left : py_dot (py_scale c v) w = c * py_dot v w.
  Proof. rewrite !dot_agrees, !(dot_comm _ w). apply dot_times. Qed.

  Lemma dot_zero_right n : py_dot w (py_zero n) = 0.
  Proof. rewrite dot_agrees, zero_agrees. apply dot_origin. Qed.

  Lemma dot_zero_left n : py_dot (py_zero n) w = 0.
  Proof. rewrite dot_agrees, zero_agrees, dot_comm. apply dot_origin. Qed.

  Lemma dot_cons a b : py_dot (a :: u) (b :: v) = a * b + py_dot u v.
  Proof. now rewrite !dot_agrees. Qed.

  Lemma dot_self : 0 <= py_dot v v.
  Proof. rewrite dot_agrees. apply normsq_nonneg. Qed.

  Lemma dot_squared : py_dot u v * py_dot u v <= py_dot u u * py_dot v v.
  Proof. rewrite !dot_agrees. apply dot_squared_le. Qed.

  Lemma signed_self l : py_dot (py_signed v l) (py_signed v l) = 1 + py_dot v v.
  Proof.
    rewrite !dot_agrees, signed_agrees. unfold signed. rewrite dot_times, dot_comm, dot_times.
    destruct l; cbn; ring.
  Qed.

  Lemma correct_by_score l :
    py_correct_class (py_dot w (1 :: v)) l = Qcltb 0 (py_dot w (py_signed v l)).
  Proof. rewrite score_agrees. apply correct_agrees. Qed.

  Lemma score_by_label l :
    py_dot w (py_signed v l) = if l then py_dot w (1 :: v) else - py_dot w (1 :: v).
  Proof. rewrite !dot_agrees, signed_agrees. unfold signed. rewrite dot_times. destruct l;
    cbn [sign fst snd]; ring. Qed.
End Bilinear.

Lemma signed_nonzero_length x l : 1 <= py_dot (py_signed x l) (py_signed x l).
Proof. rewrite signed_self. pose proof (dot_self x). linear. Qed.

Lemma vectors_differ u v : u <> v -> len u <> len v \/ exists w, py_dot u w <> py_dot v w.
Proof.
  intros [|(_ & i & Hi & N%equal_false)]%lists_differ; [now left|].
  destruct (Z.eq_dec (len u) (len v)); [right|now left].
  exists (axis (Z.to_nat i)). rewrite !item_nth in N by lia. now rewrite !dot_agrees, !dot_axis.
Qed.

(** * Numbers *)

Lemma inverse_of_numeral p : / of_Z (Zpos p) = Q2Qc (1 # p).
Proof. apply Q2Qc_eq_iff. now rewrite of_Z_spec. Qed.

Lemma quotient_by_positive a b : 0 < b -> 0 < / b /\ / b * b = 1 /\ a * / b * b = a.
Proof.
  intros H. assert (E : / b * b = 1) by (field; intro; linear).
  repeat split; [nonlinear|easy|field; intro; linear].
Qed.

Lemma quotient_cases a b :
  0 < b /\ 0 < / b /\ / b * b = 1 /\ a * / b * b = a \/
  b < 0 /\ / b < 0 /\ / b * b = 1 /\ a * / b * b = a \/ b = 0.
Proof.
  destruct (Qc_dec 0 b) as [[H|H]|]; auto using quotient_by_positive.
  assert (E : / b * b = 1) by (field; intro; linear).
  right. left. repeat split; [easy|nonlinear|easy|field; intro; linear].
Qed.

Lemma quotient_nonneg a b : 0 < b -> 0 <= a -> 0 <= a * / b.
Proof. intros [H _]%(quotient_by_positive a) ?. nonlinear. Qed.

Lemma floor_div_bounds a b : of_Z (floor_div a b) <= a / b /\ a / b < of_Z (floor_div a b + 1).
Proof. unfold Qcle, Qclt. rewrite !of_Z_spec. split; [apply Qfloor_le|apply Qlt_floor]. Qed.

Lemma division_cases a b :
  (b = 0 \/ a = b * (a / b) + a mod b /\ (0 <= a mod b < b \/ b < a mod b <= 0))%Z.
Proof.
  pose proof (Z.div_mod a b). pose proof (Z.mod_pos_bound a b). pose proof (Z.mod_neg_bound a b).
    lia.
Qed.

Lemma power_next q k : (0 <= k)%Z -> q ^ Z.to_nat (k + 1) = q * q ^ Z.to_nat k.
Proof. intros. now replace (Z.to_nat (k + 1)) with (S (Z.to_nat k)) by lia. Qed.

Lemma power_sign q n : q < 0 \/ q = 0 /\ 0 <= q ^ n \/ 0 < q /\ 0 < q ^ n.
Proof.
  destruct (Qc_dec 0 q) as [[H|]|<-]; [right; right|now left|right; left]; (split; [easy|]).
  - induction n; [easy|]. cbn [Qcpower]. nonlinear.
  - apply Qcpower_pos, Qcle_refl.
Qed.

Lemma rationals_differ (a b : Qc) : a <> b -> a < b \/ b < a.
Proof. now destruct (Qc_dec a b) as [[]|]; auto. Qed.

(** * Closing by arithmetic *)

(** Say that each |v|² is not negative, and that u·v is v·u. *)
Ltac about_dots :=
  repeat match goal with
  | _ : seen (py_dot ?v ?v) |- _ =>
      first_time (dot_self v); pose proof (dot_self v)
  | _ : seen (py_dot ?u ?v), _ : seen (py_dot ?v ?u) |- _ =>
      assert_fails (constr_eq u v); first_time (dot_swap u v); first_time (dot_swap v u);
      rewrite (dot_swap v u) in * |-
  end.

Ltac by_linear_arithmetic :=
  lazymatch goal with
  | _ : _ <= _ |- _ => idtac | _ : _ < _ |- _ => idtac | _ : _ = _ :> Qc |- _ => idtac
  end;
  about_dots; gather; spell_out; lra.

Lemma le_by_contradiction a b : (b < a -> False) -> a <= b.
Proof. apply Qcnot_lt_le. Qed.

Lemma lt_by_contradiction a b : (b <= a -> False) -> a < b.
Proof. apply Qcnot_le_lt. Qed.

(** * Rewriting *)

(** A fact in reserve. It is a disjunction, and is split only when the others do not suffice. *)
Definition reserve (P : Prop) := P.

(** Marks an integer at which a fact about every index may be used. *)
Definition an_index (i : Z) := True.

(** Marks a term [f i], which may be the same as some [f j]. *)
Definition applied_to {A} (f : Z -> A) (i : Z) := True.

(** Marks a call whose postconditions are still to be looked up. *)
Definition a_call {A} (call : A) := True.

(** A file's script redefines these. The first unfolds the functions that have neither a loop nor a
    postcondition. The second runs [k] on some call in P of another function. *)
Ltac unfold_plain H := idtac.
Ltac some_call P k := fail.

Ltac unfold_in H :=
  unfold_plain H;
  cbv beta iota zeta delta
    [fst snd is_none Qcabs Qcmin Qcmax Qcdiv Z.b2z has_index demands member count greatest_by] in H.

Ltac lacks t part := lazymatch t with context [part] => fail | _ => idtac end.

(** An equation for [len xs], if xs is built by an operation that has one. *)
Ltac length_of xs :=
  lazymatch xs with
  | @nil ?A => constr:(@len_nil A)
  | ?x :: ?xs => constr:(len_cons x xs)
  | ?xs ++ ?ys => constr:(len_app xs ys)
  | map ?f ?xs => constr:(len_map f xs)
  | range ?n => constr:(len_of_range n)
  | enumerate ?xs => constr:(len_enumerate xs)
  | @zip ?A ?B ?a ?b ?xs ?ys => constr:(@len_zip A B a b xs ys)
  | combine ?xs ?ys => constr:(len_combine xs ys)
  | repeat ?x (Z.to_nat ?n) => constr:(len_repeat x n)
  | py_zero ?n => constr:(zero_yields n I : len xs = Z.max 0 n)
  | py_add ?u ?v => constr:(add_yields u v I : len xs = Z.max (len u) (len v))
  | py_scale ?c ?v => constr:(scale_yields c v I : len xs = len v)
  | py_signed ?x ?l => constr:(signed_yields x l I : len xs = (len x + 1)%Z)
  end.

(** [lia], with what is known of the lengths in the goal. *)
Ltac by_lengths :=
  repeat match goal with |- context [len ?xs] => let E := length_of xs in rewrite E end;
  repeat match goal with
  | |- context [len ?xs] =>
      first_time (len_nonneg xs); pose proof (len_nonneg xs);
      try lazymatch xs with
          | take ?ys ?i => pose proof (len_take_cases ys i); pose proof (len_nonneg ys)
          | drop ?ys ?i => pose proof (len_drop_cases ys i); pose proof (len_nonneg ys)
          end
  end;
  lia.

(** Rewrite H by the rule, if its premise follows from the lengths. *)
Ltac provided rule H :=
  lazymatch type of rule with
  | ?premise -> _ =>
      let G := fresh in assert (G : premise) by by_lengths; rewrite (rule G) in H; clear G
  end.

Ltac rewrite_dot u v H :=
  lazymatch constr:((u, v)) with
  | (_, py_add ?a ?b) => rewrite (dot_add_right a b u) in H
  | (_, py_scale ?c ?a) => rewrite (dot_scale_right a u c) in H
  | (_, py_zero ?n) => rewrite (dot_zero_right u n) in H
  | (py_add ?a ?b, _) => rewrite (dot_add_left a b v) in H
  | (py_scale ?c ?a, _) => rewrite (dot_scale_left a v c) in H
  | (py_zero ?n, _) => rewrite (dot_zero_left v n) in H
  | (?a :: ?u, ?b :: ?v) => rewrite (dot_cons u v a b) in H
  end.

Ltac rewrite_item d xs i H :=
  lazymatch xs with
  | @map ?A ?B ?f ?xs => provided (@item_map A B _ d f xs i) H
  | range ?n => provided (item_range n i) H
  | enumerate ?xs => provided (item_enumerate d xs i) H
  | combine ?xs ?ys => provided (item_combine d xs ys i) H
  | take ?xs ?k => provided (@item_take _ d xs k i) H
  | drop ?xs ?k => provided (@item_drop _ d xs k i) H
  | set_item ?xs ?k ?x => provided (@item_set _ d xs k x i) H
  | repeat ?x (Z.to_nat ?n) => provided (@item_repeat _ d x n i) H
  | ?xs ++ ?ys => provided (@item_app _ d xs ys i) H
  | ?x :: ?xs => provided (@item_cons _ d x xs i) H
  | py_add ?u ?v => unfold py_add in H
  | py_scale ?c ?v => unfold py_scale in H
  | py_zero ?n => unfold py_zero in H
  | _ => lazymatch i with (- _)%Z => provided (@item_from_end _ d xs i) H end
  end.

(** Take a walk along a list past its first item, or apart where two lists are joined. *)
Ltac rewrite_walk P H :=
  lazymatch P with
  | context [@map ?A ?B ?f []] => change (map f []) with (@nil B) in H
  | context [map ?f (?x :: ?xs)] => change (map f (x :: xs)) with (f x :: map f xs) in H
  | context [map ?f (?xs ++ ?ys)] => rewrite (map_app f xs ys) in H
  | context [@filter ?A ?p []] => change (filter p []) with (@nil A) in H
  | context [filter ?p (?x :: ?xs)] =>
      change (filter p (x :: xs)) with (if p x then x :: filter p xs else filter p xs) in H
  | context [filter ?p (?xs ++ ?ys)] => rewrite (filter_app p xs ys) in H
  | context [Qcsum []] => change (Qcsum []) with 0 in H
  | context [Qcsum (?x :: ?xs)] => change (Qcsum (x :: xs)) with (x + Qcsum xs) in H
  | context [Qcsum (?xs ++ ?ys)] => rewrite (Qcsum_of_app xs ys) in H
  | context [Zsum []] => change (Zsum []) with 0%Z in H
  | context [Zsum (?x :: ?xs)] => change (Zsum (x :: xs)) with (x + Zsum xs)%Z in H
  | context [Zsum (?xs ++ ?ys)] => rewrite (Zsum_of_app xs ys) in H
  | context [fold_left ?f [] ?s] => change (fold_left f [] s) with s in H
  | context [fold_left ?f (?x :: ?xs) ?s] =>
      change (fold_left f (x :: xs) s) with (fold_left f xs (f s x)) in H
  | context [fold_left ?f (?xs ++ ?ys) ?s] => rewrite (fold_left_app f xs ys s) in H
  | context [loop ?f ?after [] ?s] => change (loop f after [] s) with (after s) in H
  | context [loop ?f ?after (?x :: ?xs) ?s] =>
      change (loop f after (x :: xs) s) with (f s x (loop f after xs)) in H
  | context [@combine ?A ?B [] ?ys] => change (@combine A B [] ys) with (@nil (A * B)) in H
  | context [@enumerate ?A []] => change (@enumerate A []) with (@nil (Z * A)) in H
  | context [enumerate (?xs ++ [?x])] => rewrite (enumerate_next xs x) in H
  | context [@app ?A [] ?xs] => change ([] ++ xs) with xs in H
  | context [?xs ++ []] => rewrite (app_nil_r xs) in H
  | context [combine (?xs ++ [?x]) (?ys ++ [?y])] => provided (combine_next xs x ys y) H
  end.

Ltac rewrite_power P H :=
  match P with
  | context [Z.pow ?a ?n] =>
      lazymatch n with
      | (?k + 1)%Z => change (k + 1)%Z with (Z.succ k) in H; provided (Z.pow_succ_r a k) H;
          unfold Z.succ in H
      | _ => is_numeral n;
          let product := eval cbv [Z.pow Z.pow_pos Pos.iter] in (fun x => Z.pow x n) in
          change (Z.pow a n) with (product a) in H
      end
  | context [Qcpow ?q ?k] => provided (Qcpow_nonneg q k) H
  | context [Qcpower ?q ?n] =>
      lazymatch n with
      | O => change (q ^ n) with 1 in H
      | S ?k => change (q ^ n) with (q * q ^ k) in H
      | Z.to_nat (?k + 1) => provided (power_next q k) H
      | Z.to_nat ?k => is_numeral k; let m := eval compute in n in change (q ^ n) with (q ^ m) in H
      end
  end.

(** One step of simplifying the hypothesis H, whose statement is P. *)
Ltac rewrite_once P H :=
  match P with
  | context [len ?xs] => let E := length_of xs in rewrite E in H
  | context [py_correct_class ?score ?l] =>
      lazymatch score with
      | py_dot ?w (1 :: ?x) => rewrite (correct_by_score x w l) in H
      | _ => rewrite (correct_class_agrees score l) in H; unfold sign in H
      end
  | context [py_dot ?u ?v] => rewrite_dot u v H
  | context [@zip ?A ?B ?a ?b ?xs ?ys] => provided (@zip_combine A B a b xs ys) H
  | context [@item _ ?d ?xs ?i] => rewrite_item d xs i H
  | context [take ?xs ?k] =>
      lazymatch k with
      | 0%Z => provided (take_none xs k) H
      | (?j + 1)%Z => provided (take_next xs j) H
      | context [len _] => provided (take_all xs k) H
      end
  | context [drop ?xs ?k] =>
      lazymatch k with
      | 0%Z => provided (drop_none xs k) H
      | context [len _] => provided (drop_all xs k) H
      end
  | context [range ?n] =>
      lazymatch n with
      | 0%Z => provided (range_none n) H
      | (?k + 1)%Z => lacks P @loop; provided (range_next k) H
      end
  | context [skipn (position ?xs ?i) (take ?xs ?j)] => provided (slice_between xs i j) H
  | context [(?n - 0)%Z] => rewrite (Z.sub_0_r n) in H
  | context [/ of_Z (Zpos ?p)] => rewrite (inverse_of_numeral p) in H
  | _ => first [rewrite_walk P H|rewrite_power P H]
  end.

(** * What is known of each operation. New facts become premises of the goal *)

Lemma reserved (P Q : Prop) : P \/ ~ P -> (P -> Q) -> reserve (~ P \/ P /\ Q).
Proof. unfold reserve. tauto. Qed.

(** Add the conclusion of the rule if its premise about integers holds, and else keep it in
    reserve. *)
Ltac assuming rule :=
  lazymatch type of rule with
  | ?premise -> ?fact =>
      let G := fresh in
      first [assert (G : premise) by by_lengths; generalize (rule G)
            |assert (G : premise \/ ~ premise) by (clear; lia); generalize (reserved _ _ G rule)];
      clear G
  end.

Ltac in_reserve fact := let P := type of fact in generalize (fact : reserve P).

Ltac about_length xs :=
  generalize (len_nonneg xs);
  lazymatch xs with
  | filter ?p ?ys => generalize (len_filter p ys); in_reserve (filter_empty_or_not p ys)
  | take ?ys ?i =>
      let G := fresh in
      first [assert (G : (0 <= i <= len ys)%Z) by by_lengths; generalize (len_take ys i G); clear G
            |generalize (len_take_cases ys i)]
  | drop ?ys ?i => generalize (len_drop_cases ys i)
  | set_item ?ys ?i ?x => assuming (set_item_yields ys i x : _ -> len xs = len ys)
  | _ => idtac
  end.

Ltac about_quotient a b :=
  let G := fresh in
  tryif assert (G : 0 < b) by (apply lt_by_contradiction; intro; by_linear_arithmetic)
  then (
    generalize (quotient_by_positive a b G);
    try (let A := fresh in
         assert (A : 0 <= a) by (apply le_by_contradiction; intro; by_linear_arithmetic);
         generalize (quotient_nonneg a b G A); clear A);
    clear G)
  else generalize (quotient_cases a b).

Ltac about_extreme t cases :=
  lazymatch t with context [@len Qc _] => idtac | _ => in_reserve cases end.

Ltac note f i := assert (applied_to f i) by exact I.

Ltac note_integers call :=
  lazymatch call with
  | ?f ?a => lazymatch type of a with Z => note f a | _ => idtac end; note_integers f
  | _ => idtac
  end.

Ltac about_operations P :=
  repeat match P with
  | context [len ?xs] => first_time (len xs); about_length xs
  | context [py_dot ?u ?v] =>
      first_time (py_dot u v);
      lazymatch constr:((u, v)) with
      | (py_signed ?x ?l, py_signed ?x ?l) => generalize (signed_nonzero_length x l)
      | _ => idtac
      end
  | context [@item ?A ?d ?xs ?i] =>
      first_time (@item A d xs i); note (@item A d xs) i; generalize (I : an_index i);
      assuming (@item_in A d xs i)
  | context [?a * / ?b] => first_time (a * / b); about_quotient a b
  | context [least ?xs] => first_time (least xs); assuming (least_bounds xs)
  | context [greatest ?xs] => first_time (greatest xs); assuming (greatest_bounds xs)
  | context [@least_by ?A ?d ?key ?xs] =>
      first_time (@least_by A d key xs); assuming (@least_by_bounds A d key xs)
  | context [@index_of ?A ?e ?x ?xs] =>
      first_time (@index_of A e x xs); generalize (index_cases x xs)
  | context [floor_div ?a ?b] => first_time (floor_div a b); generalize (floor_div_bounds a b)
  | context [Z.div ?a ?b] => first_time (a / b)%Z; generalize (division_cases a b)
  | context [Z.modulo ?a ?b] => first_time (a / b)%Z; generalize (division_cases a b)
  | context [Z.pow ?a ?k] =>
      first_time (a ^ k)%Z; note (Z.pow a) k;
      assuming (fun H : (0 < a /\ 0 <= k)%Z => Z.pow_pos_nonneg a k (proj1 H) (proj2 H))
  | context [Qcpower ?q ?n] => first_time (q ^ n); generalize (power_sign q n)
  | context [Z.max ?a ?b] => first_time (Z.max a b); about_extreme (Z.max a b) (Z.max_spec a b)
  | context [Z.min ?a ?b] => first_time (Z.min a b); about_extreme (Z.min a b) (Z.min_spec a b)
  | context [Z.abs ?a] => first_time (Z.abs a); in_reserve (Z.abs_spec a)
  | context [take ?xs ?i] => first_time (take xs i); note (take xs) i
  | context [drop ?xs ?i] => first_time (drop xs i); note (drop xs) i
  | context [range ?n] => first_time (range n); note range n
  | context [Z.to_nat ?n] => first_time (Z.to_nat n); note Z.to_nat n
  | _ => some_call P ltac:(fun call =>
      first_time call; note_integers call; generalize (I : a_call call))
  end.
