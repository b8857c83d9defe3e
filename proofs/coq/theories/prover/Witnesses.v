(** The tactic [by_example], which finds arguments that meet a function's preconditions by trying
    small values, and the numbers that the function itself mentions. *)

From Certron Require Export Builtins.

(** Values to try. With no numbers given there are few, so that many arguments can be tried. *)
Class Small A := small : list Z -> list A.

#[export] Instance small_Z : Small Z := fun numbers => [0; 1]%Z ++ numbers.
#[export] Instance small_bool : Small bool := fun _ => [true; false].
#[export] Instance small_Qc : Small Qc := fun numbers =>
  [0; 1] ++ flat_map (fun n => [/ of_Z n; of_Z n]) numbers.
#[export] Instance small_option A `(Small A) : Small (option A) := fun numbers =>
  None :: map Some (small numbers).
#[export] Instance small_pair A B `(Small A, Small B) : Small (A * B) := fun numbers =>
  list_prod (small numbers) (small numbers).
#[export] Instance small_list A `(Small A) : Small (list A) := fun numbers =>
  let few := firstn (if numbers then 4 else 6) (small numbers) in
  [] :: map (fun a => [a]) few ++
  (if numbers then [] else map (fun '(a, b) => [a; b]) (list_prod (firstn 3 few) (firstn 3 few))) ++
  flat_map (fun n => map (fun a => repeat a (Z.to_nat n)) (firstn 2 few))
    (filter (fun n => (2 <? n) && (n <=? 100))%Z numbers).

(** The position of the first item that passes. Unlike [existsb], it stops there. *)
Fixpoint first_passing {A} (test : A -> bool) (xs : list A) : option nat :=
  match xs with
  | [] => None
  | x :: rest => if test x then Some O else option_map S (first_passing test rest)
  end.

(** Whether small values were found that make P true. Nothing rests on the answer. *)
Class Found (P : Prop) := found : list Z -> bool.

#[export] Instance found_test b : Found (b = true) := fun _ => b.
#[export] Instance found_both P Q (p : Found P) (q : Found Q) : Found (P /\ Q) := fun numbers =>
  if p numbers then q numbers else false.
#[export] Instance found_exists A (P : A -> Prop) `(Small A) (p : forall x, Found (P x)) :
  Found (exists x, P x) := fun numbers =>
  negb (is_none (first_passing (fun x => p x numbers) (small numbers))).

Ltac choose_among numbers :=
  lazymatch goal with
  | |- exists x : ?A, @?P x =>
      let test :=
        constr:(fun x : A => ltac:(let Q := eval cbv beta in (P x) in
          exact (@found Q _ numbers))) in
      lazymatch eval vm_compute in (first_passing test (small numbers)) with
      | Some ?k => exists (nth k (small numbers) (default : A)); choose_among numbers
      end
  | _ => repeat split; now vm_compute
  end.

Ltac by_example numbers :=
  first [choose_among (@nil Z)|choose_among [2]%Z|choose_among (2 :: -1 :: numbers)%Z].
