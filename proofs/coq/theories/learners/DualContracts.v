(** The dual's postconditions hold, and their predicates say what they should. *)

From Certron Require Import Dual DualStatements.

Theorem dual_MCE_eq_MCE : DualStatements.DualContracts.dual_MCE_eq_MCE.
Proof. intros E T w. apply equal_iff. now rewrite dual_MCE_agrees, MCE_agrees. Qed.

Theorem dual_perceptron_eq_perceptron : DualStatements.DualContracts.dual_perceptron_eq_perceptron.
Proof. intros E T w. apply equal_iff. now rewrite dual_perceptron_agrees, perceptron_agrees. Qed.

Theorem kernel_eq_lifted_perceptron_means :
  DualStatements.DualContracts.kernel_eq_lifted_perceptron_means.
Proof.
  intros p [run|] [result|]; try easy. unfold py_kernel_eq_lifted_perceptron.
  rewrite equal_iff, lifted_agrees. cbn [option_map]. split; congruence.
Qed.

Theorem kernel_eq_lifted_perceptron : DualStatements.DualContracts.kernel_eq_lifted_perceptron.
Proof.
  intros E T p W. apply kernel_eq_lifted_perceptron_means. unfold py__lifted_run.
  rewrite perceptron_MCE_agrees, zero_agrees, lifted_agrees. apply kernel_perceptron_agrees.
  rewrite forallb_forall in W. intros [x l] [v m] Hx%W%equal_eq Hv%W%equal_eq. cbn [fst]. congruence.
Qed.
