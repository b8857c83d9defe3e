(** The statements about the learners beyond the paper's, pinned as those of Statements.v are. *)

From Certron Require Import FamilySpec Generated.

Local Notation mistakes_of run := (fst (fst run)).
Local Notation rows T := (map signed T).

(** * The argument, for any order of visits *)

Module Walks.
  Definition AC_argument := forall R threshold A C rho w0 M last,
    has_margin R A -> has_growth R w0 threshold C -> 0 <= rho /\ rho < 1 ->
    walk (inexact_step R threshold (rho * rho * A)) w0 M last ->
    A * (1 - rho) * (1 - rho) * size M <= C.
End Walks.

(** * The Python computes the learners of FamilySpec.v *)

Module FamilyAgreement.
  Definition margin_run_agrees := forall E R w threshold,
    py_margin_run E R w threshold = margin_run threshold (Z.to_nat E) R w.

  Definition MIRA_run_agrees := forall E T w, py_MIRA_run E T w = MIRA_run (Z.to_nat E) (rows T) w.

  Definition rounded_run_agrees := forall E T w grid,
    py_rounded_run E T w grid = rounded_run grid (Z.to_nat E) (rows T) w.
End FamilyAgreement.

(** * The postconditions that follow from the invariants in the Python, for vectors of any lengths *)

Local Notation scores_at_least a w_star R := (forallb (fun z => Qcleb a (py_dot w_star z)) R = true).
Local Notation grows_at_most C w threshold R :=
  (forallb (fun z => Qcleb (py_normsq z + of_Z 2 * (threshold - py_dot w z)) C) R = true).

Module MarginInvariants.
  Definition far_along := forall E R w threshold w_star a C,
    grows_at_most C w threshold R -> scores_at_least a w_star R ->
    let run := py_margin_epochs E R w threshold w_star a C in
    Qcleb (a * of_Z (py_mistake_count run)) (py_progress w_star w (py_reached run)) = true.

  Definition slow_growth := forall E R w threshold w_star a C,
    grows_at_most C w threshold R -> scores_at_least a w_star R ->
    let run := py_margin_epochs E R w threshold w_star a C in
    Qcleb (py_squared_distance (py_reached run) w) (C * of_Z (py_mistake_count run)) = true.
End MarginInvariants.

Module MiraInvariants.
  Definition MIRA_comes_nearer := forall E T w u M,
    let given (test : vec -> bool) := match u with None => true | Some u => test u end in
    given (fun u => forallb (fun z => Qcleb 1 (py_dot u z) && Qcleb (py_normsq z) M) (py_rows_of T))
      = true -> given (fun _ => Qcleb 0 M) = true ->
    let run := py_MIRA_epochs E T w u M in
    given (fun u => Qcleb (of_Z (py_mistake_count run))
      (M * (py_squared_distance w u - py_squared_distance (py_reached run) u))) = true.
End MiraInvariants.

Module Multiclass.
  Definition classes_fit_means := forall T W, py_classes_fit T W = true <-> classes_fit T W.

  Definition multiclass_soundness_means := forall T result,
    py_multiclass_soundness T result = true <-> forall W, result = Some W -> leads (Qclt 0) T W.

  Definition multiclass_soundness := forall E T W, py_classes_fit T W = true ->
    py_multiclass_soundness T (py_multiclass_perceptron E T W) = true.

  Definition multiclass_converges := forall E T W W_star a A radius mu,
    classes_fit T W -> classes_fit T W_star -> len W_star = len W ->
    0 < a -> leads (Qcle a) T W_star -> 0 < A -> A * normsq (concat W_star) <= a * a ->
    (forall x label, In (x, label) T -> normsq (1 :: x) <= radius) ->
    leads (Qcle mu) T W -> mu <= radius ->
    let C := of_Z 2 * (radius - mu) in
    A * size (mistakes_of (py_margin_run E (py_kesler_rows T (len W)) (concat W) 0)) <= C /\
    (C < A * of_Z E -> py_multiclass_perceptron E T W <> None).
End Multiclass.

(** * The contracts, which hold for every w* and u, and what follows from them *)

Module Family.
  Definition margin_soundness := forall E T w threshold,
    py_margin_soundness T threshold (py_margin_perceptron E T w threshold) = true.

  Definition MIRA_soundness := forall E T w, py_soundness T (py_MIRA E T w) = true.

  Definition rounded_soundness := forall E T w grid,
    py_soundness T (py_rounded_perceptron E T w grid) = true.

  Definition margin_mistakes_bounded := forall E R w threshold w_star,
    py_margin_mistakes_bounded R w threshold w_star (py_margin_run E R w threshold) = true.

  Definition hinge_bound := forall E R w threshold u,
    py_hinge_bound R w threshold u (py_margin_run E R w threshold) = true.

  Definition MIRA_mistakes_bounded := forall E T w w_star,
    py_MIRA_mistakes_bounded T w w_star (py_MIRA_run E T w) = true.

  Definition rounded_mistakes_bounded := forall E T w grid w_star,
    Qcltb 0 grid = true -> py_fits T w = true ->
    py_rounded_mistakes_bounded T w grid w_star (py_rounded_run E T w grid) = true.

  Definition margin_converges := forall E T w threshold A C,
    has_margin (rows T) A -> has_growth (rows T) w threshold C -> C < A * of_Z E ->
    py_margin_perceptron E T w threshold <> None.

  Definition MIRA_converges := forall E T w radius u,
    has_radius (rows T) radius -> (forall e, In e T -> 1 <= score u e) ->
    radius * distsq w u < of_Z E -> py_MIRA E T w <> None.

  Definition rounded_converges := forall E T w grid A C error,
    0 < grid -> has_width (rows T) (length w) ->
    has_margin (rows T) A -> has_growth (rows T) w 0 C ->
    of_Z 4 * error = size w * grid * grid -> error < A ->
    of_Z 4 * A * C < (A - error) * (A - error) * of_Z E -> py_rounded_perceptron E T w grid <> None.

  Definition coarse_grid_never_converges :=
    let T := [([Q2Qc (2 # 5)], true); ([Q2Qc (-2 # 5)], false)] in
    linearly_separable T /\ forall E, py_rounded_perceptron E T [0; 0] 1 = None.

  (** The plain perceptron from zero weights, on any data: k <= M |u|² + 2 L. *)
  Definition perceptron_hinge_bound := forall E T n radius u,
    0 < radius -> has_radius (rows T) radius -> let M := py_MCE E T (origin n) in
    size M <= radius * normsq u + of_Z 2 * hinge_loss (rows M) u 1.

  Definition float_converges := forall R w_star unit tiny largest K fl E,
    0 <= unit -> 0 <= tiny -> has_width R (length w_star) -> rounds fl unit tiny largest ->
    py_float_mistake_bound R w_star unit tiny largest = Some K ->
    let run := float_run fl (Z.to_nat E) R (origin (length w_star)) in
    (len (mistakes_of run) <= K)%Z /\ ((K < E)%Z -> outcome run <> None).

  (** For the weights after any mistakes, and so at every visit of [float_run]. *)
  Definition float_never_overflows := forall R w_star unit tiny largest K fl M w z,
    0 <= unit -> 0 <= tiny -> has_width R (length w_star) -> rounds fl unit tiny largest ->
    py_float_mistake_bound R w_star unit tiny largest = Some K ->
    walk (float_step fl R) (origin (length w_star)) M w -> In z R -> visit_fits fl largest w z.

  (** With 53 bits, for the rows of 2 (positive) and 1 (negative). *)
  Definition float_mistake_bound_accepts :=
    py_float_mistake_bound (rows [([of_Z 2], true); ([1], false)]) [of_Z (-3); of_Z 2]
      (1 / of_Z (2 ^ 53)) (1 / of_Z (2 ^ 100)) (of_Z (2 ^ 100)) = Some 130%Z.

  Definition has_width_means := forall R n, py_has_width (Z.of_nat n) R = true <-> has_width R n.

  Definition margin_soundness_means := forall T threshold result,
    py_margin_soundness T threshold result = true <->
    forall w, result = Some w -> clears (rows T) w threshold.

  Definition margin_mistakes_bounded_means := forall R w threshold w_star M last converged,
    py_margin_mistakes_bounded R w threshold w_star (M, last, converged) = true <->
    squared_margin R w_star * size M <= growth_constant R w threshold.

  Definition hinge_bound_means := forall R w threshold u M last converged,
    py_hinge_bound R w threshold u (M, last, converged) = true <->
    let C := squared_radius R + of_Z 2 * threshold in
    C * size M <= distsq w u + of_Z 2 * hinge_loss M u C.

  Definition MIRA_mistakes_bounded_means := forall T w w_star M last converged,
    py_MIRA_mistakes_bounded T w w_star (M, last, converged) = true <->
    let a := least_score (rows T) w_star in
    0 < a -> size M <= squared_radius (rows T) * distsq w (times (1 / a) w_star).

  Definition rounded_mistakes_bounded_means := forall T w grid w_star M last converged,
    py_rounded_mistakes_bounded T w grid w_star (M, last, converged) = true <->
    let A := squared_margin (rows T) w_star in let slack := A - size w * grid * grid / of_Z 4 in
    0 < slack -> slack * slack * size M <= of_Z 4 * A * growth_constant (rows T) w 0.
End Family.
