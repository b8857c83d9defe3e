(** The pinned statements about the dual perceptron. See Statements.v. *)

From Certron Require Import DualSpec.

(** * The loop, on any rows *)

Module DualLoop.
  Definition dual_loop_refines := forall c R G w s E,
    0 < c -> is_gram c R G -> are_scores c R w s ->
    let '(visits, reached, converged) := row_perceptron (Z.to_nat E) R w 0 in
    exists s', py_dual_loop E G s = (visits, s', converged) /\ are_scores c R reached s'.
End DualLoop.

(** * On a training set, and on its tensor powers *)

Module Dual.
  Definition row_perceptron_agrees := forall E T w,
    let '(visits, reached, converged) := row_perceptron E (map signed T) w 0 in
    map (fun t => item T (t mod len T)) visits = MCE E T w /\
    perceptron E T w = if converged then Some reached else None.

  Definition tensor_power_dot := forall u v p, length u = length v ->
    dot (tensor_power u p) (tensor_power v p) = dot u v ^ p.

  Definition polynomial_gram_agrees := forall T p, of_one_width T ->
    let R := map signed (lifted (Z.to_nat p) T) in
    py_polynomial_gram T p = map (fun u => map (dot u) R) R.

  Definition kernel_perceptron_agrees := forall E T p n, of_one_width T ->
    option_map (lifted (Z.to_nat p)) (py_kernel_perceptron E T p) =
    option_map fst (perceptron_MCE (Z.to_nat E) (lifted (Z.to_nat p) T) (origin n)).
End Dual.

(** * The contracts, and what their predicates mean *)

Module DualContracts.
  Definition dual_MCE_eq_MCE := forall E T w, equal (py_dual_MCE E T w) (py_MCE E T w) = true.

  Definition dual_perceptron_eq_perceptron := forall E T w,
    equal (py_dual_perceptron E T w) (py_perceptron E T w) = true.

  Definition kernel_eq_lifted_perceptron := forall E T p,
    forallb (fun '((x, _) : example) => equal (len x) (len (fst (item T 0)))) T = true ->
    py_kernel_eq_lifted_perceptron p (py__lifted_run E T p) (py_kernel_perceptron E T p) = true.

  Definition kernel_eq_lifted_perceptron_means := forall p run result,
    py_kernel_eq_lifted_perceptron p run result = true <->
    option_map (lifted (Z.to_nat p)) result = option_map fst run.
End DualContracts.
