(** The Cauchy-Schwarz inequality, from the length of |u|² v - (u·v) u. *)

From Certron Require Export Vectors.

Theorem dot_squared_le u v : dot u v * dot u v <= normsq u * normsq v.
Proof.
  destruct (Qcle_lt_or_eq _ _ (normsq_nonneg u)) as [Hu|Hu].
  - pose proof (normsq_nonneg (plus (times (normsq u) v) (times (- dot u v) u))) as H.
    rewrite normsq_plus, !normsq_times, dot_times, (dot_comm (times _ _)), dot_times in H.
    apply (Qcmult_lt_0_le_reg_r _ _ _ Hu). linear.
  - rewrite normsq_zero, <- Hu by easy. linear.
Qed.
