(** The pinned statements about the overlap rule. See Statements.v. *)

From Certron Require Import SpanOracleSpec Hazards.

Module PlainSpans.
  Definition plain_spans_faithful := forall R n hint, faithful_spans (plain_spans R n hint) R n.
End PlainSpans.

Module OverlapReturns.
  Definition plain_spans_answer := forall R n hint, all_of_width n R ->
    let spans := plain_spans R n hint in
    (forall apart normals, SpanOracle_answers_orthogonal spans apart normals = true ->
       admits_plain_orthogonal R apart normals = true) /\
    (forall m axes,
       SpanOracle_answers_moments spans m axes = true -> admits_plain_moments R m axes = true).
End OverlapReturns.

(** Rows 0 to 2 are tied. Their column 1 is twice their column 0, and their column 2 is 0.
    Σ λ z is not 0. *)
Local Notation ints := (map of_Z).
Local Notation on := (map (fun pair : Z * Z => (fst pair, of_Z (snd pair)))).
Local Notation some_rows := (map ints [[1; 2; 0]; [-1; -2; 0]; [2; 4; 0]; [0; 0; 1]]%Z).
Local Notation some_oracle := (plain_oracle some_rows 3 no_hint).
Local Notation some_spans := (plain_spans some_rows 3 (fun _ _ => (10000, [[100]])%Z)).
Local Notation some_balance :=
  (on [(0, 100); (1, 101)], [on [(0, 1)]], [on [(1, 1); (0, -2)]])%Z.

Module Overlap.
  Definition overlap_sound := forall oracle spans R n rows direction balance,
    faithful oracle R n -> faithful_spans spans R n ->
    py_overlap oracle spans rows direction balance = true ->
    forall K, lists_exactly (separated K R) R rows.

  Definition overlap_fates_sound := forall oracle spans R n rows direction balance rays fates,
    faithful oracle R n -> faithful_spans spans R n ->
    py_overlap_fates oracle spans rows direction balance rays fates = true ->
    (forall K, lists_exactly (separated K R) R rows) /\ len fates = n /\
    forall K j positive negative, nth_error fates j = Some (positive, negative) ->
    (claimed positive <-> can_have_sign K R j 1) /\
    (claimed negative <-> can_have_sign K R j (- (1))).

  Definition overlap_accepts :=
    py_overlap some_oracle some_spans [3]%Z (ints [0; 0; 1]%Z) some_balance = true.

  Definition overlap_fates_accepts := (
    let ray k := (true, k, []) in
    py_overlap_fates some_oracle some_spans [3] (ints [0; 0; 1]) some_balance
      (map ints [[2; -1; 1]; [-2; 1; 0]])
      [(ray 0, ray 1); (ray 1, ray 0); (ray 0, (false, -1, on [(3, 1)]))] = true)%Z.
End Overlap.
