(** The pinned statements about the rows of each family of regression. See Statements.v. *)

From Coq Require Import Relations.
From Certron Require Import ModelSpec Generated.

Module ModelRows.
  Definition binomial_cone := forall K X successes failures w,
    py_are_counts_of X successes = true -> py_are_counts_of X failures = true ->
    cone K (py_binomial_rows X successes failures) w <-> binomial_condition K X w successes failures.

  Definition poisson_cone := forall K X counts w, py_are_counts_of X counts = true ->
    cone K (py_poisson_rows X counts) w <-> poisson_condition K X w counts.

  Definition multinomial_cone := forall K X labels classes w,
    py_are_labels_of X labels classes = true ->
    cone K (py_multinomial_rows X labels classes) w <-> multinomial_condition K X w labels classes.

  Definition ordinal_cone := forall K X labels classes w,
    py_are_labels_of X labels classes = true ->
    cone K (py_ordinal_rows X labels classes) w <-> ordinal_condition K X w labels classes.

  (** So the row of a pair (i, j) is strict exactly when i outscores j. *)
  Definition difference_scores := forall K X pairs w,
    map (ring_dot w) (py_difference_rows X pairs) =
    map (fun '(i, j) => row_score K X w i - row_score K X w j)%K pairs.

  Definition conditional_pairs_are_matched := forall is_case strata i j,
    In (i, j) (py_conditional_pairs is_case strata) <-> matched is_case strata i j.

  Definition conditional_cone := forall K X is_case strata w,
    cone K (py_difference_rows X (py_conditional_pairs is_case strata)) w <->
    conditional_condition K X w is_case strata.

  Definition is_rectangular_means := forall X,
    py_is_rectangular X = true <-> forall x y, In x X -> In y X -> len x = len y.

  Definition are_counts_of_means := forall X counts,
    py_are_counts_of X counts = true <-> len X = len counts /\ forall c, In c counts -> 0 <= c.

  Definition are_labels_of_means := forall X labels classes,
    py_are_labels_of X labels classes = true <->
    len X = len labels /\ forall k, In k labels -> (0 <= k < classes)%Z.
End ModelRows.

Module CoxChain.
  Definition chain_is_short := forall is_event time strata,
    (len (py_cox_pairs is_event time strata) <= 2 * len is_event)%Z.

  Definition chain_is_at_risk := forall is_event time strata i j,
    In (i, j) (py_cox_pairs is_event time strata) -> at_risk is_event time strata i j /\ i <> j.

  Definition cox_cone := forall K X is_event time strata w,
    cone K (py_difference_rows X (py_cox_pairs is_event time strata)) w <->
    cox_condition K X w is_event time strata.

  Definition cox_separated_events := forall K X is_event time strata w,
    let chain := py_cox_pairs is_event time strata in
    let outscores i j := (row_score K X w j < row_score K X w i)%K in
    cone K (py_difference_rows X chain) w ->
    forall i, is_position is_event i -> item is_event i = true ->
    (exists j, at_risk is_event time strata i j /\ outscores i j) <->
    (exists a b, In (a, b) chain /\ item strata a = item strata i /\ item time i <= item time a /\
                 outscores a b).

  Definition cox_complete := forall K X is_event time strata w,
    let outscores i j := (row_score K X w j < row_score K X w i)%K in
    (forall i j, at_risk is_event time strata i j -> i <> j -> outscores i j) <->
    (forall a b, In (a, b) (py_cox_pairs is_event time strata) -> outscores a b).
End CoxChain.

Module LateEntry.
  Definition late_pairs_are_at_risk := forall is_event entry time strata i j,
    enters_before_it_leaves is_event entry time ->
    In (i, j) (py_late_entry_pairs is_event entry time strata) ->
    at_risk_after_entry is_event entry time strata i j /\ i <> j.

  Definition late_entry_cone := forall K X is_event entry time strata w,
    enters_before_it_leaves is_event entry time ->
    cone K (py_difference_rows X (py_late_entry_pairs is_event entry time strata)) w <->
    late_entry_condition K X w is_event entry time strata.

  (** An event ties with a row at risk exactly when pairs that tie join the two. *)
  Definition late_entry_ties := forall K X is_event entry time strata w,
    let pairs := py_late_entry_pairs is_event entry time strata in
    let tied a b := In (a, b) pairs /\ row_score K X w a = row_score K X w b in
    enters_before_it_leaves is_event entry time -> cone K (py_difference_rows X pairs) w ->
    forall i j, at_risk_after_entry is_event entry time strata i j ->
    row_score K X w i = row_score K X w j <-> clos_refl_sym_trans Z tied i j.

  Definition late_entry_complete := forall K X is_event entry time strata w,
    let outscores i j := (row_score K X w j < row_score K X w i)%K in
    enters_before_it_leaves is_event entry time ->
    (forall i j, at_risk_after_entry is_event entry time strata i j -> i <> j -> outscores i j) <->
    (forall a b, In (a, b) (py_late_entry_pairs is_event entry time strata) -> outscores a b).
End LateEntry.

Module FixedEffects.
  (** The pairs allow just the w that some effects complete to a direction of the whole model. *)
  Definition absorbed_cone := forall K X up down groups w, len up = len down ->
    cone K (py_difference_rows X (py_group_pairs up down groups)) w <->
    exists c, effects_condition K X w up down groups c.

  (** Some such effects separate a row exactly when each pair that has it is strict. *)
  Definition absorbed_separated_rows := forall K X up down groups w i,
    let pairs := py_group_pairs up down groups in
    len up = len down -> cone K (py_difference_rows X pairs) w ->
    is_position up i -> item up i || item down i = true ->
    (exists c, effects_condition K X w up down groups c /\ c (item groups i) <> row_score K X w i) <->
    (forall a b, In (a, b) pairs -> a = i \/ b = i -> (row_score K X w b < row_score K X w a)%K).

  Definition unopposed_rows_have_no_pair := forall up down groups i,
    len up = len down -> is_position up i -> item up i || item down i = true ->
    py_is_unopposed i up down groups = true <->
    forall a b, In (a, b) (py_group_pairs up down groups) -> a <> i /\ b <> i.

  (** So the first weight, which no pair reads, makes the row of each unopposed one strict. *)
  Definition absorbed_scores := forall (K : ordered_ring) X up down groups (v : K) w,
    map (ring_dot (v :: w)) (py_absorbed_rows X up down groups) =
    map (ring_dot w) (py_difference_rows X (py_group_pairs up down groups)) ++
    map (fun _ => v) (filter (fun i => py_is_unopposed i up down groups) (range (len up))).
End FixedEffects.
