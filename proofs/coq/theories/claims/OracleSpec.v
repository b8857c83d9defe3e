(** What an oracle must answer about rows R of width n. A check rests on these promises alone.

    Each covers only the questions that are well formed, so no other answer can sway a predicate.
    There is none for [inverse], which is a hint. *)

From Certron Require Export RuleSpec Generated.

Definition all_of_width {A} (n : Z) (vectors : list (list A)) : Prop :=
  forall v, In v vectors -> len v = n.

(** One numerator for each entry of z, over any denominator above 0. *)
Definition stands_for (z : vec) (whole : list Z * Z) : Prop :=
  (0 < snd whole)%Z /\ map of_Z (fst whole) = times (of_Z (snd whole)) z.

Definition sign_of (a : Qc) : Z := if Qcltb 0 a then 1%Z else if Qcltb a 0 then (-1)%Z else 0%Z.

(** How many rows equal row i, if it is the first of them, and otherwise 0. *)
Definition group_size (R : list vec) (i : Z) : Z :=
  if member (item R i) (take R i) then 0%Z else count (item R i) R.

Fixpoint int_dot (u v : list Z) : Z :=
  match u, v with a :: u, b :: v => a * b + int_dot u v | _, _ => 0 end%Z.

Record faithful (oracle : py_Oracle) (R : list vec) (n : Z) : Prop := {
  rows_have_width : (0 <= n)%Z /\ all_of_width n R;
  true_length : py_Oracle_length oracle = len R;
  true_width : py_Oracle_width oracle = n;
  true_whole rows : (forall i, In i rows -> (0 <= i < len R)%Z) ->
    Forall2 (fun i => stands_for (item R i)) rows (py_Oracle_whole oracle rows);
  true_signs w level : len w = n ->
    py_Oracle_signs oracle w level = map (fun z => sign_of (dot w z - level)) R;
  true_sizes : py_Oracle_sizes oracle tt = map (group_size R) (range (len R));
  true_tallies ties w updates sequence votes :
    len ties = len R -> all_of_width n (w :: updates) -> len votes = (len sequence + 1)%Z ->
    (forall k, In k sequence -> (0 <= k < len updates)%Z) ->
    map of_Z (py_Oracle_tallies oracle ties (w, updates, sequence, votes)) =
    map (lead (voters_of w updates sequence votes)) (combine R ties);
  true_products k us vs : all_of_width k us -> all_of_width k vs ->
    py_Oracle_products oracle us vs = map (fun u => map (int_dot u) vs) us;
  true_combine m : positive_on R m -> py_Oracle_combine oracle m = combination R n m
}.

(** The well-formed questions. An oracle may raise on any other, so a predicate must not ask one. *)
Definition Oracle_keeps_promises oracle : Prop := exists R n, faithful oracle R n.

Definition are_below n indices := demands (forallb (fun i => (0 <=? i) && (i <? n))%Z indices).
Definition are_as_long {A} n (vs : list (list A)) := demands (forallb (fun v => len v =? n)%Z vs).

Definition Oracle_answers_whole oracle rows := demands (are_below (py_Oracle_length oracle) rows).
Definition Oracle_answers_signs oracle (w : vec) (_ : Qc) :=
  demands (len w =? py_Oracle_width oracle)%Z.
Definition Oracle_answers_sizes (_ : py_Oracle) := demands true.
Definition Oracle_answers_tallies oracle (ties : list bool)
    (lineage : vec * list vec * list Z * list Z) :=
  demands (let '(w, updates, sequence, votes) := lineage in
    (len ties =? py_Oracle_length oracle) && are_as_long (py_Oracle_width oracle) (w :: updates) &&
    (len votes =? len sequence + 1) && are_below (len updates) sequence)%Z.
Definition Oracle_answers_products (_ : py_Oracle) (us vs : list (list Z)) :=
  demands (forallb (fun u => are_as_long (len u) (us ++ vs)) (us ++ vs)).
Definition Oracle_answers_combine oracle (m : multipliers) :=
  demands (forallb (fun '(i, _) => (0 <=? i) && (i <? py_Oracle_length oracle))%Z m).
Definition Oracle_answers_inverse oracle (vectors : list (list Z)) :=
  demands (are_as_long (py_Oracle_width oracle) vectors).

(** The oracle of `certron check --reference`, with any source of hints. *)
Definition plain_oracle (R : list vec) (n : Z) hint : py_Oracle := {|
  py_Oracle_length := len R;
  py_Oracle_width := n;
  py_Oracle_whole := py_plain_whole R;
  py_Oracle_signs := py_plain_signs R;
  py_Oracle_sizes _ := py_plain_sizes R;
  py_Oracle_tallies := py_plain_tallies R;
  py_Oracle_products := py_plain_products;
  py_Oracle_combine := py_plain_combination R n;
  py_Oracle_inverse := hint
|}.

Definition no_hint (_ : list (list Z)) : Z * list (list Z) := (0%Z, []).

(** What the integer filter behind a fast [signs] asks of its rounding. *)
Definition within (error rounded : Z) (exact : Qc) : Prop :=
  - of_Z error <= of_Z rounded - exact <= of_Z error.
Definition at_most (size : Z) (v : list Z) : Prop := Forall (fun a => (Z.abs a <= size)%Z) v.
