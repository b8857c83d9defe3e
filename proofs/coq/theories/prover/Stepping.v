(** The tactic [by_steps], which proves a contract from the invariants and asserts in the Python.

    It runs a marked copy of the function on symbols, and gives each claim that it meets to
    [settle]. The markers change no value, so Coq takes the copy for the function itself. A claim
    that [settle] cannot prove is left as a goal [unproved ...], which says where it arose. *)

From Certron Require Export Refuting.

(** * The translator's markers *)

Definition at_line {A} (line : Z) (rest : A) := rest.
Definition asserted {A} (test : bool) (rest : A) := rest.
Definition called {A B} (call : B) (rest : A) := rest.
Definition keeping {S A} (invariants : Z -> S -> list (Z * bool)) (the_loop : A) := the_loop.

(** * What is to be shown *)

Inductive step := Start | Turn | Exit | Assertion | Call | Safety.

(** What happened on the way to a claim. The latest event comes first in a list of them. *)
Inductive event :=
  | Line (line : Z) | Turning (line : Z) | Finished (line : Z)
  | Skipped (at_step : step).

Definition unproved {A} (way : list event) (at_step : step) (line : Z) (detail : A) := False.

(** Each test, which has its line, is true. *)
Fixpoint all_hold (tests : list (Z * bool)) : Prop :=
  match tests with [] => True | (_, test) :: rest => test = true /\ all_hold rest end.

Definition needed (at_step : step) (tests : list (Z * bool)) := all_hold tests.
Definition guessed (test : bool) := test = true.
Definition is_safe (test : bool) := test = true.

#[global] Strategy expand
  [at_line asserted called keeping all_hold needed guessed is_safe aside reserve promised
   promises replaced varied].

(** * Rules *)

Section Loops.
  Context {S A : Type} `{Default A} (guess : S -> bool) (I : Z -> S -> list (Z * bool)).
  Let wanted at_step i s := guessed (guess s) /\ needed at_step (I i s).

  Lemma loop_keeping {R} (P : R -> Prop) body after (xs : list A) s :
    wanted Start 0 s ->
    (forall i s x next, aside (forall s, wanted Turn (i + 1) s -> such (next s) P) ->
       (0 <= i < len xs)%Z -> item xs i = x -> guess s = true -> all_hold (I i s) ->
       such (body s x next) P) ->
    (forall s, guess s = true -> all_hold (I (len xs) s) -> such (after s) P) ->
    such (keeping I (loop body after xs s)) P.
  Proof.
    intros Hstart Hturn Hexit. rewrite <- (drop_none xs 0) by easy.
    enough (G : forall n i s, (0 <= i)%Z -> (i + Z.of_nat n = len xs)%Z -> wanted Turn i s ->
      such (loop body after (drop xs i) s) P) by now apply (G (length xs)).
    induction n as [|n IH]; intros i t Hi E [Hguess HI].
    - rewrite drop_all by lia. apply Hexit; [easy|]. now replace (len xs) with i by lia.
    - rewrite drop_first by lia. apply (Hturn i); (easy || lia || idtac).
      intros u Hu. apply IH; (easy || lia).
  Qed.

  Lemma fold_keeping (P : S -> Prop) step (xs : list A) s :
    wanted Start 0 s ->
    (forall i s x, (0 <= i < len xs)%Z -> item xs i = x -> guess s = true -> all_hold (I i s) ->
       such (step s x) (wanted Turn (i + 1))) ->
    (forall s, guess s = true -> all_hold (I (len xs) s) -> P s) ->
    such (keeping I (fold_left step xs s)) P.
  Proof.
    intros Hstart Hturn Hexit.
    replace (fold_left step xs s) with (loop (fun s x next => next (step s x)) (fun s => s) xs s)
      by (clear; revert s; induction xs; cbn; auto).
    apply loop_keeping; [easy| |easy]. intros i t x next Hnext **. now apply Hnext, Hturn.
  Qed.
End Loops.

Lemma both_safe a b : such a is_safe -> such b is_safe -> such (a && b) is_safe.
Proof. unfold such, is_safe. now intros -> ->. Qed.

Lemma all_safe {A} p (xs : list A) :
  (forall x, In x xs -> such (p x) is_safe) -> such (forallb p xs) is_safe.
Proof. apply forallb_forall. Qed.

(** * Invariants that go without saying *)

(** A list keeps its length, unless the loop joins or filters such lists. A counter that starts from
    a numeral does not fall below it. [lengths] and [counters] say which of these to guess. *)
Ltac guess_for lengths counters body start :=
  let S := type of start in
  let nothing := constr:(fun _ : S => true) in
  lazymatch start with
  | (?a, ?b) =>
      let P := guess_for lengths counters body a in
      let Q := guess_for lengths counters body b in
      constr:(fun s : S => let (one, other) := s in P one && Q other)
  | _ =>
      match constr:((lengths, counters, S)) with
      | (_, true, Z) =>
          let _ := match goal with _ => is_numeral start end in constr:(fun n => (start <=? n)%Z)
      | (true, _, list ?A) =>
          lazymatch body with
          | context [@app A] => nothing
          | context [@filter A] => nothing
          | _ => constr:(fun xs : S => (len xs =? len start)%Z)
          end
      | _ => nothing
      end
  end.

(** * Running the code *)

(** A file's script redefines this, to give the marked copy of the function f. *)
Ltac marked_copy f := fail.

Ltac with_head g t := lazymatch t with ?f ?a => let h := with_head g f in constr:(h a) | _ => g end.

Ltac marked_body call :=
  let f := head call in
  let g := marked_copy f in
  let copy := with_head g call in
  eval cbv beta delta [g] in copy.

Ltac latest_line way :=
  lazymatch way with
  | Line ?line :: _ => line | _ :: ?earlier => latest_line earlier | [] => constr:(0%Z)
  end.

(** [way] holds the events so far, and [mode] says whether the code is the function's own. The
    lines of a helper are left out, and a [Bare] run leaves out the invariants and asserts too. *)
Inductive mode := Own | Helper | Bare.

Ltac give_up way at_step line detail := exfalso; change (unproved way at_step line detail).

Ltac without_the_program := repeat match goal with H : aside (forall _, _) |- _ => clear H end.

Ltac without_revealing := assert (seen Bare) by exact I.

Ltac attempt :=
  solve [without_the_program;
    lazymatch goal with _ : seen Bare |- _ => settle_simply | _ => settle end].

(** Keep a test as it is written too, so that it is known at once if it is asked for. *)
Ltac assume_tests :=
  lazymatch goal with
  | |- True -> _ => intros _
  | |- ?test = true /\ _ -> _ =>
      let H := fresh "H" in let G := fresh "H" in
      intros [H G]; change (aside (test = true)) in H; revert G; assume_tests;
      generalize (H : test = true)
  end.

Ltac enter_state :=
  lazymatch goal with
  | |- ?guess = true -> all_hold ?tests -> ?rest =>
      let G := fresh "H" in
      let plain := eval cbv beta iota zeta delta [all_hold] in (all_hold tests) in
      change (guess = true -> plain -> rest); intro G; assume_tests; revert G
  end.

(** Absorb the premises. If one says that some item exists, name it once for all later claims. *)
Ltac take_in :=
  collect; repeat match goal with H : _ \/ False |- _ => destruct H as [H|[]]; revert H end;
  collect.

Ltac begin_turn :=
  let R := fresh "H" in let E := fresh "H" in intros R E; enter_state; revert R E; take_in.

Ltac settle_guess :=
  for_each_part ltac:(idtac;
    lazymatch goal with
    | |- true = true => reflexivity
    | |- (?n =? ?n)%Z = true => apply Z.eqb_refl
    | _ => apply by_refuting; refute_simply
    end).

Ltac intro_unpacked := let x := fresh "x" in intro x; unpack x; cbv beta iota.

Ltac noting mode event way := lazymatch mode with Own => constr:(event :: way) | _ => way end.

Ltac show_each mode way at_step tests :=
  lazymatch tests with
  | [] => exact I
  | (?line, ?test) :: ?rest =>
      change (test = true /\ all_hold rest); split;
      [first [attempt
             |lazymatch mode with
              | Own => give_up way at_step line tt
              | _ => let line := latest_line way in give_up way Safety line tt
              end]
      |show_each mode way at_step rest]
  end.

(** Add the conclusion of a lemma's postcondition, if all its preconditions can be shown. *)
Ltac take_promise fact :=
  lazymatch type of fact with
  | ?test = true -> _ =>
      let G := fresh "H" in
      assert (G : aside (test = true)) by (unfold aside; attempt); take_promise (fact G)
  | _ => generalize fact
  end.

Ltac take_promises call :=
  let f := head call in
  lazymatch goal with
  | G : promises f ?Q |- _ =>
      let fact := applied (G : Q) call in
      change (aside Q) in G; take_promises call; take_promise fact; change (promises f Q) in G
  | _ => idtac
  end.

Ltac run_on mode way :=
  cbv beta iota;
  lazymatch goal with
  | |- such ?t ?P => run_code mode way t P
  | |- guessed _ /\ _ =>
      split; [unfold guessed; solve [without_the_program; settle_guess]|run_on mode way]
  | |- needed ?at_step ?tests =>
      let tests := eval cbv beta iota zeta in tests in
      change (all_hold tests); show_each mode way at_step tests
  | |- is_safe ?test =>
      unfold is_safe;
      first [lazymatch test with true => reflexivity end
            |attempt
            |let line := latest_line way in let f := head test in give_up way Safety line f]
  end

with run_code mode way t P :=
  let go mode way rest := (change (such rest P); run_on mode way) in
  let skip at_step rest := let way := noting mode (Skipped at_step) way in go mode way rest in
  lazymatch t with
  | at_line ?line ?rest => let way := noting mode (Line line) way in go mode way rest
  | asserted ?test ?rest =>
      let H := fresh "H" in
      tryif (assert_fails (constr_eq mode Bare);
             assert (H : aside (test = true)) by (unfold aside; attempt))
      then (change (such rest P); generalize (H : test = true); take_in; run_on mode way)
      else lazymatch constr:((mode, P)) with
           | (Own, is_safe) => let line := latest_line way in give_up way Assertion line tt
           | _ => skip Assertion rest
           end
  | called ?call ?rest =>
      tryif (assert_fails (constr_eq mode Bare); change (such rest P); take_promises call)
      then (take_in; run_on mode way) else skip Call rest
  | keeping ?I ?the_loop =>
      lazymatch mode with
      | Bare => lazymatch type of I with
                | _ -> ?S -> _ =>
                    run_loop mode way (fun (_ : Z) (_ : S) => @nil (Z * bool)) the_loop P
                end
      | _ => run_loop mode way I the_loop P
      end
  | let x := ?v in @?rest x =>
      lazymatch v with
      | keeping _ _ => change (such v (fun x => such (rest x) P)); run_on mode way
      | _ => lazymatch goal with
             | _ : seen (Exit, v) |- _ => run_result way v rest
             | _ => go mode way (rest v)
             end
      end
  | (let x := ?v in @?rest x) ?state => go mode way (rest v state)
  | match ?c with _ => _ end =>
      lazymatch c with
      | keeping _ _ =>
          pattern c; lazymatch goal with |- ?Q _ => change (such c Q) end; run_on mode way
      | _ => split_on_whole c; take_in; run_on mode way
      end
  | _ =>
      lazymatch goal with
      | H : aside (forall s, _ -> such (?next s) _) |- such (?next _) _ => apply H; run_on mode way
      | |- such _ is_safe => run_demand mode way t
      | _ => unfold such at 1; run_on mode way
      end
  end

(** What Python demands if it is not to raise. A helper is followed into. *)
with run_demand mode way t :=
  lazymatch t with
  | _ && _ => apply both_safe; run_on mode way
  | forallb _ _ => apply all_safe; intro_unpacked; take_in; run_on mode way
  | _ =>
      tryif (let body := marked_body t in change (such body is_safe))
      then run_on Helper way
      else (change (is_safe t); run_on mode way)
  end

(** The postconditions must not raise either. That may depend on how the result came about. *)
with run_result way call rest :=
  let body := marked_body call in
  first [change (such (rest call) is_safe); solve [without_revealing; run_on Helper way]
        |change (rest call = true);
         repeat match goal with H : aside ?Q |- _ => exchange H (H : Q) end; clear; solve [returns]
        |change (such body (fun r => such (rest r) is_safe));
         first [solve [without_revealing; run_on Bare way]|run_on Helper way]]

with run_loop mode way I the_loop P :=
  let line := latest_line way in
  let turning := noting mode (Turning line) way in
  let finished := noting mode (Finished line) way in
  let enter lengths counters :=
    lazymatch the_loop with
    | loop ?body ?after ?xs ?s =>
        let guess := guess_for lengths counters body s in
        refine (loop_keeping guess I P body after xs s _ _ _);
        [run_on mode way|intro; do 2 intro_unpacked; intros ? ?; begin_turn; run_on mode turning|]
    | fold_left ?step ?xs ?s =>
        let guess := guess_for lengths counters step s in
        refine (fold_keeping guess I P step xs s _ _ _);
        [run_on mode way|intro; do 2 intro_unpacked; begin_turn; run_on mode turning|]
    end in
  first [enter true true|enter true false|enter false true|enter false false];
  lazymatch goal with
  | |- unproved _ _ _ _ => idtac
  | _ => intro_unpacked; enter_state; take_in; run_on mode finished
  end.

(** * The two kinds of goal *)

Ltac take_preconditions :=
  repeat lazymatch goal with |- _ = true -> _ => fail | |- forall _, _ => intro end;
  repeat lazymatch goal with
  | |- ?test = true -> _ => let H := fresh "H" in intro H; change (aside (test = true)) in H
  end;
  repeat match goal with
  | H : aside (?test = true) |- _ => first_time (test, I); generalize (H : test = true)
  end;
  repeat match goal with x : (_ * _)%type |- _ => destruct x end.

(** Prove [forall arguments, preconditions -> such (py_f arguments) (fun result => needed Exit _)],
    or [forall arguments, admits_f arguments = true -> returns_f arguments = true]. In the second
    case [f] is [py_f]. *)
Ltac by_steps f :=
  take_preconditions;
  let run call P := (let body := marked_body call in change (such body P)) in
  let rec at_the_goal _ :=
    lazymatch goal with
    | |- _ -> _ => let H := fresh "H" in intro H; at_the_goal (); revert H
    | |- such ?call ?P => run call P
    | |- ?call = true =>
        let result := with_head f call in first_time (Exit, result); run call is_safe
    end in
  at_the_goal (); take_in; run_on Own (@nil event).

(** Prove a statement [forall arguments, tests -> test = true] about the result of f, a function of
    `certron.verified`. It may leave out preconditions. Marked.v has the copies that this runs. *)
Ltac by_invariants f :=
  let rec about call :=
    lazymatch goal with
    | |- _ = true -> _ => let H := fresh "H" in intro H; about call; revert H
    | |- forall _, _ => let x := fresh "x" in intro x; about (call x)
    | |- ?test = true =>
        lazymatch eval pattern call in test with
        | ?P _ => refine (proj1 (_ : such call (fun result => needed Exit [(0%Z, P result)])))
        end
    end in
  red; cbv zeta; about f; by_steps f;
  lazymatch goal with |- ?step => fail "the invariants leave this open:" step end.

Ltac report :=
  lazymatch goal with
  | |- unproved ?way ?at_step ?line ?detail => idtac "UNPROVED" at_step line detail way "END"
  end.
