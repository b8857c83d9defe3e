(** The dual's postconditions hold, and their predicates say what they should. *)

From Certron Require Import Dual DualRange DualStatements.

Theorem dual_MCE_eq_MCE : DualStatements.DualContracts.dual_MCE_eq_MCE.
Proof. intros E T w. apply equal_iff. now rewrite dual_MCE_agrees, MCE_agrees. Qed.

Theorem dual_perceptron_eq_perceptron : DualStatements.DualContracts.dual_perceptron_eq_perceptron.
Proof. intros E T w. apply equal_iff. now rewrite dual_perceptron_agrees, perceptron_agrees. Qed.

Theorem scores_bounded_means : DualStatements.DualContracts.scores_bounded_means.
Proof.
  intros G s visits s' converged. unfold py_scores_bounded. rewrite flatten, Z.leb_le.
  setoid_rewrite largest_entry_spec. pose proof (len_nonneg visits).
  split; [intros; nia|auto using Z.le_refl].
Qed.

Theorem scores_bounded : DualStatements.DualContracts.scores_bounded.
Proof.
  intros E G s. destruct (py_dual_loop E G s) as [[visits s'] converged] eqn:Run.
  apply scores_bounded_means. intros step start HG Hs.
  destruct (dual_loop_in_range exactly E G s step start HG Hs) as [_ H]; [easy|].
  now rewrite Run in H.
Qed.

Theorem epochs_fit_64_bits : DualStatements.DualContracts.epochs_fit_64_bits.
Proof.
  intros n step start. destruct (equal_spec (py_epochs_in_64_bits n step start) 0%Z); [easy|].
  apply Z.ltb_lt, epochs_in_64_bits_spec. unfold py_epochs_in_64_bits in *. lia.
Qed.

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
