(** Every precondition can be met, on data that is not empty, and every claim predicate accepts
    something. Else a contract or a soundness theorem would say nothing. *)

From Certron Require Import Prelude Generated Statements.

Definition T := [([of_Z 2], true); ([1], false)].
Definition w := [0; 0].
Definition w_star := [of_Z (-3); of_Z 2].

Example lower_constant_is_callable : goal_lower_constant_is_callable.
Proof. now exists T, w_star. Qed.

Example ABC_is_callable : goal_ABC_is_callable.
Proof. now exists T, w, w_star. Qed.

Example mistake_bound_is_callable : goal_mistake_bound_is_callable.
Proof. now exists T, w, w_star. Qed.

Example sufficient_fuel_is_callable : goal_sufficient_fuel_is_callable.
Proof. now exists T, w, w_star. Qed.

Example line_search_is_callable : goal_line_search_is_callable.
Proof. now exists [([1; of_Z 2], 1); ([- (1); - (1)], of_Z 3)], w, w_star. Qed.

Example plain_tallies_is_callable : goal_plain_tallies_is_callable.
Proof. now exists [w_star], [true], (w, [w_star], [0], [1; 1])%Z. Qed.

Example separates_accepts : Statements.Examples.separates_accepts.
Proof. now vm_compute. Qed.

Example inseparable_accepts : Statements.Examples.inseparable_accepts.
Proof. now vm_compute. Qed.

Example separated_rows_accepts : Statements.Examples.separated_rows_accepts.
Proof. now vm_compute. Qed.

Example linear_errors_accepts : Statements.Examples.linear_errors_accepts.
Proof. now vm_compute. Qed.

Example ensemble_errors_accepts : Statements.Examples.ensemble_errors_accepts.
Proof. now vm_compute. Qed.

Example voted_errors_accepts : Statements.Examples.voted_errors_accepts.
Proof. now vm_compute. Qed.

Example margin_bounds_accepts : Statements.Examples.margin_bounds_accepts.
Proof. now vm_compute. Qed.

Example coefficient_fates_accepts : Statements.Examples.coefficient_fates_accepts.
Proof. now vm_compute. Qed.

Example lower_bound_accepts : Statements.Examples.lower_bound_accepts.
Proof. now vm_compute. Qed.
