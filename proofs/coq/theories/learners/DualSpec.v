(** What the dual perceptron is held to, stated apart from the Python. *)

From Certron Require Export Spec Generated.

(** The perceptron on any rows z, with visits numbered from t. It gives the visits that were
    mistakes and the weights reached, and [row_perceptron] also whether it converged. *)
Fixpoint row_pass (R : list vec) (w : vec) (t : Z) : list Z * vec :=
  match R with
  | [] => ([], w)
  | z :: R => if Qcltb 0 (dot w z) then row_pass R w (t + 1)
              else let (M, v) := row_pass R (plus w z) (t + 1) in (t :: M, v)
  end.

Fixpoint row_perceptron (E : nat) (R : list vec) (w : vec) (t : Z) : list Z * vec * bool :=
  match E with
  | O => ([], w, false)
  | S E =>
      match row_pass R w t with
      | ([], _) => ([], w, true)
      | (M, v) => let '(N, u, converged) := row_perceptron E R v (t + len R) in
                  (M ++ N, u, converged)
      end
  end.

(** G is c times the Gram matrix of R, and s is c times the scores under w, rounded up. *)
Definition is_gram (c : Qc) (R : list vec) (G : list (list Z)) : Prop :=
  forall i j, (0 <= i < len R)%Z -> (0 <= j < len R)%Z ->
  of_Z (item (item G i) j) = c * dot (item R i) (item R j).

Definition are_scores (c : Qc) (R : list vec) (w : vec) (s : list Z) : Prop :=
  len s = len R /\ forall j, (0 <= j < len R)%Z ->
  of_Z (item s j) - 1 < c * dot w (item R j) /\ c * dot w (item R j) <= of_Z (item s j).

(** The p-th tensor power of a vector, and T with those of (1, x) in the place of (1, x). *)
Fixpoint tensor_power (v : vec) (p : nat) : vec :=
  match p with O => [1] | S p => flat_map (fun a => times a v) (tensor_power v p) end.

Definition lifted (p : nat) (T : list example) : list example :=
  map (fun e => (tl (tensor_power (1 :: fst e) p), snd e)) T.

Definition of_one_width (T : list example) : Prop :=
  forall e f, In e T -> In f T -> len (fst e) = len (fst f).
