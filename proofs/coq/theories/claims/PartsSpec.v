(** A table in parts, and what the gate asks of each. *)

From Certron Require Export SpanOracleSpec.

(** Consecutive rows of a table, the number of the first, and the oracles that answer for them. *)
Record part := {
  start_of : Z;
  rows_of : list vec;
  ties_of : list bool;
  oracle_of : py_Oracle;
  spans_of : py_SpanOracle
}.

(** The span oracle gives the plain answers about rows. One that is only faithful may say no where
    these say yes, and so accepts less: see [faithful_spans_accept_no_more]. *)
Record is_part (n : Z) (p : part) : Prop := {
  part_is_faithful : faithful (oracle_of p) (rows_of p) n;
  part_has_ties : len (ties_of p) = len (rows_of p);
  part_spans_length : py_SpanOracle_length (spans_of p) = len (rows_of p);
  part_spans_width : py_SpanOracle_width (spans_of p) = n;
  part_confined : py_SpanOracle_confined (spans_of p) = py_plain_confined (rows_of p);
  part_orthogonal : py_SpanOracle_orthogonal (spans_of p) = py_plain_orthogonal (rows_of p)
}.

Fixpoint numbered_from (first : Z) (parts : list part) : Prop :=
  match parts with
  | [] => True
  | p :: parts => start_of p = first /\ numbered_from (first + len (rows_of p)) parts
  end.

(** The whole table is the parts laid end to end. Any of them may be empty. *)
Record is_split (n : Z) (whole : part) (parts : list part) : Prop := {
  has_parts : parts <> [];
  are_parts : forall p, In p (whole :: parts) -> is_part n p;
  are_numbered : start_of whole = 0%Z /\ numbered_from 0 parts;
  whole_rows : rows_of whole = flat_map rows_of parts;
  whole_ties : ties_of whole = flat_map ties_of parts
}.

Definition share (rows : list Z) (p : part) : list Z :=
  py_rows_within rows (start_of p) (len (rows_of p)).

(** Each part passes the clause, with its share of the list. *)
Definition each_part (parts : list part) (rows : list Z) (clause : part -> list Z -> bool) : bool :=
  forallb (fun p => clause p (share rows p)) parts.

(** The lists that the parts found for themselves, in the numbers of the whole table. *)
Definition joined (lists : part -> list Z) (parts : list part) : list Z :=
  flat_map (fun p => map (Z.add (start_of p)) (lists p)) parts.

(** Two oracles agree on all but the questions about every row. *)
Definition agree_on_evidence (a b : py_Oracle) : Prop :=
  py_Oracle_length a = py_Oracle_length b /\ py_Oracle_width a = py_Oracle_width b /\
  py_Oracle_whole a = py_Oracle_whole b /\ py_Oracle_products a = py_Oracle_products b /\
  py_Oracle_combine a = py_Oracle_combine b /\ py_Oracle_inverse a = py_Oracle_inverse b.

Definition spans_agree_on_evidence (a b : py_SpanOracle) : Prop :=
  py_SpanOracle_length a = py_SpanOracle_length b /\
  py_SpanOracle_width a = py_SpanOracle_width b /\
  py_SpanOracle_moments a = py_SpanOracle_moments b /\ py_SpanOracle_root a = py_SpanOracle_root b.
