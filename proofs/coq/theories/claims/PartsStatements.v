(** The pinned statements about checking a table part by part. See Statements.v.

    In each equation, the left is the predicate on the whole table, and the right is what the gate
    works out from the parts. *)

From Certron Require Import PartsSpec.

Module Parts.
  Definition separates_by_parts := forall n whole parts, is_split n whole parts -> forall w,
    py_separates (oracle_of whole) w = forallb (fun p => py_separates (oracle_of p) w) parts.

  Definition linear_errors_by_parts := forall n whole parts, is_split n whole parts ->
    forall w rows,
    py_linear_errors (oracle_of whole) w rows =
    py_is_row_list (oracle_of whole) rows &&
    each_part parts rows (fun p => py_linear_errors (oracle_of p) w).

  Definition ensemble_errors_by_parts := forall n whole parts, is_split n whole parts ->
    forall voters rows,
    py_ensemble_errors (oracle_of whole) (ties_of whole) voters rows =
    py_is_row_list (oracle_of whole) rows &&
    each_part parts rows (fun p => py_ensemble_errors (oracle_of p) (ties_of p) voters).

  Definition voted_errors_by_parts := forall n whole parts, is_split n whole parts ->
    forall lineage rows,
    py_voted_errors (oracle_of whole) (ties_of whole) lineage rows =
    py_is_row_list (oracle_of whole) rows &&
    each_part parts rows (fun p => py_voted_errors (oracle_of p) (ties_of p) lineage).

  Definition coefficient_fates_by_parts := forall n whole parts, is_split n whole parts ->
    forall rays fates,
    py_coefficient_fates (oracle_of whole) rays fates =
    forallb (fun p => py_coefficient_fates_on_rows (oracle_of p) rays) parts &&
    py_coefficient_fates_on_evidence (oracle_of whole) rays fates.

  Definition separated_rows_by_parts := forall n whole parts, is_split n whole parts ->
    forall rows direction balance normals,
    let each_answers test := each_part parts rows (fun p listed =>
      match py_separated_rows_on_rows (oracle_of p) (start_of p) listed direction balance normals
      with Some answers => test answers | None => false end) in
    py_separated_rows (oracle_of whole) rows direction balance normals =
    py_is_row_list (oracle_of whole) rows && each_answers (fun _ => true) &&
    py_separated_rows_on_evidence (oracle_of whole) balance normals
      (each_answers fst) (each_answers snd).

  Definition overlap_by_parts := forall n whole parts, is_split n whole parts ->
    forall rows direction balance,
    py_overlap (oracle_of whole) (spans_of whole) rows direction balance =
    py_is_row_list (oracle_of whole) rows &&
    each_part parts rows (fun p listed =>
      py_overlap_on_rows (oracle_of p) (spans_of p) (start_of p) listed direction balance) &&
    py_overlap_on_evidence (oracle_of whole) (spans_of whole) balance.

  Definition overlap_fates_by_parts := forall n whole parts, is_split n whole parts ->
    forall rows direction balance rays fates,
    py_overlap_fates (oracle_of whole) (spans_of whole) rows direction balance rays fates =
    py_is_row_list (oracle_of whole) rows &&
    each_part parts rows (fun p listed =>
      py_overlap_on_rows (oracle_of p) (spans_of p) (start_of p) listed direction balance) &&
    (forallb (fun p => py_coefficient_fates_on_rows (oracle_of p) rays) parts &&
     py_overlap_fates_on_evidence (oracle_of whole) (spans_of whole) balance rays fates).

  (** So the whole table's oracles, on the right above, need only the rows of the evidence. *)
  Definition evidence_suffices := forall a b s t,
    agree_on_evidence a b -> spans_agree_on_evidence s t ->
    py_is_row_list a = py_is_row_list b /\
    py_inseparable a = py_inseparable b /\
    py_coefficient_fates_on_evidence a = py_coefficient_fates_on_evidence b /\
    py_separated_rows_on_evidence a = py_separated_rows_on_evidence b /\
    py_overlap_on_evidence a s = py_overlap_on_evidence b t /\
    py_overlap_fates_on_evidence a s = py_overlap_fates_on_evidence b t.

  (** A counted claim is a listed one: the parts' own lists are their shares of a single list. *)
  Definition counted_lists_join := forall n whole parts, is_split n whole parts -> forall lists,
    (forall p, In p parts -> py_is_row_list (oracle_of p) (lists p) = true) ->
    py_is_row_list (oracle_of whole) (joined lists parts) = true /\
    forall p, In p parts -> share (joined lists parts) p = lists p.

  (** The predicates for votes compare with the list that is found, so they need no such theorem. *)
  Definition found_errors_are_accepted := forall oracle R n w rows, faithful oracle R n ->
    py_linear_errors_found oracle w = Some rows -> py_linear_errors oracle w rows = true.

  Definition faithful_spans_accept_no_more := forall oracle spans R n start rows direction balance,
    faithful oracle R n -> faithful_spans spans R n ->
    py_overlap_on_rows oracle spans start rows direction balance = true -> forall hint,
    py_overlap_on_rows oracle (plain_spans R n hint) start rows direction balance = true.

  (** Any table has a split, wherever it is cut. So the equations are about something. *)
  Definition any_cut_is_a_split := forall n A B, (0 <= n)%Z -> all_of_width n (A ++ B) ->
    let plain start R := {|
      start_of := start; rows_of := R; ties_of := map (fun _ => true) R;
      oracle_of := plain_oracle R n no_hint; spans_of := plain_spans R n (fun _ _ => (0%Z, []))
    |} in
    is_split n (plain 0%Z (A ++ B)) [plain 0%Z A; plain (len A) B].
End Parts.
