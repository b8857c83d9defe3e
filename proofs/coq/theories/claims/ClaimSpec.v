(** What each claim of a certificate means, stated apart from the Python. R holds the rows z. *)

From Certron Require Export OrderSpec.

(** The rows of labelled data. With an intercept they are those of Spec.v. *)
Definition signed_rows (intercept : bool) (T : list example) : list vec :=
  map (fun e => if intercept then signed e else times (sign (snd e)) (fst e)) T.

(** [rows] holds exactly the positions in xs whose element satisfies P. *)
Definition lists_exactly {A} (P : A -> Prop) (xs : list A) (rows : list Z) : Prop :=
  forall i, In i rows <-> exists k x, i = Z.of_nat k /\ nth_error xs k = Some x /\ P x.

(** * Claims about the certificate's own model, which is rational *)

Definition separator (R : list vec) (w : vec) : Prop := forall z, In z R -> 0 < dot w z.

(** The margin is the least score over the length of the weights, the bias left out. *)
Definition slopes {A} (intercept : bool) (w : list A) : list A := if intercept then tl w else w.
Definition margin_at_least (R : list vec) (intercept : bool) (w : vec) (squared : Qc) : Prop :=
  separator R w /\ forall z, In z R -> squared * normsq (slopes intercept w) <= dot w z * dot w z.

(** Each voter gives its votes to the class of its score. A row comes as z with its label, and its
    lead is the votes for that label less those against. *)
Definition tally (voters : list (vec * Qc)) (x : vec) : Qc :=
  Qcsum (map (fun v => sign (Qcleb 0 (dot (fst v) x)) * snd v) voters).
Definition lead (voters : list (vec * Qc)) (row : vec * bool) : Qc :=
  sign (snd row) * tally voters (times (sign (snd row)) (fst row)).
Definition outvoted (voters : list (vec * Qc)) (row : vec * bool) : Prop := lead voters row <= 0.

(** The voted perceptron: each entry of the sequence adds an update to the last voter. *)
Fixpoint voters_of (w : vec) (updates : list vec) (sequence votes : list Z) : list (vec * Qc) :=
  (w, of_Z (hd 0%Z votes)) ::
  match sequence with
  | [] => []
  | k :: sequence => voters_of (plus w (item updates k)) updates sequence (tl votes)
  end.

(** * Claims about all weights, with entries in K *)

Section Weights.
  Context (K : ordered_ring) (R : list vec).
  Local Open Scope K_scope.

  Definition inseparable : Prop := forall w : list K, ~ forall z, In z R -> 0 < ring_dot w z.
  Definition cone (w : list K) : Prop := forall z, In z R -> 0 <= ring_dot w z.
  Definition separated (z : vec) : Prop := exists w, cone w /\ 0 < ring_dot w z.

  Definition margins_at_most (intercept : bool) (squared : Qc) : Prop :=
    forall (w : list K) t, 0 <= t -> (forall z, In z R -> t <= ring_dot w z) ->
    t * t <= embed squared * ring_normsq (slopes intercept w).

  (** Coefficient j can have the sign s, which is 1 or -1. *)
  Definition can_have_sign (j : nat) (s : Qc) : Prop :=
    exists w, cone w /\ 0 < embed s * nth j w 0.

  Definition error_count (w : list K) : Z :=
    len (filter (fun z => negb (below 0 (ring_dot w z))) R).
End Weights.

(** The evidence on one sign of a coefficient starts with whether that sign is possible. *)
Definition claimed {A B} (evidence : bool * A * B) : Prop := fst (fst evidence) = true.
