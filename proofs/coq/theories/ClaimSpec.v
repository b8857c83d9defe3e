(** What each claim of a certificate means, stated apart from the Python. R holds the rows z. *)

From Certron Require Export Spec.

Definition separator (R : list vec) (w : vec) : Prop := forall z, In z R -> 0 < dot w z.
Definition inseparable (R : list vec) : Prop := forall w, ~ separator R w.
Definition cone (R : list vec) (w : vec) : Prop := forall z, In z R -> 0 <= dot w z.
Definition separated (R : list vec) (z : vec) : Prop := exists w, cone R w /\ 0 < dot w z.

(** The rows of labelled data. With an intercept they are those of Spec.v. *)
Definition signed_rows (intercept : bool) (T : list example) : list vec :=
  map (fun e => if intercept then signed e else times (sign (snd e)) (fst e)) T.

(** [rows] holds exactly the positions in xs whose element satisfies P. *)
Definition lists_exactly {A} (P : A -> Prop) (xs : list A) (rows : list Z) : Prop :=
  forall i, In i rows <-> exists k x, i = Z.of_nat k /\ nth_error xs k = Some x /\ P x.

(** The margin is the least score over the length of the weights, the bias left out. *)
Definition slopes (intercept : bool) (w : vec) : vec := if intercept then tl w else w.
Definition margin_at_least (R : list vec) (intercept : bool) (w : vec) (squared : Qc) : Prop :=
  separator R w /\ forall z, In z R -> squared * normsq (slopes intercept w) <= dot w z * dot w z.
Definition margins_at_most (R : list vec) (intercept : bool) (squared : Qc) : Prop :=
  forall w t, 0 <= t -> (forall z, In z R -> t <= dot w z) ->
  t * t <= squared * normsq (slopes intercept w).

(** Coefficient j can have the sign s, which is 1 or -1. *)
Definition can_have_sign (R : list vec) (j : nat) (s : Qc) : Prop :=
  exists w, cone R w /\ 0 < s * nth j w 0.

(** Each voter gives its votes to the class of its score. A row comes as z with its label. *)
Definition tally (voters : list (vec * Qc)) (x : vec) : Qc :=
  Qcsum (map (fun v => sign (Qcleb 0 (dot (fst v) x)) * snd v) voters).
Definition outvoted (voters : list (vec * Qc)) (row : vec * bool) : Prop :=
  sign (snd row) * tally voters (times (sign (snd row)) (fst row)) <= 0.

(** The voted perceptron: each step adds an update to the last voter, and gives the new votes. *)
Fixpoint voters_of (updates : list vec) (w : vec) (votes : Z) (steps : list (Z * Z)) :=
  (w, of_Z votes) ::
  match steps with
  | [] => []
  | (k, n) :: steps => voters_of updates (plus w (nth (Z.to_nat k) updates [])) n steps
  end.

Definition error_count (R : list vec) (w : vec) : Z := len (filter (fun z => Qcleb (dot w z) 0) R).
