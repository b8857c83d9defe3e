(** What Python's built-in operations mean. Trusted, with the translator.
    Where Python raises, these go on with a default, so nothing may be read into those cases.
    The generated Hazards.v says that they do not occur. *)

From Coq Require Import Qround.
From Certron Require Export Basics.

Class Default A := default : A.
#[export] Instance default_Qc : Default Qc := 0.
#[export] Instance default_Z : Default Z := 0%Z.
#[export] Instance default_bool : Default bool := false.
#[export] Instance default_unit : Default unit := tt.
#[export] Instance default_list A : Default (list A) := [].
#[export] Instance default_option A : Default (option A) := None.
#[export] Instance default_pair A B `(Default A, Default B) : Default (A * B) := (default, default).

(** [a == b], which is equality itself at every type of the subset. *)
Class Equal A := decide : forall a b : A, {a = b} + {a <> b}.
#[export] Instance equal_Qc : Equal Qc := Qc_eq_dec.
#[export] Instance equal_Z : Equal Z := Z.eq_dec.
#[export] Instance equal_bool : Equal bool := bool_dec.
#[export] Instance equal_unit : Equal unit.
Proof. intros a b. decide equality. Defined.
#[export] Instance equal_list A `(Equal A) : Equal (list A) := list_eq_dec decide.
#[export] Instance equal_option A `(Equal A) : Equal (option A).
Proof. intros a b. decide equality. Defined.
#[export] Instance equal_pair A B `(Equal A, Equal B) : Equal (A * B).
Proof. intros a b. decide equality. Defined.

Definition equal {A} `{Equal A} (a b : A) : bool := if decide a b then true else false.
Definition member {A} `{Equal A} (a : A) (xs : list A) : bool := existsb (equal a) xs.
Definition count {A} `{Equal A} (a : A) (xs : list A) : Z := len (filter (equal a) xs).
Fixpoint index_of {A} `{Equal A} (a : A) (xs : list A) : Z :=
  match xs with [] => 0%Z | x :: rest => if equal a x then 0%Z else (1 + index_of a rest)%Z end.
Definition is_none {A} (a : option A) : bool := if a then false else true.

Definition numerator (q : Qc) : Z := Qnum q.
Definition denominator (q : Qc) : Z := Zpos (Qden q).
Definition floor_div (a b : Qc) : Z := Qfloor (a / b)%Qc.
Definition Qcpow (a : Qc) (k : Z) : Qc := (if (k <? 0)%Z then / a else a) ^ Z.abs_nat k.

Definition Qcabs (a : Qc) : Qc := if Qcleb 0 a then a else - a.
Definition Qcmin (a b : Qc) : Qc := if Qcleb a b then a else b.
Definition Qcmax (a b : Qc) : Qc := if Qcleb b a then a else b.

Fixpoint extreme (better : Qc -> Qc -> bool) (xs : list Qc) : Qc :=
  match xs with
  | [] => 0
  | [x] => x
  | x :: rest => let y := extreme better rest in if better x y then x else y
  end.
Definition least := extreme Qcleb.
Definition greatest := extreme (fun a b => Qcleb b a).

(** [min(xs, key=key)] and [max(xs, key=key)]. Of items with equal keys, they give the first. *)
Fixpoint least_by {A} `{Default A} (key : A -> Qc) (xs : list A) : A :=
  match xs with
  | [] => default
  | [x] => x
  | x :: rest => let y := least_by key rest in if Qcleb (key x) (key y) then x else y
  end.
Definition greatest_by {A} `{Default A} (key : A -> Qc) := least_by (fun x => - key x).

Definition range (n : Z) : list Z := map Z.of_nat (seq 0 (Z.to_nat n)).
Definition enumerate {A} (xs : list A) : list (Z * A) := combine (range (len xs)) xs.

(** [zip(xs, ys, strict=True)] raises on unequal lengths. Padding instead makes vector algebra
    hold without hypotheses about lengths. *)
Fixpoint zip {A B} `{Default A, Default B} (xs : list A) (ys : list B) : list (A * B) :=
  match xs, ys with
  | [], _ => map (pair default) ys
  | x :: xs, [] => (x, default) :: zip xs []
  | x :: xs, y :: ys => (x, y) :: zip xs ys
  end.

(** [xs[i]], [xs[:i]] and [xs[i:]]. A negative index counts from the end. *)
Definition position {A} (xs : list A) (i : Z) : nat :=
  Z.to_nat (if (i <? 0)%Z then len xs + i else Z.min i (len xs)).
Definition item {A} `{Default A} (xs : list A) (i : Z) : A := nth (position xs i) xs default.
Definition take {A} (xs : list A) (i : Z) : list A := firstn (position xs i) xs.
Definition drop {A} (xs : list A) (i : Z) : list A := skipn (position xs i) xs.
Definition has_index {A} (xs : list A) (i : Z) : bool := (- len xs <=? i)%Z && (i <? len xs)%Z.

(** The list after [xs[i] = x]. *)
Definition set_item {A} (xs : list A) (i : Z) (x : A) : list A := take xs i ++ x :: tl (drop xs i).

(** A [Counter] of which only single counts are read. A missing key counts 0. *)
Definition counter (A : Type) : Type := A -> Z.
Definition no_counts {A} : counter A := fun _ => 0%Z.
Definition add_count {A} `{Equal A} (counts : counter A) (key : A) (n : Z) : counter A :=
  fun k => if equal k key then (counts k + n)%Z else counts k.

(** Marks the definitions of Hazards.v, for the tactic that unfolds them. *)
Definition demands (test : bool) : bool := test.
Create HintDb returns.

(** A [for] loop that may return or break. The body goes on by calling its last argument. *)
Definition loop {S A R} (body : S -> A -> (S -> R) -> R) (after : S -> R) : list A -> S -> R :=
  fix go xs state := match xs with [] => after state | x :: xs => body state x (go xs) end.
