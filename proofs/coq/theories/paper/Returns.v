(** No function of the perceptron raises under its preconditions. The audit proves the goals that
    are not here with the tactic [returns] alone. *)

From Certron Require Export Lengths.
From Certron Require Import Constants Statements.

Theorem lower_constant_returns : goal_lower_constant_returns.
Proof.
  intros T w_star H. assert (Hsep : correctly_classifiedP T w_star).
  { apply correctly_classified_agrees. returns. }
  returns. destruct T as [|e T]; [easy|]. rewrite normsq_agrees.
  pose proof (normsq_pos _ _ (Hsep e (in_eq _ _))). returns.
Qed.

Lemma lower_constant_nonzero T w_star :
  py_correctly_classified T w_star = true -> py_lower_constant T w_star <> 0.
Proof. intros [H _]%correctly_classified_agrees%lower_constant_spec. returns. Qed.
#[global] Hint Resolve lower_constant_nonzero : returns.

Theorem perceptron_never_raises : Statements.Returns.perceptron_never_raises.
Proof. returns. Qed.
