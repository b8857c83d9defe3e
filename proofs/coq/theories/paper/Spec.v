(** The paper's definitions, stated apart from the Python.

    A slip in a function that both a layer and its lemma call would leave that lemma true.
    This file pins the meaning: Agreement.v proves that the Python computes exactly this.
    Vectors are lists, and a missing entry counts as 0. *)

From Certron Require Export Prelude.

Notation vec := (list Qc).
Notation example := (vec * bool)%type.

Fixpoint dot (u v : vec) : Qc :=
  match u, v with a :: u, b :: v => a * b + dot u v | _, _ => 0 end.

Fixpoint plus (u v : vec) : vec :=
  match u, v with a :: u, b :: v => a + b :: plus u v | [], _ => v | _, [] => u end.

Definition times (c : Qc) (v : vec) : vec := map (Qcmult c) v.
Definition origin (n : nat) : vec := repeat 0 n.
Definition normsq (v : vec) : Qc := dot v v.

(** Listings 1 and 3. Weights are right on (x, l) when they score above 0 on z = l (1, x). *)
Definition sign (l : bool) : Qc := if l then 1 else - (1).
Definition signed (e : example) : vec := times (sign (snd e)) (1 :: fst e).
Definition score (w : vec) (e : example) : Qc := dot w (signed e).
Definition correct (w : vec) (e : example) : bool := Qcltb 0 (score w e).
Definition correctly_classifiedP (T : list example) (w : vec) : Prop :=
  forall e, In e T -> 0 < score w e.
Definition linearly_separable (T : list example) : Prop := exists w, correctly_classifiedP T w.

(** Equations 2, 4 and 5. *)
Definition misclassified (T : list example) (w : vec) := filter (fun e => negb (correct w e)) T.
Definition criterion (T : list example) (w : vec) := - Qcsum (map (score w) (misclassified T w)).
Definition update (w : vec) (e : example) : vec := plus w (signed e).
Fixpoint sum_class (w : vec) (M : list example) : vec :=
  match M with [] => w | e :: M => sum_class (update w e) M end.

Global Arguments signed : simpl never.
Global Arguments score : simpl never.
Global Arguments correct : simpl never.
Global Arguments update : simpl never.

(** Listing 2. *)
Fixpoint inner_perceptron (T : list example) (w : vec) : option vec :=
  match T with
  | [] => None
  | e :: T =>
      if correct w e then inner_perceptron T w
      else match inner_perceptron T (update w e) with
           | None => Some (update w e)
           | Some w' => Some w'
           end
  end.

Fixpoint perceptron (E : nat) (T : list example) (w : vec) : option vec :=
  match E with
  | O => None
  | S E => match inner_perceptron T w with None => Some w | Some w' => perceptron E T w' end
  end.

(** Section 4.1.1. [pass] lists the mistakes of one epoch. *)
Fixpoint pass (T : list example) (w : vec) : list example :=
  match T with
  | [] => []
  | e :: T => if correct w e then pass T w else e :: pass T (update w e)
  end.

Definition inner_perceptron_MCE (T : list example) (w : vec) : option (list example * vec) :=
  match pass T w with [] => None | M => Some (M, sum_class w M) end.

Fixpoint MCE (E : nat) (T : list example) (w : vec) : list example :=
  match E with
  | O => []
  | S E => pass T w ++ MCE E T (sum_class w (pass T w))
  end.

Fixpoint perceptron_MCE (E : nat) (T : list example) (w : vec) : option (list example * vec) :=
  match E with
  | O => None
  | S E =>
      match inner_perceptron_MCE T w with
      | None => Some ([], w)
      | Some (M, w') => option_map (fun r => (M ++ fst r, snd r)) (perceptron_MCE E T w')
      end
  end.

(** Section 3. The constants of the AC bound, and Lemma 1's whole numbers. *)
Definition drift (n : nat) (M : list example) : vec := sum_class (origin n) M.

Definition lower_constant (T : list example) (w_star : vec) : Qc :=
  let a := least (map (score w_star) T) in if T then 1 else a * a / normsq w_star.

Definition upper_constant (T : list example) (w : vec) : Qc :=
  if T then 1
  else greatest (map (fun e => normsq (signed e)) T) - of_Z 2 * least (map (score w) T).

Definition mistake_bound (T : list example) (w w_star : vec) : Z :=
  Z.max 0 (floor_div (upper_constant T w) (lower_constant T w_star)).

Definition whole_constants (T : list example) (w w_star : vec) : Z * Z * Z :=
  let A := lower_constant T w_star in
  let C := if Qcleb (upper_constant T w) 0 then 1 else upper_constant T w in
  (numerator A * denominator C, denominator A * denominator C, numerator C * denominator A)%Z.

(** Section 4.2. A visit is recorded as whether it was a mistake, and the weights after it. *)
Fixpoint visits (T : list example) (w : vec) : list (bool * vec) :=
  match T with
  | [] => []
  | e :: T => if correct w e then (false, w) :: visits T w
              else (true, update w e) :: visits T (update w e)
  end.

Fixpoint history (E : nat) (T : list example) (w : vec) : option (list (bool * vec)) :=
  match E with
  | O => None
  | S E =>
      match inner_perceptron_MCE T w with
      | None => Some (visits T w)
      | Some (_, w') => option_map (app (visits T w)) (history E T w')
      end
  end.

Definition averaged_perceptron (E : nat) (T : list example) (w : vec) : option vec :=
  option_map
    (fun h => times (1 / of_Z (len h + 1)) (fold_left plus (map snd h) (origin (length w))))
    (history E T w).

(** A mistake starts a new voter, and every visit is a vote for the latest one. *)
Fixpoint survivals (so_far : Z) (h : list (bool * vec)) : list Z :=
  match h with
  | [] => [so_far]
  | (true, _) :: h => so_far :: survivals 1 h
  | (false, _) :: h => survivals (so_far + 1) h
  end.

Definition voted_perceptron (E : nat) (T : list example) (w : vec) :=
  option_map (fun h => (MCE E T w, survivals 0 h)) (history E T w).

Fixpoint voted_tally (w : vec) (M : list example) (votes : list Z) (x : vec) : Z :=
  match votes with
  | [] => 0
  | n :: votes =>
      (if Qcleb 0 (dot w (1%Qc :: x)) then n else - n)
      + match M with [] => 0 | e :: M => voted_tally (update w e) M votes x end
  end%Z.

(** Li and Lin's line search. The total weight of the rows that w + t d gets wrong. *)
Fixpoint error_along (rows : list (vec * Qc)) (w d : vec) (t : Qc) : Qc :=
  match rows with
  | [] => 0
  | (z, cost) :: rows =>
      (if Qcleb (dot w z + t * dot d z) 0 then cost else 0) + error_along rows w d t
  end.

(** The steps at which a row scores 0, and a distance that leads from none of them to another. *)
Definition crossings (rows : list (vec * Qc)) (w d : vec) : list Qc :=
  map (fun row => - dot w (fst row) / dot d (fst row))
    (filter (fun row => negb (equal (dot d (fst row)) 0)) rows).

Definition nudge (points : list Qc) : Qc :=
  least (1 :: flat_map (fun a => map (fun b => (b - a) / of_Z 3) (filter (Qcltb a) points)) points).
