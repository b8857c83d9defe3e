(** Learners on any rows z, and arithmetic that rounds, stated apart from the Python. *)

From Certron Require Export Spec.

Definition distsq (u v : vec) : Qc := normsq (plus u (times (- (1)) v)).

(** * Any order of visits *)

(** [walk step w M w']: from w, one step on each row of M in turn leads to w'. *)
Inductive walk (step : vec -> vec -> vec -> Prop) : vec -> list vec -> vec -> Prop :=
| stay w : walk step w [] w
| move w z w' M last : step w z w' -> walk step w' M last -> walk step w (z :: M) last.

(** A step on a row that scores at most the threshold. It adds the row, and an error whose
    squared length is at most [error]. *)
Definition inexact_step (R : list vec) (threshold error : Qc) (w z w' : vec) : Prop :=
  In z R /\ dot w z <= threshold /\ distsq w' (plus w z) <= error.

(** Some separator has a margin, a / |w*|, whose square is at least A. *)
Definition has_margin (R : list vec) (A : Qc) : Prop :=
  0 < A /\ exists w_star a,
  0 < a /\ A * normsq w_star <= a * a /\ forall z, In z R -> a <= dot w_star z.

(** C is at least M + 2τ - 2μ, row by row. *)
Definition has_growth (R : list vec) (w : vec) (threshold C : Qc) : Prop :=
  0 <= C /\ forall z, In z R -> normsq z + of_Z 2 * threshold - of_Z 2 * dot w z <= C.

Definition has_radius (R : list vec) (M : Qc) : Prop := 0 <= M /\ forall z, In z R -> normsq z <= M.
Definition has_width (R : list vec) (n : nat) : Prop := forall z, In z R -> length z = n.
Definition clears (R : list vec) (w : vec) (threshold : Qc) : Prop :=
  forall z, In z R -> threshold < dot w z.

(** The constants that a contract takes from the rows and the weights at hand. *)
Definition least_score (R : list vec) (w : vec) : Qc := least (map (dot w) R).
Definition squared_margin (R : list vec) (w_star : vec) : Qc :=
  let a := least_score R w_star in if Qcltb 0 a then a * a / normsq w_star else 0.
Definition squared_radius (R : list vec) : Qc := greatest (0 :: map normsq R).
Definition growth_constant (R : list vec) (w : vec) (threshold : Qc) : Qc :=
  greatest [0; squared_radius R + of_Z 2 * threshold - of_Z 2 * least_score R w].

(** By how much, in all, the rows of M score below [level]. *)
Definition hinge_loss (M : list vec) (u : vec) (level : Qc) : Qc :=
  Qcsum (map (fun z => greatest [0; level - dot u z]) M).

(** * The learners, which visit the rows in order *)

Section Learner.
  Context (wrong : vec -> vec -> bool) (updated : vec -> vec -> vec).

  (** The mistakes of one epoch, and the weights after it. *)
  Fixpoint sweep (R : list vec) (w : vec) : list vec * vec :=
    match R with
    | [] => ([], w)
    | z :: R => if wrong w z then let (M, w') := sweep R (updated w z) in (z :: M, w') else sweep R w
    end.

  (** The same for up to E epochs, and whether the last was clean. *)
  Fixpoint learn (E : nat) (R : list vec) (w : vec) : list vec * vec * bool :=
    match E with
    | O => ([], w, false)
    | S E =>
        match sweep R w with
        | ([], w') => ([], w', true)
        | (M, w') => let '(N, last, converged) := learn E R w' in (M ++ N, last, converged)
        end
    end.
End Learner.

Definition outcome (run : list vec * vec * bool) : option vec :=
  let '(_, w, converged) := run in if converged then Some w else None.

Definition margin_run (threshold : Qc) := learn (fun w z => Qcleb (dot w z) threshold) plus.

Definition MIRA_run :=
  learn (fun w z => Qcleb (dot w z) 0) (fun w z => plus w (times ((1 - dot w z) / normsq z) z)).

Definition nearest (grid a : Qc) : Qc := grid * of_Z (floor_div (a + grid / of_Z 2) grid).
Definition rounded_run (grid : Qc) :=
  learn (fun w z => Qcleb (dot w z) 0) (fun w z => map (nearest grid) (plus w z)).

(** * Many classes. W has one vector for each *)

Definition class_score (W : list vec) (c : Z) (x : vec) : Qc := dot (item W c) (1 :: x).

(** Under W, each example's class leads each rival by an amount that is [enough]. *)
Definition leads (enough : Qc -> Prop) (T : list (vec * Z)) (W : list vec) : Prop :=
  forall x label rival, In (x, label) T -> (0 <= rival < len W)%Z -> rival <> label ->
  enough (class_score W label x - class_score W rival x).

Definition classes_fit (T : list (vec * Z)) (W : list vec) : Prop :=
  (forall u v, In u W -> In v W -> length u = length v) /\
  forall x label, In (x, label) T -> (0 <= label < len W)%Z /\ has_width W (S (length x)).

(** * Floating point *)

(** The standard model. An operation gives [fl] of its exact result x. If |x| <= m <= largest,
    that is within unit * m + tiny of x. Beyond [largest], it may be anything. *)
Definition rounds (fl : Qc -> Qc) (unit tiny largest : Qc) : Prop :=
  forall x m, - m <= x <= m -> m <= largest -> - (unit * m + tiny) <= fl x - x <= unit * m + tiny.

(** A score, from left to right, with each product and each sum rounded. *)
Fixpoint float_dot (fl : Qc -> Qc) (sum : Qc) (w z : vec) : Qc :=
  match w, z with a :: w, b :: z => float_dot fl (fl (sum + fl (a * b))) w z | _, _ => sum end.

Definition float_run (fl : Qc -> Qc) :=
  learn (fun w z => Qcleb (float_dot fl 0 w z) 0) (fun w z => map fl (plus w z)).

(** The exact result of each product and each sum in a score, before it is rounded. *)
Fixpoint score_results (fl : Qc -> Qc) (sum : Qc) (w z : vec) : list Qc :=
  match w, z with
  | a :: w, b :: z => a * b :: sum + fl (a * b) :: score_results fl (fl (sum + fl (a * b))) w z
  | _, _ => []
  end.

(** No operation overflows as w meets the row z: neither in the score, nor in an update. *)
Definition visit_fits (fl : Qc -> Qc) (largest : Qc) (w z : vec) : Prop :=
  forall x, In x (score_results fl 0 w z) \/ (float_dot fl 0 w z <= 0 /\ In x (plus w z)) ->
  - largest <= x <= largest.

(** An update on a row of R whose computed score is at most 0. *)
Definition float_step (fl : Qc -> Qc) (R : list vec) (w z w' : vec) : Prop :=
  In z R /\ float_dot fl 0 w z <= 0 /\ w' = map fl (plus w z).
