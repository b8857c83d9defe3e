(** Every epoch but the last makes a mistake, so a bound on the mistakes bounds the epochs. *)

From Certron Require Export Refinement.

Lemma settled_or_long E T : forall w,
  correctly_classifiedP T (sum_class w (MCE E T w)) \/ (E < length (MCE (S E) T w))%nat.
Proof.
  induction E as [|E IH]; intros w; destruct (pass T w) as [|e M] eqn:H;
    try (left; rewrite MCE_clean by easy; now apply clean_pass).
  - right. cbn. rewrite H. cbn. lia.
  - destruct (IH (sum_class w (pass T w))) as [G|G].
    + left. cbn [MCE]. now rewrite sum_class_app.
    + right. remember (S E) as F. cbn [MCE]. rewrite app_length. rewrite H at 1. cbn [length]. lia.
Qed.

Theorem bounded_converges K T w : (length (MCE (S K) T w) <= K)%nat ->
  forall E, (K < E)%nat -> perceptron E T w = Some (sum_class w (MCE K T w)).
Proof.
  intros HK E HE. destruct (settled_or_long K T w) as [H|H]; [|lia].
  now rewrite perceptron_refines, (MCE_settles K).
Qed.
