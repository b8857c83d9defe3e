(** The rule for `separated-rows` as docs/certificates.md words it, stated apart from the Python. *)

From Certron Require Export ClaimSpec.

(** Multipliers are pairs (row, λ), and their combination is Σ λ z. *)
Notation multipliers := (list (Z * Qc)).

Definition positive_on (R : list vec) (m : multipliers) : Prop :=
  forall i c, In (i, c) m -> (0 <= i < len R)%Z /\ 0 < c.

Fixpoint combination (R : list vec) (n : Z) (m : multipliers) : vec :=
  match m with
  | [] => origin (Z.to_nat n)
  | (i, c) :: m => plus (times c (item R i)) (combination R n m)
  end.

(** Multiples of the vectors cancel z. *)
Fixpoint in_span (vectors : list vec) (z : vec) : Prop :=
  match vectors with
  | [] => Forall (eq 0) z
  | v :: vectors => exists c, in_span vectors (plus z (times c v))
  end.

(** The rank counts the vectors that lie outside the span of those after them: a basis. *)
Inductive has_rank : list vec -> nat -> Prop :=
  | rank_empty : has_rank [] 0
  | rank_kept v vectors r : has_rank vectors r -> in_span vectors v -> has_rank (v :: vectors) r
  | rank_raised v vectors r :
      has_rank vectors r -> ~ in_span vectors v -> has_rank (v :: vectors) (S r).

Section Rule.
  Context (R : list vec) (n : Z).
  Context (rows : list Z) (direction : vec) (balance : multipliers) (normals : list vec).

  Definition tied (i : Z) : Prop := (0 <= i < len R)%Z /\ ~ In i rows.

  Definition direction_clause : Prop :=
    (forall i, In i rows -> (0 <= i < len R)%Z /\ 0 < dot direction (item R i)) /\
    forall i, tied i -> dot direction (item R i) = 0.

  Definition balance_clause : Prop :=
    positive_on R balance /\ combination R n balance = origin (Z.to_nat n).

  Definition normals_clause : Prop :=
    (forall v, In v normals -> len v = n /\ forall i, tied i -> dot v (item R i) = 0) /\
    exists r s, has_rank normals r /\ has_rank (map (item R) (map fst balance)) s /\
      Z.of_nat (r + s) = n.

  Definition separated_rows_rule : Prop :=
    direction_clause /\ balance_clause /\
    ((forall i, tied i -> In i (map fst balance)) \/ normals_clause).
End Rule.
