(** The tactic [returns], which runs translated code on symbols to show that it does not raise.

    It splits on each test, follows each call of a helper, and tries to close what is left with
    lengths and linear arithmetic. It leaves the goals that it cannot close, a whole loop among
    them: go on with [invariant I], or with [invariant usual]. Teach it a function with an instance
    of [Yields], and a last resort with [Hint Resolve ... : returns]. It also proves such instances. *)

From Certron Require Export Builtins.

(** Under the premise, the value of the call has the shape. *)
Class Yields {A} (call : A) (premise : Prop) (shape : A -> Prop) := yields : premise -> shape call.
#[global] Hint Mode Yields + + - - : typeclass_instances.

Definition seen {A} (_ : A) := True.
Definition such {A} (value : A) (P : A -> Prop) := P value.

Lemma loop_rule {S A R} (I : S -> Prop) (P : R -> Prop) body after (xs : list A) s : I s ->
  (forall s x next, I s -> In x xs -> (forall s, I s -> such (next s) P) -> such (body s x next) P) ->
  (forall s, I s -> such (after s) P) -> such (loop body after xs s) P.
Proof. intros Hs Hbody Hafter. revert s Hs. induction xs; cbn in *; auto 7. Qed.

Lemma fold_rule {S A} (I P : S -> Prop) step (xs : list A) s : I s ->
  (forall s x, I s -> In x xs -> such (step s x) I) -> (forall s, I s -> P s) ->
  P (fold_left step xs s).
Proof. unfold such. intros Hs Hstep Hafter. revert s Hs. induction xs; cbn in *; auto 7. Qed.

(** * Tests as propositions *)

Lemma equal_false {A} `{Equal A} (a b : A) : equal a b = false <-> a <> b.
Proof. destruct (equal_spec a b); now split. Qed.

Lemma Qcleb_false a b : Qcleb a b = false <-> b < a.
Proof. rewrite <- Qcltb_iff. symmetry. apply negb_true_iff. Qed.

Lemma Qcltb_false a b : Qcltb a b = false <-> b <= a.
Proof. rewrite <- Qcleb_iff. apply negb_false_iff. Qed.

Lemma has_index_iff {A} (xs : list A) i : has_index xs i = true <-> (- len xs <= i < len xs)%Z.
Proof. unfold has_index. now rewrite andb_true_iff, Z.leb_le, Z.ltb_lt. Qed.

Lemma in_zip {A B} `{Default A, Default B} (xs : list A) (ys : list B) x y :
  In (x, y) (zip xs ys) -> len xs = len ys -> In x xs /\ In y ys.
Proof. intros G L. rewrite zip_combine in G by easy. eauto using in_combine_l, in_combine_r. Qed.

Lemma in_enumerated {A} (xs : list A) i x : In (i, x) (enumerate xs) -> (0 <= i < len xs)%Z /\ In x xs.
Proof. intros H. split; [eapply in_range, in_combine_l, H|eapply in_combine_r, H]. Qed.

Lemma all_cons {A} (P : A -> Prop) x xs :
  (forall y, In y (x :: xs) -> P y) -> P x /\ forall y, In y xs -> P y.
Proof. auto with datatypes. Qed.

Lemma all_app {A} (P : A -> Prop) xs ys :
  (forall y, In y (xs ++ ys) -> P y) -> (forall y, In y xs -> P y) /\ forall y, In y ys -> P y.
Proof. auto with datatypes. Qed.

Lemma in_nonempty {A} (x : A) xs : In x xs -> (0 < len xs)%Z.
Proof. now destruct xs. Qed.

Lemma of_Z_nonzero n : n <> 0%Z -> of_Z n <> 0.
Proof. now intros H E%(of_Z_inj n 0). Qed.

(** An equivalence with P on its left, if P is the outcome of a built-in test or a membership. *)
Ltac meaning P :=
  lazymatch P with
  | ?a && ?b = true => constr:(andb_true_iff a b)
  | ?a && ?b = false => constr:(andb_false_iff a b)
  | ?a || ?b = true => constr:(orb_true_iff a b)
  | ?a || ?b = false => constr:(orb_false_iff a b)
  | negb ?a = true => constr:(negb_true_iff a)
  | negb ?a = false => constr:(negb_false_iff a)
  | @equal ?A ?e ?a ?b = true => constr:(@equal_iff A e a b)
  | @equal ?A ?e ?a ?b = false => constr:(@equal_false A e a b)
  | @member ?A ?e ?a ?xs = true => constr:(@member_iff A e a xs)
  | Z.eqb ?a ?b = true => constr:(Z.eqb_eq a b)
  | Z.leb ?a ?b = true => constr:(Z.leb_le a b)
  | Z.leb ?a ?b = false => constr:(Z.leb_gt a b)
  | Z.ltb ?a ?b = true => constr:(Z.ltb_lt a b)
  | Z.ltb ?a ?b = false => constr:(Z.ltb_ge a b)
  | Qcleb ?a ?b = true => constr:(Qcleb_iff a b)
  | Qcleb ?a ?b = false => constr:(Qcleb_false a b)
  | Qcltb ?a ?b = true => constr:(Qcltb_iff a b)
  | Qcltb ?a ?b = false => constr:(Qcltb_false a b)
  | has_index ?xs ?i = true => constr:(has_index_iff xs i)
  | forallb ?f ?xs = true => constr:(forallb_forall f xs)
  | In ?i (range ?n) => constr:(in_range n i)
  | In ?x (?xs ++ ?ys) => constr:(in_app_iff xs ys x)
  | In ?y (map ?f ?xs) => constr:(in_map_iff f xs y)
  | In ?y (flat_map ?f ?xs) => constr:(in_flat_map f xs y)
  | In ?x (filter ?f ?xs) => constr:(filter_In f x xs)
  end.

Ltac head t := lazymatch t with ?f _ => head f | _ => t end.

(** A call's body, if it is one of Hazards.v or the hints say to unfold it. *)
Ltac opened t :=
  let f := head t in
  lazymatch eval cbv beta delta [f] in t with
  | demands ?test => test
  | ?body => let _ := constr:(ltac:(progress autounfold with returns; exact I) : seen t) in body
  end.

Ltac first_time t :=
  lazymatch goal with _ : seen t |- _ => fail | _ => assert (seen t) by exact I end.

Ltac tidy := cbv beta iota zeta delta [demands Qcabs Qcmin Qcmax]; cbn [fst snd is_none].
Ltac run := fail. (* defined below, and needed here for premises *)

(** * Hypotheses. Those still to be looked at wait as premises of the goal *)

Ltac recall t :=
  first_time t;
  let H := fresh in
  eassert (H : Yields t _ _) by typeclasses eauto;
  lazymatch type of H with
  | Yields _ ?premise _ =>
      let G := fresh in
      assert (G : premise) by (clear H; solve [run]); generalize (H G); clear H G
  end.

Ltac recall_lengths P :=
  repeat match P with
  | context [len ?t] => first_time (len t); generalize (len_nonneg t); try recall t
  end.

Ltac instantiate_all :=
  repeat match goal with
  | H : forall y, In y ?xs -> @?P y, G : In ?x ?xs |- _ =>
      let fact := eval cbv beta in (P x) in first_time fact; generalize (H x G : fact)
  end.

Ltac unpack x :=
  lazymatch type of x with
  | (_ * _)%type => let a := fresh x in let b := fresh x in destruct x as [a b]; unpack a; unpack b
  | _ => idtac
  end.

Ltac case_on c :=
  lazymatch c with
  | context [match ?inner with _ => _ end] => first [case_on inner|case_of c]
  | _ => case_of c
  end
with case_of c :=
  tryif is_var c then (destruct c; repeat match goal with x : (_ * _)%type |- _ => destruct x end)
  else let E := fresh "E" in
    destruct c eqn:E; repeat match goal with x : (_ * _)%type |- _ => destruct x end; revert E.

Ltac absorb P :=
  let H := fresh "H" in
  first
  [ let same := meaning P in intro H; generalize (proj1 same H); clear H
  | lazymatch P with
    | True => intros _
    | False => intros []
    | In _ [] => intros []
    | _ /\ _ => let G := fresh in intros [H G]; revert H G
    | _ \/ _ => intros [H|H]; revert H
    | In _ (_ :: _) => intros [H|H]; revert H
    | exists _, _ => let x := fresh "x" in intros [x H]; revert H; unpack x
    | In (_, _) (enumerate _) => intro H; generalize (in_enumerated _ _ _ H)
    | In (_, _) (zip ?xs ?ys) =>
        intro H;
        try (let L := fresh in assert (L : len xs = len ys) by solve [run];
             generalize (in_zip _ _ _ _ H L); clear L)
    | In _ ?xs => intro H; instantiate_all; try recall xs
    | forall y, In y (?x :: ?xs) -> @?Q y => intro H; generalize (all_cons Q x xs H); clear H
    | forall y, In y (?xs ++ ?ys) -> @?Q y => intro H; generalize (all_app Q xs ys H); clear H
    | forall y, In y ?xs -> _ => intro H; instantiate_all
    | match ?c with _ => _ end => case_on c
    | match ?c with _ => _ end = _ => case_on c
    | (_, _) = (_, _) => intro H; apply pair_equal_spec in H; revert H
    | @eq ?A ?a ?b =>
        first
        [ discriminate
        | let body := opened a in intro H; change (body = b) in H; revert H
        | intro H; first [is_var b; subst b|is_var a; subst a];
          repeat match goal with G : ?Q |- _ => lazymatch Q with
            | context [len _] => progress recall_lengths Q end end;
          instantiate_all
        | intro H; recall_lengths P;
          try (recall a; rewrite H);
          try lazymatch A with list _ => generalize (f_equal len H) end ]
    | _ => intro H; recall_lengths P
    end ].

(** * Loops *)

(** The usual invariant. A list keeps its length. If the body joins lists of its type, it keeps
    instead what is last known of the items of such a list. An integer that is not negative stays
    so. Unless [bold], only the lengths are guessed. *)
Ltac guess bold body start :=
  lazymatch start with
  | (?a, ?b) =>
      let P := guess bold body a in
      let Q := guess bold body b in
      constr:(fun s => P (fst s) /\ Q (snd s))
  | _ =>
      let S := type of start in
      match constr:((bold, S)) with
      | (true, Z) => let _ := constr:(ltac:(lia) : (0 <= start)%Z) in constr:(fun n => (0 <= n)%Z)
      | (_, list ?A) =>
          lazymatch body with
          | context [@app A] =>
              lazymatch goal with
              | _ : forall x : A, In x _ -> @?P x |- _ =>
                  lazymatch bold with true => constr:(fun xs => forall x, In x xs -> P x) end
              end
          | _ => constr:(fun xs : S => len xs = len start)
          end
      | _ => constr:(fun _ : S => True)
      end
  end.

Ltac enter I :=
  lazymatch goal with
  | |- such (loop _ _ _ _) _ => apply (loop_rule I)
  | |- context [fold_left ?step ?xs ?s] =>
      pattern (fold_left step xs s); apply (fold_rule I)
  end.

Ltac enter_guessing bold :=
  lazymatch goal with
  | |- such (loop ?body _ _ ?s) _ => let I := guess bold body s in enter I
  | |- context [fold_left ?body _ ?s] => let I := guess bold body s in enter I
  end.

Ltac try_loop := first [solve [enter_guessing true; run]|solve [enter_guessing false; run]].

(** * Goals *)

Ltac close :=
  solve
  [ assumption | reflexivity | lia
  | lazymatch goal with
    | |- of_Z _ <> _ => apply of_Z_nonzero; lia
    | |- _ <> _ :> Qc =>
        let E := fresh in intro E;
        first [linear|match goal with H : _ <> _ :> Qc |- _ => apply H; linear end]
    | |- _ < _ => linear
    | |- _ <= _ => linear
    end
  | repeat match goal with H : In _ _ |- _ => apply in_nonempty in H end; lia
  | auto with returns ].

Ltac follow t :=
  first
  [ assumption
  | let H := fresh in
    eassert (H : Yields t _ (eq true)) by typeclasses eauto; symmetry; apply H; clear H
  | let body := opened t in change (body = true) ].

(** A user's file has this apply [enter_call] to a call of one of its own functions in t. *)
Ltac enter_own_call t := fail.

Ltac enter_call call :=
  let f := head call in
  let body := eval cbv beta delta [f] in call in
  pattern call; lazymatch goal with |- ?P _ => change (such body P) end.

Ltac step :=
  tidy;
  repeat (lazymatch goal with
    | |- ?P -> _ => enter_own_call P
    | |- such ?t _ => enter_own_call t
    | |- ?P => enter_own_call P
    end; tidy);
  lazymatch goal with
  | |- forall y : ?P, _ =>
      lazymatch type of P with
      | Prop => absorb P
      | _ => first [let x := fresh y in intro x; unpack x|let x := fresh "x" in intro x; unpack x]
      end
  | |- True => exact I
  | |- true = true => reflexivity
  | |- _ /\ _ => split
  | |- such (_ && _) (fun b => b = true) => unfold such
  | |- such (match ?c with _ => _ end) _ =>
      lazymatch c with fold_left _ _ _ => try_loop | _ => case_on c end
  | |- such (loop _ _ _ _) _ => try_loop
  | |- such ?t _ =>
      first [match goal with H : forall s, _ -> such _ _ |- _ => simple apply H end|unfold such at 1]
  | |- loop ?body ?after ?xs ?s = true => change (such (loop body after xs s) (fun b => b = true))
  | |- context [fold_left _ _ _] => try_loop
  | |- match ?c with _ => _ end => case_on c
  | |- match ?c with _ => _ end = true => case_on c
  | |- ?a || _ = true => case_on a; cbn [orb]
  | |- In _ _ => close
  | |- ?P =>
      first
      [ let same := meaning P in apply (proj2 same)
      | lazymatch P with
        | ?t = true =>
            first
            [ match goal with
              | H : forall s, _ -> such _ _ |- _ => unfold such in H; simple apply H
              end
            | follow t ]
        end
      | progress recall_lengths P
      | close
      | match P with context [match ?c with _ => _ end] => case_on c end ]
  end.

Ltac run ::= repeat step.

Ltac tidy_up := repeat match goal with H : seen _ |- _ => clear H end.

Ltac returns :=
  lazymatch goal with
  | |- Yields ?call ?premise ?shape =>
      change (premise -> such call shape); let f := head call in try unfold f
  | |- ?goal => try (is_const goal; red)
  end;
  repeat match goal with
  | H : ?P |- _ =>
      lazymatch type of P with Prop => idtac end;
      lazymatch P with seen _ => fail | context [@such] => fail | _ => idtac end;
      first_time (seen P); generalize H
  end;
  run; tidy_up.

Tactic Notation "invariant" "usual" := enter_guessing true; returns.
Tactic Notation "invariant" uconstr(I) := enter I; returns.

(** * The built-in functions *)

Section Lists.
  Context {A B : Type} (xs ys : list A).
  Local Open Scope Z_scope.
  Local Notation has_length call n := (Yields call True (fun r => len r = n)).

  #[global] Instance nil_yields : has_length (@nil A) 0.
  Proof. easy. Qed.

  #[global] Instance cons_yields x : has_length (x :: xs) (len xs + 1).
  Proof. intro. apply len_cons. Qed.

  #[global] Instance app_yields : has_length (xs ++ ys) (len xs + len ys).
  Proof. intro. apply len_app. Qed.

  #[global] Instance map_yields (f : A -> B) : has_length (map f xs) (len xs).
  Proof. intro. apply len_map. Qed.

  #[global] Instance range_yields n : has_length (range n) (Z.max 0 n).
  Proof. intro. unfold len. rewrite range_length. lia. Qed.

  #[global] Instance enumerate_yields : has_length (enumerate xs) (len xs).
  Proof. intro. unfold enumerate, len. rewrite combine_length, range_length. lia. Qed.

  #[global] Instance zip_yields `{Default A, Default B} (zs : list B) :
    has_length (zip xs zs) (Z.max (len xs) (len zs)).
  Proof.
    intros _. unfold len. revert zs. induction xs as [|x rest IH]; intros zs; cbn [zip].
    - rewrite map_length. cbn [length]. lia.
    - destruct zs as [|z zs]; [specialize (IH [])|specialize (IH zs)]; cbn [length] in *; lia.
  Qed.

  #[global] Instance item_yields `{Default A} i :
    Yields (item xs i) (0 <= i < len xs) (fun x => In x xs).
  Proof. exact (item_in xs i). Qed.

  #[global] Instance take_yields i : Yields (take xs i) (0 <= i)
    (fun r => len r = Z.min i (len xs) /\ forall x, In x r -> In x xs).
  Proof.
    intros Hi. unfold take. split.
    - unfold position, len. rewrite firstn_length. destruct (Z.ltb_spec i 0); lia.
    - intros x Hx. rewrite <- (firstn_skipn (position xs i)). auto with datatypes.
  Qed.

  #[global] Instance drop_yields i : Yields (drop xs i) (0 <= i)
    (fun r => len r = Z.max 0 (len xs - i) /\ forall x, In x r -> In x xs).
  Proof.
    intros Hi. unfold drop. split.
    - unfold position, len. rewrite skipn_length. destruct (Z.ltb_spec i 0); lia.
    - intros x Hx. rewrite <- (firstn_skipn (position xs i)). auto with datatypes.
  Qed.

  #[global] Instance set_item_yields i x :
    Yields (set_item xs i x) (0 <= i < len xs) (fun r => len r = len xs).
  Proof.
    intros Hi. unfold set_item. rewrite len_app, len_cons.
    destruct (take_yields i) as [-> _], (drop_yields i) as [L _]; try lia.
    destruct (drop xs i); cbn [tl]; rewrite ?len_cons in L; change (len []) with 0 in *; lia.
  Qed.
End Lists.
