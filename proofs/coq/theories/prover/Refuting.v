(** The tactic [settle], which proves that a test is true by refuting that it is false.

    It takes the facts apart, simplifies each as Rewriting.v says, uses each fact about all the
    items of a list on the items in sight, and splits into cases until arithmetic finds a
    contradiction in each.

    Facts that are still to be looked at wait as premises of the goal. *)

From Certron Require Export Rewriting.

(** * Kinds of hypothesis *)

(** Wherever a occurs, write b. *)
Definition replaced {A} (a b : A) := a = b.

(** The proved postconditions of the function f. *)
Definition promises {F} (f : F) (P : Prop) := P.

(** A postcondition of one call, under the preconditions that are still to be shown. *)
Definition promised (P : Prop) := P.

(** Any fact about the program, which is no concern of these tactics. *)
Definition aside (P : Prop) := P.

Definition at_every_index (n : Z) (P : Z -> Prop) := forall i, (0 <= i < n)%Z -> P i.

Ltac is_fact P :=
  lazymatch P with
  | seen _ => fail | aside _ => fail | promises _ _ => fail | applied_to _ _ => fail | _ => idtac
  end;
  lazymatch type of P with Prop => idtac end.

(** Send the facts that mention t back, to be looked at again. *)
Ltac reconsider t :=
  repeat match goal with
  | H : ?P |- _ => lazymatch P with context [t] => is_fact P; revert H end
  | H : seen (py_dot ?u ?v) |- _ => lazymatch constr:((u, v)) with context [t] => clear H end
  end.

Lemma pair_cases {A B} (p : A * B) : exists a b, p = (a, b).
Proof. destruct p. eauto. Qed.

Ltac split_on c :=
  lazymatch c with
  | context [match ?inner with _ => _ end] => first [split_on inner|split_on_whole c]
  | _ => split_on_whole c
  end
with split_on_whole c :=
  reconsider c;
  tryif is_var c then destruct c else (let E := fresh "E" in destruct c eqn:E; revert E);
  repeat match goal with x : (_ * _)%type |- _ => destruct x end.

(** * Taking one fact apart *)

Ltac instantiate_each :=
  repeat match goal with
  | H : forall y, In y ?xs -> @?P y, G : In ?x ?xs |- _ =>
      let fact := eval cbv beta in (P x) in first_time fact; generalize (H x G : fact)
  end.

(** What is said of the items of these lists is said by index. *)
Ltac is_indexed xs :=
  lazymatch xs with
  | take _ _ => idtac | drop _ _ => idtac | combine _ _ => idtac | zip _ _ => idtac
  | enumerate _ => idtac | range _ => idtac | set_item _ _ _ => idtac
  | py_add _ _ => idtac | py_scale _ _ => idtac | py_zero _ => idtac
  end.

Ltac exchange H fact := generalize fact; clear H.

Ltac keep H P :=
  tryif (match goal with G : P |- _ => assert_fails (constr_eq G H) end) then clear H else idtac.

Ltac absorb_all_of xs Q H :=
  lazymatch xs with
  | [] => clear H
  | ?x :: ?xs => exchange H (all_cons Q x xs H)
  | ?xs ++ ?ys => exchange H (all_app Q xs ys H)
  | map ?f ?xs => exchange H (all_map Q f xs H)
  | flat_map ?f ?xs => exchange H (all_flat_map Q f xs H)
  | filter ?p ?xs => exchange H (all_filter Q p xs H)
  | _ =>
      tryif is_indexed xs
      then exchange H (all_items Q xs H : at_every_index (len xs) (fun i => Q (item xs i)))
      else (let P := type of H in keep H P; instantiate_each)
  end.

Ltac absorb_member x xs H :=
  lazymatch xs with
  | [] => destruct H
  | ?y :: ?ys => exchange H (in_inv H)
  | range ?n => generalize (I : an_index x); exchange H (proj1 (in_range n x) H)
  | repeat ?y ?n => exchange H (repeat_spec n y x H)
  | set_item ?ys ?k ?y => exchange H (in_set_item ys k y x H)
  | _ =>
      first [let same := meaning (In x xs) in exchange H (proj1 same H)
            |is_indexed xs; exchange H (in_item xs x H)
            |generalize (in_nonempty x xs H); instantiate_each]
  end.

Ltac is_built t :=
  lazymatch t with
  | (_, _) => idtac | Some _ => idtac | None => idtac | true => idtac | false => idtac
  | [] => idtac | _ :: _ => idtac | _ ++ _ => idtac | map _ _ => idtac
  | py_add _ _ => idtac | py_scale _ _ => idtac | py_zero _ => idtac
  end.

Ltac eliminate x value H := is_var x; lacks value x; change (aside (x = value)) in H; reconsider x;
  unfold aside in H; subst x.

Ltac orient a b H :=
  lacks b a; change (aside (a = b)) in H; reconsider a; change (replaced a b) in H.

Ltac absorb_equation A a b H :=
  first
  [ constr_eq a b; clear H
  | lazymatch constr:((a, b)) with
    | ((_, _), (_, _)) => apply pair_equal_spec in H; revert H
    | (Some ?x, Some ?y) =>
        exchange H (f_equal (fun o => match o with Some z => z | None => x end) H)
    end
  | is_built a; is_built b; discriminate H
  | eliminate a b H
  | symmetry in H; eliminate b a H
  | lazymatch A with Qc => idtac | Z => idtac end; keep H (a = b)
  | try lazymatch A with list _ => generalize (f_equal len H) end;
    first [assert_fails (idtac; is_built a); orient a b H
          |symmetry in H; assert_fails (idtac; is_built b); orient b a H
          |idtac] ].

Lemma pairs_differ {A B} `{Equal A} (a c : A) (b d : B) : (a, b) <> (c, d) -> a <> c \/ b <> d.
Proof. destruct (decide a c); [right|left]; congruence. Qed.

Lemma truths_differ (a b : bool) : a <> b -> a = true /\ b = false \/ a = false /\ b = true.
Proof. destruct a, b; tauto. Qed.

Lemma truths_agree (a b : bool) : a = b -> a = true /\ b = true \/ a = false /\ b = false.
Proof. destruct a, b; auto. Qed.

Ltac absorb_difference A a b H :=
  tryif constr_eq a b then destruct (H eq_refl) else
  lazymatch A with
  | Qc => exchange H (rationals_differ a b H)
  | Z => in_reserve (not_Zeq a b H)
  | bool => exchange H (truths_differ a b H)
  | list _ =>
      lazymatch constr:((a, b)) with
      | context [py_add] => in_reserve (vectors_differ a b H)
      | context [py_scale] => in_reserve (vectors_differ a b H)
      | _ => in_reserve (lists_differ a b H)
      end
  | _ =>
      lazymatch constr:((a, b)) with
      | ((_, _), (_, _)) => exchange H (pairs_differ _ _ _ _ H)
      | (Some ?x, Some ?y) => exchange H ((fun E => H (f_equal Some E)) : x <> y)
      | _ => idtac
      end
  end.

Ltac simplify_once P H :=
  first
  [ match goal with
    | R : replaced ?a ?b |- _ => lazymatch P with context [a] => rewrite (R : a = b) in H end
    end
  | rewrite_once P H ].

(** A fact with no connective at its head. Its operations are looked at before it is used. *)
Ltac absorb_atom P H :=
  first
  [ simplify_once P H; revert H
  | about_operations P; use_atom P H ]
with use_atom P H :=
  first
  [ match P with
    | context [match ?p with (_, _) => _ end] =>
        lazymatch p with context [match _ with _ => _ end] => fail | _ => idtac end;
        revert H; split_on_whole p
    end
  | lazymatch P with
    | context [match _ with _ => _ end] =>
        tryif (match P with context [match ?c with _ => _ end] => let _ := type of c in idtac end)
        then idtac else use_plain P H
    | _ => use_plain P H
    end ]
with use_plain P H :=
  lazymatch P with
  | In ?x ?xs => absorb_member x xs H
  | @eq ?A ?a ?b => absorb_equation A a b H
  | not (@eq ?A ?a ?b) => absorb_difference A a b H
  | _ => keep H P
  end.

Ltac absorb_fact H :=
  unfold_in H;
  let P := type of H in
  lazymatch P with
  | True => clear H
  | False => destruct H
  | _ /\ _ => let G := fresh "H" in destruct H as [H G]; revert H G
  | _ \/ _ => keep H P
  | exists _, _ => let x := fresh "x" in destruct H as [x H]; revert H; unpack x
  | _ && _ = true => apply andb_prop in H; revert H
  | _ && _ = false => apply andb_false_iff in H
  | _ || _ = true => apply orb_true_iff in H
  | _ || _ = false => apply orb_false_iff in H; revert H
  | negb _ = true => apply negb_true_iff in H; revert H
  | negb _ = false => apply negb_false_iff in H; revert H
  | Z.eqb ?a ?b = false => exchange H (proj1 (Z.eqb_neq a b) H)
  | forallb ?p ?xs = false => exchange H (or_introl (forallb_fails p xs H) : _ \/ False)
  | existsb ?p ?xs = true => exchange H (or_introl (proj1 (existsb_exists p xs) H) : _ \/ False)
  | existsb ?p ?xs = false => exchange H (existsb_none p xs H)
  | forall y, In y ?xs -> @?Q y =>
      first [lazymatch xs with range _ => fail | _ => simplify_once xs H; revert H end
            |about_operations xs; absorb_all_of xs Q H]
  | _ = true => absorb_test P H
  | _ = false => absorb_test P H
  | @eq bool ?a ?b =>
      lazymatch a with
      | true => symmetry in H; revert H
      | false => symmetry in H; revert H
      | _ => exchange H (truths_agree a b H)
      end
  | py_dot ?u ?v < _ => (* expanding it would hide that it is a square *)
      try (constr_eq u v; is_built v; first_time (dot_self v); generalize (dot_self v));
      absorb_atom P H
  | ~ (_ /\ _) => (* an index is out of a range, and so may now equal another *)
      repeat match goal with G : seen (applied_to _ _, _) |- _ => clear G end
  | _ => absorb_atom P H
  end
with absorb_test P H := first [let same := meaning P in exchange H (proj1 same H)|absorb_atom P H].

Ltac applied H call :=
  lazymatch call with ?f ?a => let G := applied H f in constr:(G a) | _ => H end.

(** Look at the first premise of the goal. *)
Ltac absorb_next :=
  lazymatch goal with
  | |- ?P -> _ =>
      let H := fresh "H" in
      intro H;
      lazymatch P with
      | aside _ => idtac
      | an_index _ => keep H P
      | reserve _ => idtac
      | promised _ => idtac
      | at_every_index _ _ => idtac
      | replaced ?a ?b => exchange H (H : a = b)
      | a_call ?call =>
          clear H;
          let f := head call in
          repeat match goal with
          | G : promises f ?Q |- _ =>
              first_time (G, call);
              let fact := applied (G : Q) call in
              let R := type of fact in generalize (fact : promised R)
          end
      | _ => absorb_fact H
      end
  end.

Ltac absorb_premises := repeat absorb_next.

(** * The search *)

Lemma by_refuting (b : bool) : (b = false -> False) -> b = true.
Proof. now destruct b. Qed.

Lemma met_or_not (b : bool) (Q : Prop) : (b = true -> Q) -> reserve (b = false \/ promised Q).
Proof. destruct b; [right|left]; [now apply H|easy]. Qed.

Ltac by_arithmetic := first [lia|by_linear_arithmetic].

Ltac split_once :=
  match goal with
  | H : ?P |- _ =>
      lazymatch P with
      | _ \/ _ => destruct H as [H|H]; revert H
      | reserve _ => fail
      | promised _ => fail
      | at_every_index _ _ => fail
      | forall _, _ => fail
      | context [match _ with _ => _ end] =>
          is_fact P; match P with context [match ?c with _ => _ end] => split_on c end
      end
  end.

(** Make one term of [f a] and [f b] where a and b are equal, or write a as [b + 1]. *)
Ltac align f a b :=
  let E := fresh in
  first [assert (E : a = b) by lia|lacks a (b + 1)%Z; assert (E : a = (b + 1)%Z) by lia];
  lazymatch type of E with
  | _ = ?c =>
      first [eliminate a c E
            |lacks c a; change (aside (a = c)) in E; reconsider (f a); unfold aside in E;
             rewrite (f_equal f E); clear E]
  end.

Ltac align_terms :=
  match goal with
  | H : applied_to ?f ?a, _ : applied_to ?g ?b |- _ =>
      constr_eq f g; assert_fails (constr_eq a b); first_time (applied_to f a, b);
      try (clear H; align f a b)
  end.

(** Rules whose premises could not be shown when the fact was first met. *)
Ltac simplify_again :=
  match goal with
  | H : ?P |- _ =>
      is_fact P;
      lazymatch P with
      | reserve _ => fail | at_every_index _ _ => fail | forall _, _ => fail | _ => idtac
      end;
      match P with
      | context [@item _ ?d ?xs ?i] => rewrite_item d xs i H
      | context [take ?xs ?k] => first [provided (take_all xs k) H|provided (take_none xs k) H]
      | context [drop ?xs ?k] =>
          first [provided (drop_all xs k) H|provided (drop_none xs k) H
                |lazymatch goal with _ : context [drop xs (k + 1)] |- _ =>
                    provided (drop_first xs k) H end]
      | context [range ?n] => provided (range_none n) H
      | _ => rewrite_once P H
      end;
      revert H
  end.

(** Use each fact about every index at each index in sight. That may bring new ones into sight. *)
Ltac instantiate_indices :=
  lazymatch goal with _ : at_every_index _ _ |- _ => idtac end;
  first [first_time (an_index 1)|first_time (an_index 2)|first_time (an_index 3)];
  repeat match goal with
  | _ : at_every_index _ ?P, G : In ?x ?xs |- _ =>
      lazymatch P with context [xs] => idtac end;
      lazymatch x with context [item xs] => fail | _ => idtac end;
      lazymatch goal with
      | _ : replaced (item xs _) x |- _ => fail | _ : item xs _ = x |- _ => fail | _ => idtac
      end;
      first_time (In x xs, I); generalize (in_item xs x G)
  | H : at_every_index ?n ?P, _ : an_index ?i |- _ =>
      first_time (P, i);
      tryif assert_succeeds (assert (~ (0 <= i < n)%Z) by by_lengths) then idtac
      else assuming (H i : (0 <= i < n)%Z -> P i)
  end.

(** A list of which something is known for all items, and of which no item is in sight. *)
Ltac look_at_first_item :=
  match goal with
  | _ : forall y, In y ?xs -> _ |- _ =>
      lazymatch goal with _ : In _ xs |- _ => fail | _ => idtac end;
      let G := fresh in
      assert (G : (0 <= 0 < len xs)%Z) by by_lengths; first_time (xs, O);
      exchange G (item_in xs 0 G)
  end.

Ltac by_labels :=
  match goal with
  | _ : seen (py_dot ?w (py_signed ?x ?l)), _ : seen (py_dot ?w (1 :: ?x)) |- _ =>
      first_time (score_by_label x w l); generalize (score_by_label x w l)
  | _ : seen (py_dot (py_signed ?x ?l) (py_signed ?x ?l)), _ : seen (py_dot ?x ?x) |- _ =>
      first_time (signed_self x l); generalize (signed_self x l)
  end.

Ltac draw_on_reserve := match goal with H : reserve ?P |- _ => exchange H (H : P) end.

Ltac settle_simply := fail. (* defined below, and needed here for preconditions *)

(** A function's result often has the length that its loop starts from. *)
Ltac length_is_kept :=
  match goal with
  | _ : seen (len ?call) |- _ =>
      some_call call ltac:(fun found => constr_eq found call);
      first_time (len call, I);
      let f := head call in
      let G := fresh in
      try (
        lazymatch eval cbv beta zeta delta [f] in call with
        | context [fold_left ?step ?xs ?s] =>
            let L := type of s in
            let kept := constr:(fun v : L => (len v =? len s)%Z = true) in
            assert (G : kept (fold_left step xs s))
              by (apply (fold_rule kept kept step xs s);
                  [apply Z.eqb_refl
                  |let x := fresh "x" in
                   intros ? x; unpack x; unfold such; absorb_premises; settle_simply
                  |easy]);
            cbv beta in G; apply Z.eqb_eq in G;
            cut (len call = len s); [clear G|revert G; cbv beta zeta delta [f]; by_lengths]
        end)
  end.

(** Take the postconditions of the calls in sight, where their preconditions hold. *)
Ltac collect :=
  absorb_premises;
  repeat (
    lazymatch reverse goal with
    | H : promised ?P |- _ =>
        lazymatch P with
        | ?test = true -> ?Q =>
            let G := fresh in
            tryif assert (G : test = true)
              by (repeat match goal with H : promised _ |- _ => clear H end; settle_simply)
            then (exchange H (H G : promised Q); clear G)
            else exchange H (met_or_not test Q H)
        | ?a || ?b = true => exchange H (orb_prop a b H : reserve (a = true \/ b = true))
        | _ => exchange H (H : P)
        end
    | _ => length_is_kept
    end;
    absorb_premises).

Ltac reveal call :=
  let f := head call in
  first_time (f, I); reconsider f; cbv delta [f]; absorb_premises.

Ltac with_call k :=
  match goal with
  | H : ?P |- _ => lazymatch P with reserve _ => fail | _ => is_fact P; some_call P k end
  end.

(** Look inside a function that is called on a list of which one end is known. *)
Ltac reveal_on_known_end :=
  let rec has_known_end call :=
    lazymatch call with
    | _ [] => idtac | _ (_ ++ [_]) => idtac | _ (_ :: _) => idtac
    | ?f _ => has_known_end f
    end in
  with_call ltac:(fun call => has_known_end call; reveal call).

(** Refute the context without the reserve, or hand each case that is left to [k]. [fuel] bounds the
    depth, and [k] is given what remains of it. *)
Ltac refute_then fuel k :=
  collect;
  lazymatch fuel with
  | S ?less =>
      tryif by_arithmetic then idtac else
      tryif first [reveal_on_known_end|split_once|simplify_again
                  |progress (repeat (align_terms; absorb_premises))
                  |instantiate_indices|look_at_first_item|by_labels]
      then refute_then less k else k less
  end.

(** Splitting on a fact that does not matter doubles the work. So at first a fact in reserve is used
    only if one of its cases is quickly refuted. *)
Ltac use_reserve_if_free :=
  match goal with
  | H : reserve (?A \/ ?B) |- _ =>
      first_time (A \/ B);
      let quickly := (solve [refute_then 12%nat ltac:(fun _ => fail)]) in
      first [destruct H as [H|H]; revert H; [quickly|]
            |destruct H as [H|H]; revert H; [|quickly]
            |idtac]
  end.

Ltac refute_freely fuel k :=
  refute_then fuel ltac:(fun less =>
    repeat lazymatch goal with |- False => use_reserve_if_free end;
    lazymatch goal with |- False => k less | _ => refute_freely less k end).

Ltac refute_with_reserve fuel k :=
  refute_then fuel ltac:(fun less =>
    tryif draw_on_reserve then refute_with_reserve less k else k less).

(** Refute the context, with the tactic [last] where all else fails. *)
Ltac refute fuel last :=
  refute_freely fuel ltac:(fun less =>
    first [last less|draw_on_reserve; refute_with_reserve less last]).

Ltac depth := constr:(60%nat).

Ltac is_known :=
  cbv beta iota zeta;
  lazymatch goal with
  | |- ?P =>
      match goal with
      | H : aside ?Q |- _ => let R := eval cbv beta iota zeta in Q in constr_eq P R; exact H
      end
  end.

Ltac for_each_part solve_it :=
  repeat match goal with H : ?A \/ ?B |- _ => change (reserve (A \/ B)) in H end;
  let H := fresh in
  lazymatch goal with
  | |- ?test = true =>
      assert (H : seen test) by exact I; unfold_in H;
      lazymatch type of H with seen ?plain => clear H; change (plain = true) end
  end;
  repeat lazymatch goal with |- _ && _ = true => apply andb_true_intro; split end;
  solve_it.

Ltac refute_simply := let d := depth in refute d ltac:(fun _ => fail).

Ltac settle_simply ::=
  first [is_known|for_each_part ltac:(idtac; apply by_refuting; refute_simply)].

(** * Nonlinear arithmetic *)

Ltac Cauchy_Schwarz_facts :=
  repeat match goal with
  | _ : seen (py_dot ?u ?u), _ : seen (py_dot ?v ?v), _ : seen (py_dot ?u ?v) |- _ =>
      assert_fails (constr_eq u v); first_time (dot_squared u v); first_time (dot_squared v u);
      pose proof (dot_squared u v)
  end.

Ltac by_two_facts :=
  about_dots; Cauchy_Schwarz_facts; gather;
  lazymatch goal with |- context [Qmult] => spell_out; nra end.

Ltac by_three :=
  about_dots;
  first [gather; by_three_facts|progress Cauchy_Schwarz_facts; gather; by_three_facts].

(** * Sums *)

(** A sum of terms that are not negative is not negative, and is at least each of them. *)
Ltac bound_terms :=
  let bound xs rule :=
    first_time (rule xs);
    lazymatch type of (rule xs) with
    | ?premise -> _ =>
        let G := fresh in
        try (assert (G : premise)
               by (apply by_refuting; let d := depth in
                   refute d ltac:(fun _ => by_two_facts));
             exchange G (rule xs G))
    end in
  match goal with
  | H : ?P |- _ =>
      is_fact P;
      match P with
      | context [Qcsum ?xs] => bound xs Qcsum_bounds_terms
      | context [Zsum ?xs] => bound xs Zsum_bounds_terms
      end
  end.

Definition varied {A} (xs : list A) := xs.

Ltac vary_list xs :=
  lazymatch xs with
  | map ?f ?xs => let ys := vary_list xs in constr:(map f ys)
  | filter ?p ?xs => let ys := vary_list xs in constr:(filter p ys)
  | _ => constr:(varied xs)
  end.

(** Mark the lists that t sums or counts, but not in a divisor or within another sum. *)
Ltac vary t :=
  lazymatch t with
  | Qcsum ?xs => let ys := vary_list xs in constr:(Qcsum ys)
  | Zsum ?xs => let ys := vary_list xs in constr:(Zsum ys)
  | len ?xs => let ys := vary_list xs in constr:(len ys)
  | / _ => t
  | if ?c then ?a else ?b => let a := vary a in let b := vary b in constr:(if c then a else b)
  | ?f ?a =>
      let g := vary f in
      let is_scalar :=
        lazymatch type of a with Qc => true | Z => true | bool => true | _ => false end in
      lazymatch is_scalar with true => let b := vary a in constr:(g b) | false => constr:(g a) end
  | _ => t
  end.

Ltac is_about_sums t :=
  lazymatch t with
  | context [Qcsum] => idtac | context [Zsum] => idtac
  | context [len (filter _ _)] => idtac | context [len (map _ (filter _ _))] => idtac
  end.

(** Prove a test on sums over lists of one length, by induction on their terms. *)
Ltac sum_by_terms solve_it :=
  lazymatch goal with |- ?t = true => let u := vary t in change (u = true) end;
  match goal with
  | |- context [varied ?xs] =>
      first_time (varied xs);
      let indices := fresh "indices" in
      pose (indices := range (len xs));
      repeat match goal with
      | |- context [varied ?ys] =>
          let L := fresh in
          assert (L : len ys = len xs) by (first [reflexivity|by_lengths]);
          rewrite (as_items ys _ L : varied ys = map (item ys) indices); clear L
      end;
      unfold varied;
      lazymatch goal with
      | |- ?t = true =>
          lazymatch eval pattern indices in t with ?P _ => refine (term_by_term (len xs) P _ _) end
      end;
      clear indices;
      [|intros ? ?]; cbv beta; absorb_premises; apply by_refuting; solve_it
  end.

(** * Looking inside a function that has a loop or a postcondition *)

(** The call is compared with another, or is known to give None or not to. *)
Ltac is_compared call :=
  lazymatch goal with
  | _ : call <> _ |- _ => idtac | _ : _ <> call |- _ => idtac
  | _ : replaced _ call |- _ => idtac | _ : replaced call None |- _ => idtac
  | _ : replaced call (Some _) |- _ => idtac
  end.

Ltac take_one_turn k :=
  match goal with
  | H : ?P |- _ =>
      is_fact P;
      match P with
      | context [loop ?body ?after (range ?n) ?s] =>
          let G := fresh in
          assert (G : (0 < n)%Z) by lia; change (aside (0 < n)%Z) in G;
          reconsider (loop body after (range n) s);
          rewrite (loop_turn body after n s (fun _ => eq_refl) G); clear G; k
      end
  end.

Ltac refute_fully fuel :=
  refute_then fuel ltac:(fun less => first [by_two_facts|refute less last_resorts])
with last_resorts fuel :=
  first
  [ by_two_facts
  | tryif with_call ltac:(fun call => is_compared call; reveal call)
    then first [take_one_turn ltac:(idtac; solve [refute_then fuel ltac:(fun _ => fail)])
               |take_one_turn ltac:(idtac; refute_fully fuel)|refute_fully fuel]
    else tryif progress (repeat (bound_terms; absorb_premises)) then refute_fully fuel
    else first [by_three|tryif with_call reveal then refute_fully fuel else fail] ].

(** Prove a goal [test = true], whose premises have been absorbed. *)
Ltac settle :=
  let d := depth in
  first
  [ is_known
  | for_each_part ltac:(idtac;
      lazymatch goal with
      | |- ?test = true =>
          tryif is_about_sums test
          then first [apply by_refuting; refute_then d ltac:(fun _ => by_two_facts)
                     |sum_by_terms ltac:(idtac; refute_freely d ltac:(fun _ => by_two_facts))
                     |apply by_refuting; refute_fully d
                     |sum_by_terms ltac:(idtac; refute_fully d)]
          else (apply by_refuting; refute_fully d)
      end) ].
