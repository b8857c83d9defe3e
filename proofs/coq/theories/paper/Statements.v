(** Every statement that the docs cite. The audit checks the theorem M.name against the definition
    [name] in the module M below, so no file of proofs can say less than this one.
    It uses the translated Python and the trusted definitions, and nothing else. *)

From Certron Require Import OracleSpec RuleSpec Hazards.

(** * The claims of a certificate, for every faithful oracle *)

Module Separability.
  Definition separates_sound := forall oracle R n w, faithful oracle R n ->
    py_separates oracle w = true -> separator R w.

  Definition inseparable_sound := forall oracle R n witness, faithful oracle R n ->
    py_inseparable oracle witness = true -> forall K, inseparable K R.

  Definition inseparable_over_rationals := forall R,
    inseparable rationals R <-> forall w, ~ separator R w.
End Separability.

Module SeparatedRows.
  Definition separated_rows_sound := forall oracle R n rows direction balance normals,
    faithful oracle R n -> py_separated_rows oracle rows direction balance normals = true ->
    forall K, lists_exactly (separated K R) R rows.

  Definition separated_rows_meets_rule := forall oracle R n rows direction balance normals,
    faithful oracle R n -> py_separated_rows oracle rows direction balance normals = true ->
    separated_rows_rule R n rows direction balance normals.

  Definition rule_sound := forall R n rows direction balance normals,
    (0 <= n)%Z -> all_of_width n R -> separated_rows_rule R n rows direction balance normals ->
    forall K, lists_exactly (separated K R) R rows.
End SeparatedRows.

Module Errors.
  Definition linear_errors_sound := forall oracle R n w rows, faithful oracle R n ->
    py_linear_errors oracle w rows = true -> lists_exactly (fun z => dot w z <= 0) R rows.

  Definition ensemble_errors_sound := forall oracle R n ties voters rows, faithful oracle R n ->
    py_ensemble_errors oracle ties voters rows = true ->
    len ties = len R /\ lists_exactly (outvoted voters) (combine R ties) rows.

  Definition voted_errors_sound := forall oracle R n ties w updates sequence votes rows,
    faithful oracle R n -> py_voted_errors oracle ties (w, updates, sequence, votes) rows = true ->
    len ties = len R /\
    lists_exactly (outvoted (voters_of w updates sequence votes)) (combine R ties) rows.
End Errors.

Module Margin.
  Definition margin_bounds_sound := forall oracle R n intercept w lower upper hull,
    faithful oracle R n -> py_margin_bounds oracle intercept w lower upper hull = true ->
    margin_at_least R intercept w lower /\ forall K, margins_at_most K R intercept upper.
End Margin.

Module Fates.
  Definition coefficient_fates_sound := forall oracle R n rays fates, faithful oracle R n ->
    py_coefficient_fates oracle rays fates = true ->
    len fates = n /\ forall K j positive negative, nth_error fates j = Some (positive, negative) ->
    (claimed positive <-> can_have_sign K R j 1) /\
    (claimed negative <-> can_have_sign K R j (- (1))).
End Fates.

Module LowerBound.
  Definition lower_bound_sound := forall oracle R n errors witnesses tree, faithful oracle R n ->
    py_lower_bound oracle errors witnesses tree = true ->
    forall K w, (errors <= error_count K R w)%Z.
End LowerBound.

Module OrderedRings.
  Definition rational_scores := forall w z, @ring_dot rationals w z = dot w z.
End OrderedRings.

(** * Oracles *)

Module PlainOracle.
  Definition plain_oracle_faithful := forall R n hint,
    (0 <= n)%Z -> all_of_width n R -> faithful (plain_oracle R n hint) R n.
End PlainOracle.

Module ClaimReturns.
  Definition plain_oracle_answers := forall R n hint, all_of_width n R ->
    let oracle := plain_oracle R n hint in
    (forall rows, Oracle_answers_whole oracle rows = true -> admits_plain_whole R rows = true) /\
    (forall w level,
       Oracle_answers_signs oracle w level = true -> admits_plain_signs R w level = true) /\
    (forall ties lineage, Oracle_answers_tallies oracle ties lineage = true ->
       admits_plain_tallies R ties lineage = true) /\
    (forall m, Oracle_answers_combine oracle m = true -> admits_plain_combination R n m = true) /\
    (forall us vs, Oracle_answers_products oracle us vs = true -> admits_plain_products us vs = true).
End ClaimReturns.

Module Filter.
  Definition filter_sound :=
    forall terms weight_size weight_error cell_size W w q z floor level low high,
    (0 <= weight_size /\ 0 <= weight_error /\ 0 <= cell_size)%Z -> (len q <= terms)%Z ->
    Forall2 (within 2) q z -> ((0 < weight_error)%Z -> at_most cell_size q) ->
    Forall2 (within weight_error) W w -> at_most weight_size W ->
    of_Z floor <= level /\ level < of_Z (floor + 1) ->
    py_thresholds floor (py_doubt terms weight_size weight_error cell_size) = (low, high) ->
    ((high < int_dot W q)%Z -> level < dot w z) /\ ((int_dot W q < low)%Z -> dot w z < level).
End Filter.

(** * The paper's theorems, as it states them *)

Module Paper.
  Definition Cauchy_Schwarz := forall u v, py_dot u v * py_dot u v <= py_normsq u * py_normsq v.

  Definition soundness := forall E T w0 w,
    py_perceptron E T w0 = Some w -> correctly_classifiedP T w.

  Definition inner_perceptron_MCE_correctly_classified := forall T w,
    py_inner_perceptron_MCE T w = None -> correctly_classifiedP T w.

  Definition perceptron_MCE_eq_perceptron := forall E T w0 w,
    (exists M, py_perceptron_MCE E T w0 = Some (M, w)) <-> py_perceptron E T w0 = Some w.

  Definition MCE_sub_perceptron_MCE := forall E T w0,
    (0 <= E)%Z -> py_MCE E T w0 = py_MCE (E + 1) T w0 ->
    py_perceptron_MCE (E + 1) T w0 = Some (py_MCE E T w0, sum_class w0 (py_MCE E T w0)).

  Definition perceptron_averaged_perceptron := forall E T w0,
    (exists w, py_perceptron E T w0 = Some w) <->
    (exists w, py_averaged_perceptron E T w0 = Some w).

  Definition MCE_bounded := forall T w0, linearly_separable T ->
    exists A B C, (0 < A /\ 0 < B /\ 0 < C)%Z /\ forall E,
      let k := len (py_MCE E T w0) in
      let N := normsq (drift (length w0) (py_MCE E T w0)) in
      of_Z (A * k * k) <= of_Z B * N /\ of_Z B * N <= of_Z (C * k).

  Definition perceptron_converges := forall T w0,
    (linearly_separable T -> exists w E0, forall E, (E >= E0)%Z -> py_perceptron E T w0 = Some w)
    /\ forall E w, py_perceptron E T w0 = Some w -> correctly_classifiedP T w.
End Paper.

(** Theorem 1 is about a function that returns. The audit asks the same of every other function. *)
Module Returns.
  Definition perceptron_never_raises := forall E T w,
    (0 <= E)%Z -> (forall e, In e T -> (len (fst e) + 1 = len w)%Z) ->
    admits_perceptron E T w = true /\ returns_perceptron E T w = true.
End Returns.

Module Soundness.
  Definition perceptron_sound := forall E T w' w,
    perceptron E T w = Some w' -> correctly_classifiedP T w'.
End Soundness.

Module Constants.
  Definition lower_constant_spec := forall T w_star, correctly_classifiedP T w_star ->
    0 < py_lower_constant T w_star /\ forall E w n, let M := MCE E T w in
    py_lower_constant T w_star * size M * size M <= normsq (drift n M).

  Definition mistake_bound_spec := forall T w w_star E, correctly_classifiedP T w_star ->
    (len (MCE E T w) <= py_mistake_bound T w w_star)%Z.

  Definition fuel_suffices := forall T w w_star, correctly_classifiedP T w_star ->
    exists w', forall E, (py_sufficient_fuel T w w_star <= E)%Z -> py_perceptron E T w = Some w'.
End Constants.

Module LineSearch.
  Definition line_search_optimal := forall rows w d t, py_costs_are_nonnegative rows = true ->
    error_along rows w d (py_line_search rows w d) <= error_along rows w d t.
End LineSearch.

(** * The contracts. Where a lemma needs w*, it gets the weights that the run reached *)

Local Notation reached E T w := (py_sum_class w (py_MCE E T w)).

Module Contracts.
  Definition soundness := forall E T w, py_soundness T (py_perceptron E T w) = true.

  Definition inner_perceptron_MCE_correctly_classified := forall T w,
    py_inner_perceptron_MCE_correctly_classified T w (py_inner_perceptron_MCE T w) = true.

  Definition certifier_decides := forall T w, py_certifier_decides T w (py_certifier T w) = true.

  Definition weights_are_sum := forall E T w, py_weights_are_sum w (py_perceptron_MCE E T w) = true.

  Definition perceptron_MCE_eq_perceptron := forall E T w,
    py_perceptron_MCE_eq_perceptron (py_perceptron_MCE E T w) (py_perceptron E T w) = true.

  Definition MCE_sub_perceptron_MCE := forall E T w,
    py_MCE_sub_perceptron_MCE E T w (py_MCE (Z.max 0 (E - 1)) T w) (py_perceptron_MCE E T w) = true.

  Definition perceptron_averaged_perceptron := forall E T w,
    py_perceptron_averaged_perceptron (py_perceptron E T w) (py_averaged_perceptron E T w) = true.

  Definition perceptron_voted_perceptron := forall E T w,
    py_perceptron_voted_perceptron (py_perceptron_MCE E T w) (py_voted_perceptron E T w) = true.

  Definition Cauchy_Schwarz := forall E T w,
    py_Cauchy_Schwarz (reached E T w) (py_drift w (py_MCE E T w)) = true.

  Definition AC_lower_bound := forall E T w,
    negb (py_correctly_classified T (reached E T w)) ||
    Qcleb (py_lower_constant T (reached E T w) * size (py_MCE E T w) * size (py_MCE E T w))
      (py_normsq (py_drift w (py_MCE E T w))) = true.

  Definition AC_lower_bound_for_any_separator := forall E T w w_star,
    py_AC_lower_bound T w_star (py_MCE E T w) = true.

  Definition AC_upper_bound := forall E T w, py_AC_upper_bound T w (py_MCE E T w) = true.

  Definition MCE_bounded := forall E T w, py_MCE_bounded T w (reached E T w) (py_MCE E T w) = true.

  Definition mistakes_bounded := forall E T w,
    py_mistakes_bounded T w (reached E T w) (py_MCE E T w) = true.

  Definition perceptron_converges := forall E T w,
    py_perceptron_converges E T w (reached E T w) (py_perceptron E T w) = true.

  Definition error_never_rises := forall rows w d, py_costs_are_nonnegative rows = true ->
    py_error_never_rises rows w d (py_line_search rows w d) = true.

  Definition no_step_does_better := forall rows w d, py_costs_are_nonnegative rows = true ->
    py_no_step_does_better rows w d (py_line_search rows w d) = true.
End Contracts.

(** * What the predicate of each contract means, in the terms of Spec.v *)

Module Meanings.
  Definition soundness_means := forall T result,
    py_soundness T result = true <-> forall w, result = Some w -> correctly_classifiedP T w.

  Definition inner_perceptron_MCE_correctly_classified_means := forall T w result,
    py_inner_perceptron_MCE_correctly_classified T w result = true <->
    (result = None -> correctly_classifiedP T w).

  Definition certifier_decides_means := forall T w result,
    py_certifier_decides T w result = true <-> (result = [] <-> correctly_classifiedP T w).

  Definition weights_are_sum_means := forall w result,
    py_weights_are_sum w result = true <-> forall M w', result = Some (M, w') -> w' = sum_class w M.

  Definition perceptron_MCE_eq_perceptron_means := forall run result,
    py_perceptron_MCE_eq_perceptron run result = true <-> result = option_map snd run.

  Definition MCE_sub_perceptron_MCE_means := forall E T w earlier result,
    py_MCE_sub_perceptron_MCE E T w earlier result = true <->
    ((1 <= E)%Z -> correctly_classifiedP T (sum_class w earlier) ->
     result = Some (earlier, sum_class w earlier)).

  Definition perceptron_averaged_perceptron_means := forall plain result,
    py_perceptron_averaged_perceptron plain result = true <-> (plain = None <-> result = None).

  Definition perceptron_voted_perceptron_means := forall run result,
    py_perceptron_voted_perceptron run result = true <-> option_map fst result = option_map fst run.

  Definition Cauchy_Schwarz_means := forall u v,
    py_Cauchy_Schwarz u v = true <-> dot u v * dot u v <= normsq u * normsq v.

  Definition AC_lower_bound_means := forall T w_star M,
    py_AC_lower_bound T w_star M = true <->
    (correctly_classifiedP T w_star ->
     lower_constant T w_star * size M * size M <= normsq (drift (length w_star) M)).

  Definition AC_upper_bound_means := forall T w M,
    py_AC_upper_bound T w M = true <-> normsq (drift (length w) M) <= upper_constant T w * size M.

  Definition MCE_bounded_means := forall T w w_star M,
    py_MCE_bounded T w w_star M = true <->
    (correctly_classifiedP T w_star ->
     let '(A, B, C) := whole_constants T w w_star in
     (0 < A /\ 0 < B /\ 0 < C)%Z /\
     of_Z (A * len M * len M) <= of_Z B * normsq (drift (length w) M) <= of_Z (C * len M)).

  Definition mistakes_bounded_means := forall T w w_star M,
    py_mistakes_bounded T w w_star M = true <->
    (correctly_classifiedP T w_star -> (len M <= mistake_bound T w w_star)%Z).

  Definition perceptron_converges_means := forall E T w w_star result,
    py_perceptron_converges E T w w_star result = true <->
    (correctly_classifiedP T w_star -> (mistake_bound T w w_star < E)%Z -> result <> None).

  Definition error_never_rises_means := forall rows w d t,
    py_error_never_rises rows w d t = true <-> error_along rows w d t <= error_along rows w d 0.

  Definition no_step_does_better_means := forall rows w d t,
    py_no_step_does_better rows w d t = true <->
    let points := crossings rows w d in
    forall p, In p points ->
    Forall (fun s => error_along rows w d t <= error_along rows w d s)
      [p - nudge points; p; p + nudge points].

  Definition fits_means := forall T w,
    py_fits T w = true <-> forall e, In e T -> len (signed e) = len w.

  Definition lineage_fits_means := forall R w updates sequence votes,
    py_lineage_fits R (w, updates, sequence, votes) = true <->
    all_of_width (len w) (updates ++ R) /\ (forall k, In k sequence -> 0 <= k < len updates)%Z /\
    len votes = (len sequence + 1)%Z.

  Definition is_separator_means := forall T w,
    py_is_separator T w = true <-> correctly_classifiedP T w.

  Definition costs_are_nonnegative_means := forall rows,
    py_costs_are_nonnegative rows = true <-> forall row, In row rows -> 0 <= snd row.
End Meanings.

(** * Each precondition can be met, and each claim predicate accepts some evidence *)

Local Open Scope Z_scope.
Local Notation ints := (map of_Z).
Local Notation table n rows := (plain_oracle (map ints rows) n no_hint).
Local Notation apart := (table 2 [[1; 2]; [-1; -1]]).
Local Notation clash := (table 2 [[1; 1]; [-1; -1]; [1; 3]]).
Local Notation on := (map (fun pair : Z * Z => (fst pair, of_Z (snd pair)))).

Module Examples.
  Definition lower_constant_is_callable := exists (T : list (vec * bool)) (w_star : vec),
    andb (forallb (fun '(x, _) => equal (len x + 1)%Z (len w_star)) T)
         (py_is_separator T w_star) = true.
  Definition ABC_is_callable := exists (T : list (vec * bool)) (w w_star : vec),
    andb (equal (len w_star) (len w))
         (andb (forallb (fun '(x, _) => equal (len x + 1)%Z (len w)) T)
               (py_is_separator T w_star)) = true.
  Definition mistake_bound_is_callable := ABC_is_callable.
  Definition sufficient_fuel_is_callable := ABC_is_callable.
  Definition line_search_is_callable := exists rows (w d : vec),
    andb (equal (len d) (len w)) (forallb (fun '(z, _) => equal (len z) (len w)) rows) = true /\
    py_costs_are_nonnegative rows = true.

  Definition separates_accepts := py_separates apart (ints [-3; 2]) = true.

  Definition inseparable_accepts := py_inseparable clash (on [(0, 1); (1, 1)]) = true.

  (** Row 2 is tied and outside the balance, so the normals and the hint are needed. *)
  Definition separated_rows_accepts :=
    let R := map ints [[1; 0; 0]; [-1; 0; 0]; [2; 0; 0]; [1; 1; 0]] in
    let hint _ := (5, [[1; 0; 0; 0]; [0; 0; 3; 0]; [0; 0; 0; 1]]) in
    py_separated_rows (plain_oracle R 3 hint) [3] (ints [0; 1; 0]) (on [(0, 1); (1, 1)])
      (map ints [[0; 2; 0]; [0; 0; 1]]) = true.

  Definition linear_errors_accepts := py_linear_errors clash (ints [-1; 1]) [0; 1] = true.

  Definition ensemble_errors_accepts :=
    py_ensemble_errors apart [true; false] [(ints [0; 0], 1%Qc); (ints [-3; 2], 1%Qc)] [1] = true.

  Definition voted_errors_accepts :=
    py_voted_errors apart [true; false] (ints [0; 0], [ints [-3; 2]], [0], [1; 1]) [1] = true.

  Definition margin_bounds_accepts :=
    let half := Q2Qc (1 # 2) in let quarter := Q2Qc (1 # 4) in
    py_margin_bounds apart true (ints [-3; 2]) quarter quarter [(0, half); (1, half)] = true.

  Definition coefficient_fates_accepts :=
    let blocked_by i := (false, -1, on [(i, 1)]) in
    py_coefficient_fates (table 2 [[1; 0]; [-1; 0]; [0; 1]]) [ints [0; 1]]
      [(blocked_by 1, blocked_by 0); ((true, 0, []), blocked_by 2)] = true.

  Definition lower_bound_accepts :=
    py_lower_bound (table 1 [[1]; [2]; [3]; [-1]; [-2]; [-1]]) 3
      (map on [[(0, 1); (3, 1)]; [(1, 1); (3, 2)]; [(2, 2); (4, 3)]])
      [(Some 3, []); (None, [(2, 1)]); (None, [(0, 1); (1, 1); (2, 1)])] = true.
End Examples.
