(** What the overlap rule's oracle must answer about rows R of width n. As in OracleSpec.v, the
    promises cover only questions that are well formed. There is none for [root], a hint. *)

From Certron Require Export OracleSpec RuleSpec.

(** Weights as pairs (column, value). *)
Notation terms := (list (Z * Qc)).

Definition terms_score (t : terms) (z : vec) : Qc :=
  Qcsum (map (fun p => snd p * item z (fst p)) t).

Definition all_below (n : Z) (indices : list Z) : Prop := forall i, In i indices -> (0 <= i < n)%Z.

Definition frame_fits (n : Z) (frame : list terms) : Prop :=
  forall t, In t frame -> t <> [] /\ all_below n (map fst t).

Definition zero_outside (columns : list Z) (z : vec) : Prop :=
  forall j, (0 <= j < len z)%Z -> ~ In j columns -> item z j = 0.

Definition normal_to (normals : list terms) (z : vec) : Prop :=
  forall t, In t normals -> terms_score t z = 0.

(** The sums of the columns of a matrix A, and the product of its transpose with it. *)
Definition moments_of (A : Z -> Z -> Z) (height width : Z) : list Z * list (list Z) :=
  let total f := Zsum (map f (range height)) in
  (map (fun k => total (fun i => A i k)) (range width),
   map (fun j => map (fun k => total (fun i => A i j * A i k)%Z) (range width)) (range width)).

(** λ (axis·z), for multiplier i and axis k. *)
Definition coordinate (R : list vec) (m : multipliers) (axes : list terms) (i k : Z) : Qc :=
  snd (item m i) * terms_score (item axes k) (item R (fst (item m i))).

Record faithful_spans (spans : py_SpanOracle) (R : list vec) (n : Z) : Prop := {
  spans_length : py_SpanOracle_length spans = len R;
  spans_width : py_SpanOracle_width spans = n;
  true_confined apart columns : all_below (len R) apart ->
    py_SpanOracle_confined spans apart columns = true ->
    forall i, tied R apart i -> zero_outside columns (item R i);
  true_orthogonal apart normals : all_below (len R) apart -> frame_fits n normals ->
    py_SpanOracle_orthogonal spans apart normals = true ->
    forall i, tied R apart i -> normal_to normals (item R i);
  true_moments m axes : positive_on R m -> frame_fits n axes -> exists A,
    py_SpanOracle_moments spans m axes = moments_of A (len m) (len axes) /\
    forall i k, (0 <= i < len m)%Z -> (0 <= k < len axes)%Z ->
    within 2 (A i k) (coordinate R m axes i k)
}.

(** The well-formed questions. *)
Definition SpanOracle_keeps_promises spans : Prop := exists R n, faithful_spans spans R n.

Definition is_frame n (frame : list terms) :=
  demands (forallb (fun t => (0 <? len t)%Z && are_below n (map fst t)) frame).

Definition SpanOracle_answers_confined spans apart (_ : list Z) :=
  demands (are_below (py_SpanOracle_length spans) apart).
Definition SpanOracle_answers_orthogonal spans apart normals := demands (
  are_below (py_SpanOracle_length spans) apart && is_frame (py_SpanOracle_width spans) normals).
Definition SpanOracle_answers_moments spans (m : multipliers) axes := demands (
  are_below (py_SpanOracle_length spans) (map fst m) && is_frame (py_SpanOracle_width spans) axes).
Definition SpanOracle_answers_root (_ : py_SpanOracle) (gram : list (list Z)) (_ : Z) :=
  demands (are_as_long (len gram) gram).

(** The oracle of `certron check --reference`, with any source of hints. *)
Definition plain_spans (R : list vec) (n : Z) hint : py_SpanOracle := {|
  py_SpanOracle_length := len R;
  py_SpanOracle_width := n;
  py_SpanOracle_confined := py_plain_confined R;
  py_SpanOracle_orthogonal := py_plain_orthogonal R;
  py_SpanOracle_moments := py_plain_moments R;
  py_SpanOracle_root := hint
|}.
