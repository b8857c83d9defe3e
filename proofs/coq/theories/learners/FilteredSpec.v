(** What the filtered perceptron is held to, stated apart from the Python. *)

From Certron Require Export Spec Generated OracleSpec.
Local Open Scope Z_scope.

(** * The exact run *)

Definition span (start stop : Z) : list Z := map (Z.add start) (range (stop - start)).

(** Visit t is to row t mod n. A run is the visits that were mistakes, and the weights. *)
Definition exact_step (R : list vec) (threshold : Qc) (run : list Z * vec) (t : Z) :=
  let z := item R (t mod len R) in
  if Qcleb (dot (snd run) z) threshold then (fst run ++ [t], plus (snd run) z) else run.

Definition exact_run (R : list vec) (threshold : Qc) (w : vec) (start stop : Z) : list Z * vec :=
  fold_left (exact_step R threshold) (span start stop) ([], w).

(** * Integers that stand for it *)

(** On each row, A and the state give the row's own multiple of its score, to within [error]. *)
Definition tracks (c : Z -> Qc) (R : list vec) (A : list (list Z)) (w : vec) state error : Prop :=
  forall j, 0 <= j < len R -> within error (int_dot (item A j) state) (c j * dot w (item R j))%Qc.

(** Each row of B stands for its row of R in the same way. *)
Definition steps_track (c : Z -> Qc) (R : list vec) (A B : list (list Z)) (growth : Z) : Prop :=
  forall i, 0 <= i < len R -> tracks c R A (item R i) (item B i) growth.

Definition below_zero (v : list Z) : Z := Zsum (map (fun a => Z.max 0 (- a)) v).
Definition one_norm (v : list Z) : Z := Zsum (map Z.abs v).

(** C is empty, or is A without its last [dropped] bits. *)
Definition screens (A C : list (list Z)) (dropped negative : Z) : Prop :=
  C = [] \/ forall i,
  item C i = map (fun a => a / 2 ^ dropped) (item A i) /\ below_zero (item C i) <= negative.

(** q is z rounded. Its zeros stay 0, and it has at most [terms] other entries. *)
Definition rounds_row (terms step : Z) (q : list Z) (z : vec) : Prop :=
  Forall2 (fun a x => within 1 a x /\ (x = 0%Qc -> a = 0)) q z /\ at_most step q /\
  len (filter (fun x => negb (equal x 0%Qc)) z) <= terms.

Definition identity (n : Z) : list (list Z) :=
  map (fun i => map (fun j => if i =? j then 1 else 0) (range n)) (range n).

(** * The loop in two's complement *)

Definition wrap (bits a : Z) : Z := (a + 2 ^ (bits - 1)) mod 2 ^ bits - 2 ^ (bits - 1).

(** What the compiled primitives promise, on any input. *)
Definition machine_row_dot C i v := wrap 32 (py_row_dot C i v).
Definition machine_row_score A i state shift :=
  wrap 64 (- (wrap 128 (- py_row_dot A i state) / 2 ^ shift)).
Definition machine_plus_row B i state := map (wrap 64) (py_plus_row B i state).
Definition machine_leading_bits v shift := map (wrap 16) (py_leading_bits v shift).

(** Translated code, with the result of each of its own operations wrapped to 64 bits. *)
Ltac in_64_bits code :=
  match eval pattern Z.add, Z.sub, Z.mul, Z.opp in code with
  | ?f _ _ _ _ =>
      eval cbv beta in (f (fun a b => wrap 64 (a + b)) (fun a b => wrap 64 (a - b))
                          (fun a b => wrap 64 (a * b)) (fun a => wrap 64 (- a)))
  end.
Ltac body_in_64_bits f := let code := eval cbv delta [f] in f in in_64_bits code.

Definition machine_negative_part := ltac:(let f := body_in_64_bits py_negative_part in exact f).
Definition machine_largest_entry := ltac:(let f := body_in_64_bits py_largest_entry in exact f).

Definition machine_loop := ltac:(
  let code := body_in_64_bits py_filtered_loop in
  match eval pattern py_row_dot, py_row_score, py_plus_row, py_leading_bits, py_negative_part,
    py_largest_entry in code with
  | ?f _ _ _ _ _ _ =>
      let g := eval cbv beta in (f machine_row_dot machine_row_score machine_plus_row
        machine_leading_bits machine_negative_part machine_largest_entry) in exact g
  end).
