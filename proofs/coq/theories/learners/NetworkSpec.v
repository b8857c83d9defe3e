(** Networks of linear units, stated apart from the Python. A layer lists its units' weights. *)

From Certron Require Export Spec.

Definition outputs (layers : list (list vec)) (x : vec) : vec :=
  fold_left (fun x layer => map (fun w => dot w (1 :: x)) layer) layers x.

(** Each unit has a bias, and a weight for each of the n inputs or each unit of the layer before. *)
Fixpoint layers_fit (n : Z) (layers : list (list vec)) : Prop :=
  match layers with
  | [] => True
  | layer :: later => (forall w, In w layer -> len w = (n + 1)%Z) /\ layers_fit (len layer) later
  end.
