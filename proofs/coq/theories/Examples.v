(** Every precondition can be met, on data that is not empty. Else a contract would say nothing. *)

From Certron Require Import Prelude Generated.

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
