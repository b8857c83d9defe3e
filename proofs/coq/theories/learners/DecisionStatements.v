(** The pinned statements about deciding separability. See Statements.v. *)

From Certron Require Import DecisionSpec OracleSpec.

Module Gordan.
  Definition one_certificate_exists := forall oracle R n, faithful oracle R n ->
    (exists w, py_separates oracle w = true) \/ (exists m, py_inseparable oracle m = true).

  Definition never_both_certificates := forall oracle R n, faithful oracle R n ->
    forall w m, py_separates oracle w = true -> py_inseparable oracle m = true -> False.
End Gordan.

Local Notation accepts oracle result :=
  match result with
  | (Some w, None) => py_separates oracle w = true
  | (None, Some m) => py_inseparable oracle m = true
  | _ => False
  end.

Module Decision.
  Definition separator_or_witness :=
    (forall T, py_has_one_width T = true -> py_separator_or_witness T (py_decide T) = true) /\
    forall T w, py_fits T w = true -> py_separator_or_witness T (py_total_perceptron T w) = true.

  Definition perceptron_total_perceptron := forall T w, py_fits T w = true ->
    py_perceptron_total_perceptron T w (py_total_perceptron T w) = true.

  (** With no example, [decide] cannot know the width. *)
  Definition decision_is_accepted := forall oracle T w,
    faithful oracle (signed_rows true T) (len w) ->
    accepts oracle (py_total_perceptron T w) /\ (T <> [] -> accepts oracle (py_decide T)).

  Definition has_one_width_means := forall T,
    py_has_one_width T = true <-> exists n, all_of_width n (signed_rows true T).

  Definition separator_or_witness_means := forall T n result,
    T <> [] -> all_of_width n (signed_rows true T) ->
    py_separator_or_witness T result = true <-> decides (signed_rows true T) n result.

  Definition perceptron_total_perceptron_means := forall T w result,
    py_perceptron_total_perceptron T w result = true <->
    forall weights, fst result = Some weights -> exists E, py_perceptron E T w = Some weights.
End Decision.
