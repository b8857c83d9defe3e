(** The pinned statements about new rows. See Statements.v. *)

From Certron Require Import ChanceSpec Generated.

Module Coverage.
  Definition errors_are_binomial := forall row (D : list (row * Qc)), is_distribution D ->
    forall wrong n k,
    chance D n (fun sample => errors_in wrong sample <=? k)%Z =
    binomial_tail n (true_error D wrong) k.
End Coverage.

Module NewRows.
  Definition true_error_bound_sound := forall errors rows risk bound,
    py_true_error_bound errors rows risk bound = true ->
    (0 <= errors <= rows)%Z /\ 0 < risk < 1 /\ 0 < bound <= 1 /\
    (bound = 1 \/ binomial_tail (Z.to_nat rows) bound errors <= risk).

  (** [report] gives a bound for each sample, in any way at all. *)
  Definition coverage := forall row (D : list (row * Qc)) wrong n risk report, is_distribution D ->
    (forall sample, length sample = n ->
     py_true_error_bound (errors_in wrong sample) (len sample) risk (report sample) = true) ->
    chance D n (fun sample => Qcltb (report sample) (true_error D wrong)) <= risk.

  (** The same for a reporter that is sometimes refused. *)
  Definition false_bounds_are_rare := forall row (D : list (row * Qc)) wrong n risk report,
    is_distribution D -> 0 <= risk ->
    chance D n (fun sample =>
      py_true_error_bound (errors_in wrong sample) (len sample) risk (report sample) &&
      Qcltb (report sample) (true_error D wrong)) <= risk.

  Definition true_error_bound_accepts :=
    py_true_error_bound 1 10 (Q2Qc (1 # 20)) (Q2Qc (395 # 1000)) = true.
End NewRows.
