(** The paper's theorems as it states them, about the translated Python.
    Their hypotheses and conclusions use Spec.v alone, so no helper of the Python can bend them. *)

From Certron Require Import Constants.
From Certron Require Lengths.

Theorem Cauchy_Schwarz u v : py_dot u v * py_dot u v <= py_normsq u * py_normsq v.
Proof. rewrite !normsq_agrees, dot_agrees. apply dot_squared_le. Qed.

Theorem soundness E T w0 w : py_perceptron E T w0 = Some w -> correctly_classifiedP T w.
Proof. rewrite perceptron_agrees. apply perceptron_sound. Qed.

Theorem inner_perceptron_MCE_correctly_classified T w :
  py_inner_perceptron_MCE T w = None -> correctly_classifiedP T w.
Proof. rewrite inner_perceptron_MCE_agrees. apply certifier_sound. Qed.

Theorem perceptron_MCE_eq_perceptron E T w0 w :
  (exists M, py_perceptron_MCE E T w0 = Some (M, w)) <-> py_perceptron E T w0 = Some w.
Proof.
  rewrite perceptron_MCE_agrees, perceptron_agrees, perceptron_refines. split; [now intros [M ->]|].
  destruct (perceptron_MCE _ T w0) as [[M v]|]; [|easy]. intros [= <-]. now exists M.
Qed.

Theorem MCE_sub_perceptron_MCE E T w0 : (0 <= E)%Z ->
  py_MCE E T w0 = py_MCE (E + 1) T w0 ->
  py_perceptron_MCE (E + 1) T w0 = Some (py_MCE E T w0, sum_class w0 (py_MCE E T w0)).
Proof.
  intros HE. rewrite perceptron_MCE_agrees, !MCE_agrees, Z2Nat.inj_add, MCE_add by easy.
  change (Z.to_nat 1) with 1%nat. cbn [MCE]. rewrite app_nil_r. intros H.
  apply MCE_settles; [lia|]. apply clean_pass.
  apply (app_inv_head (MCE (Z.to_nat E) T w0)). now rewrite app_nil_r.
Qed.

Theorem perceptron_averaged_perceptron E T w0 :
  (exists w, py_perceptron E T w0 = Some w) <-> (exists w, py_averaged_perceptron E T w0 = Some w).
Proof.
  rewrite averaged_agrees, perceptron_agrees, perceptron_refines. unfold averaged_perceptron.
  pose proof (history_stops (Z.to_nat E) T w0).
  destruct (history _ T w0), (perceptron_MCE _ T w0); try (exfalso; intuition discriminate);
    split; intros [? ?]; try easy; eexists; reflexivity.
Qed.

(** Lemma 1. *)
Theorem MCE_bounded T w0 : linearly_separable T ->
  exists A B C, (0 < A /\ 0 < B /\ 0 < C)%Z /\ forall E,
    let k := len (py_MCE E T w0) in
    let N := normsq (sum_class (origin (length w0)) (py_MCE E T w0)) in
    of_Z (A * k * k) <= of_Z B * N /\ of_Z B * N <= of_Z (C * k).
Proof.
  intros [w_star Hsep]. pose proof (ABC_spec T w0 w_star Hsep) as H.
  destruct (py_ABC T w0 w_star) as [[A B] C]. exists A, B, C. split; [apply (H O O)|].
  intros E. rewrite MCE_agrees. apply H.
Qed.

(** Theorem 1. *)
Theorem perceptron_converges T w0 :
  (linearly_separable T -> exists w E0, forall E, (E >= E0)%Z -> py_perceptron E T w0 = Some w)
  /\ forall E w, py_perceptron E T w0 = Some w -> correctly_classifiedP T w.
Proof.
  split; [|intros E w; apply soundness]. intros [w_star Hsep].
  destruct (fuel_suffices T w0 w_star Hsep) as [w H].
  exists w, (py_sufficient_fuel T w0 w_star). intros E HE. apply H. lia.
Qed.

(** The paper's types say that the result has a bias and n weights. Here it is a theorem. *)
Theorem dimension_kept n E T w0 w : (forall e, In e T -> length (fst e) = n) -> length w0 = S n ->
  py_perceptron E T w0 = Some w -> length w = S n.
Proof.
  intros HT Hw H. pose proof (Lengths.perceptron_yields E T w0) as L. red in L. rewrite H in L.
  unfold len in L. lapply L; [lia|]. intros e ?%HT. lia.
Qed.
