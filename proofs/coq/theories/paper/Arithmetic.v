(** The Python's vectors, and its idea of a correct example, are those of Spec.v. *)

From Certron Require Export Builtins Generated Vectors.

Lemma zero_agrees n : py_zero n = origin (Z.to_nat n).
Proof. unfold py_zero. rewrite <- range_length. induction (range n); cbn; now f_equal. Qed.

Lemma zero_like {A} (w : list A) : py_zero (len w) = origin (length w).
Proof. unfold len. now rewrite zero_agrees, Nat2Z.id. Qed.

Lemma add_agrees u : forall v, py_add u v = plus u v.
Proof.
  unfold py_add. induction u as [|a u IH].
  - induction v as [|b v IH]; cbn in *; f_equal; [apply Qcplus_0_l|easy].
  - intros [|b v]; cbn; rewrite IH; f_equal; [apply Qcplus_0_r|now destruct u].
Qed.

Lemma scale_agrees c v : py_scale c v = times c v.
Proof. reflexivity. Qed.

Lemma dot_agrees u : forall v, py_dot u v = dot u v.
Proof.
  unfold py_dot, Qcsum. induction u as [|a u IH].
  - induction v as [|b v IH]; cbn in *; [easy|]. rewrite IH. unfold default, default_Qc. ring.
  - intros [|b v]; cbn; rewrite IH; [|easy]. rewrite dot_comm. cbn. unfold default, default_Qc.
    ring.
Qed.

Lemma normsq_agrees v : py_normsq v = normsq v.
Proof. apply dot_agrees. Qed.

Lemma minus_one : of_Z (- (1)) = - (1).
Proof. now apply Qc_is_canon. Qed.

Lemma two : of_Z 2 = 1 + 1.
Proof. now apply Qc_is_canon. Qed.

Lemma mult_class_agrees l v : py_mult_class l v = times (sign l) v.
Proof.
  unfold py_mult_class. rewrite minus_one. destruct l; [|easy].
  rewrite <- (map_id v) at 1. apply map_ext. intros. cbn. ring.
Qed.

Lemma signed_agrees x l : py_signed x l = signed (x, l).
Proof. apply mult_class_agrees. Qed.

Lemma correct_class_agrees i l : py_correct_class i l = Qcltb 0 (sign l * i).
Proof.
  unfold py_correct_class, py_class_of.
  destruct (Qcltb_spec 0 (sign l * i)), (Qcleb_spec 0 i), (equal_spec i 0) as [|Hi], l;
    cbn [sign] in *; try reflexivity; exfalso; try apply Hi; linear.
Qed.

Lemma correct_agrees w x l : py_correct_class (py_dot w (py_consb x)) l = correct w (x, l).
Proof. rewrite correct_class_agrees, dot_agrees, <- dot_times. reflexivity. Qed.

Lemma update_agrees w x l : py_add w (py_signed x l) = update w (x, l).
Proof. now rewrite add_agrees, signed_agrees. Qed.

Lemma score_agrees w x l : py_dot w (py_signed x l) = score w (x, l).
Proof. now rewrite dot_agrees, signed_agrees. Qed.

Lemma sum_class_agrees M : forall w, py_sum_class w M = sum_class w M.
Proof.
  induction M as [|[x l] M IH]; intros w; [easy|]. cbn [sum_class].
  now rewrite <- IH, <- update_agrees.
Qed.

Lemma correctly_classified_agrees T w :
  py_correctly_classified T w = true <-> correctly_classifiedP T w.
Proof.
  unfold py_correctly_classified. rewrite forallb_forall.
  split; intros H [x l] He; specialize (H _ He); cbn beta iota in *;
    rewrite correct_agrees in *; now apply Qcltb_iff.
Qed.

Lemma misclassified_agrees T w : py_misclassified T w = misclassified T w.
Proof.
  unfold py_misclassified. rewrite (map_ext _ (fun e => e)), map_id by now intros [].
  apply filter_ext. intros [x l]. now rewrite correct_agrees.
Qed.

Lemma criterion_agrees T w : py_perceptron_criterion T w = criterion T w.
Proof.
  unfold py_perceptron_criterion, criterion. rewrite misclassified_agrees. do 2 f_equal.
  apply map_ext. intros [x l]. apply score_agrees.
Qed.
