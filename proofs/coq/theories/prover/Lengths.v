(** The lengths of what the vector functions and the layers return, for the tactic [returns]. *)

From Certron Require Export Returning Generated Hazards Arithmetic.

Notation has_length call n := (Yields call True (fun v => len v = n%Z)).
Notation fit T w := (forall e : example, In e T -> (len (fst e) + 1 = len w)%Z).

#[global] Instance zero_yields n : has_length (py_zero n) (Z.max 0 n).
Proof. returns. Qed.

#[global] Instance add_yields u v : has_length (py_add u v) (Z.max (len u) (len v)).
Proof. returns. Qed.

#[global] Instance scale_yields c v : has_length (py_scale c v) (len v).
Proof. returns. Qed.

#[global] Instance consb_yields x : has_length (py_consb x) (len x + 1).
Proof. returns. Qed.

#[global] Instance mult_class_yields l v : has_length (py_mult_class l v) (len v).
Proof. returns. Qed.

#[global] Instance signed_yields x l : has_length (py_signed x l) (len x + 1).
Proof. returns. Qed.

#[global] Instance unit_yields n j : has_length (py_unit n j) (Z.max 0 n).
Proof. returns. Qed.

#[global] Instance sum_class_yields w M : Yields (py_sum_class w M) (fit M w) (fun v => len v = len w).
Proof. returns. Qed.

#[global] Instance drift_yields w M : Yields (py_drift w M) (fit M w) (fun v => len v = len w).
Proof. returns. Qed.

#[global] Instance misclassified_yields T w :
  Yields (py_misclassified T w) True (fun M => forall e, In e M -> In e T).
Proof. returns. Qed.

Notation weights_like w := (fun result => match result with Some v => len v = len w | None => True end).
Notation run_like w :=
  (fun result => match result with Some (M, v) => fit M w /\ len v = len w | None => True end).

#[global] Instance inner_perceptron_yields T w :
  Yields (py_inner_perceptron T w) (fit T w) (weights_like w).
Proof. returns. Qed.

#[global] Instance perceptron_yields E T w : Yields (py_perceptron E T w) (fit T w) (weights_like w).
Proof. returns. Qed.

#[global] Instance inner_perceptron_MCE_yields T w :
  Yields (py_inner_perceptron_MCE T w) (fit T w) (run_like w).
Proof. returns. Qed.

#[global] Instance perceptron_MCE_yields E T w :
  Yields (py_perceptron_MCE E T w) (fit T w) (run_like w).
Proof. returns. Qed.

#[global] Instance MCE_yields E T w : Yields (py_MCE E T w) (fit T w) (fun M => fit M w).
Proof. returns. Qed.
