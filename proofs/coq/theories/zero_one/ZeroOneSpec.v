(** Pocket, RCD and AdaBoost, stated apart from the Python. A row comes as z with its weight. *)

From Certron Require Export Spec.

Notation weighted_rows := (list (vec * Qc)).

Definition equally_weighted (T : list example) : weighted_rows := map (fun e => (signed e, 1)) T.
Definition no_negative_weight (rows : weighted_rows) := forall row, In row rows -> 0 <= snd row.
Definition total (rows : weighted_rows) : Qc := Qcsum (map snd rows).
Definition weight_where (test : vec -> bool) (rows : weighted_rows) : Qc :=
  Qcsum (map (fun row => if test (fst row) then snd row else 0) rows).
Definition error (rows : weighted_rows) (w : vec) : Qc :=
  weight_where (fun z => Qcleb (dot w z) 0) rows.

(** * Pocket *)

(** The perceptron's weights at the start, and after each mistake on the examples drawn. *)
Fixpoint judged (drawn : list example) (w : vec) : list vec :=
  match drawn with
  | [] => [w]
  | e :: drawn => if correct w e then judged drawn w else w :: judged drawn (update w e)
  end.

(** * Random coordinate descent *)

(** d is right on every row where u is. *)
Definition in_cone (rows : weighted_rows) (u d : vec) : bool :=
  forallb (fun row => Qcleb (dot u (fst row)) 0 || Qcltb 0 (dot d (fst row))) rows.

(** x = 1 to 6, of which 1, 2 and 6 are positive. *)
Definition six_examples : list example :=
  map (fun x => ([of_Z x], (x <=? 2) || (x =? 6))%Z) [1; 2; 3; 4; 5; 6]%Z.
Definition along_an_axis (d : vec) : Prop := exists c, d = [c; 0] \/ d = [0; c].

(** * AdaBoost. A round is a voter, its votes, and the weighted error that is reported for it *)

Notation round := (vec * Z * Qc)%type.

Definition net_votes (rounds : list round) (z : vec) : Z :=
  Zsum (map (fun '(voter, votes, _) =>
    if Qcltb 0 (dot voter z) then votes else (- votes)%Z) rounds).

(** The training error of the vote. A tie counts as wrong. *)
Definition share_wrong (rows : weighted_rows) (rounds : list round) : Qc :=
  weight_where (fun z => net_votes rounds z <=? 0)%Z rows / total rows.

Definition reweighted (rows : weighted_rows) (base : Qc) (rounds : list round) : weighted_rows :=
  map (fun row => (fst row, snd row * Qcpow base (- net_votes rounds (fst row)))) rows.

Definition normaliser (base : Qc) (r : round) : Qc :=
  let '(_, votes, e) := r in e * Qcpow base votes + (1 - e) * Qcpow base (- votes).

Definition product : list Qc -> Qc := fold_right Qcmult 1.

(** No votes are negative, and each voter's error, on the rows as the earlier rounds left them, is
    related so to the one that is reported. *)
Definition errors_are (related : Qc -> Qc -> Prop) rows base (rounds : list round) : Prop :=
  forall earlier voter votes reported later, rounds =
    earlier ++ (voter, votes, reported) :: later ->
  let now := reweighted rows base earlier in
  (0 <= votes)%Z /\ related (error now voter / total now) reported.

Definition has_edge (edge : Qc) (r : round) : bool := Qcleb (snd r) (1 / (1 + 1) - edge).
