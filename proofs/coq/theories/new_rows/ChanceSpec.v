(** Probability over finitely many outcomes with rational weights, stated apart from the Python. *)

From Certron Require Export Prelude.

(** P[Binomial(n, p) ≤ k]. The first of n trials either counts, with the chance p, or does not. *)
Fixpoint binomial_tail (n : nat) (p : Qc) (k : Z) : Qc :=
  match n with
  | O => if (0 <=? k)%Z then 1 else 0
  | S n => p * binomial_tail n p (k - 1) + (1 - p) * binomial_tail n p k
  end.

Section Population.
  (** D lists the rows that can be drawn, each with its probability. *)
  Context {row : Type} (D : list (row * Qc)).

  Definition is_distribution : Prop := (forall x, In x D -> 0 <= snd x) /\ Qcsum (map snd D) = 1.

  Definition expected (f : row -> Qc) : Qc := Qcsum (map (fun x => snd x * f (fst x)) D).

  (** The total probability of the samples of n independent rows on which the event happens. *)
  Fixpoint chance (n : nat) (event : list row -> bool) : Qc :=
    match n with
    | O => if event [] then 1 else 0
    | S n => expected (fun x => chance n (fun rest => event (x :: rest)))
    end.

  (** A classifier is known by the rows that it gets wrong. It is fixed before any is drawn. *)
  Context (wrong : row -> bool).

  Definition true_error : Qc := expected (fun x => if wrong x then 1 else 0).
  Definition errors_in (sample : list row) : Z := len (filter wrong sample).
End Population.
