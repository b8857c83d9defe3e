(** A pass without a mistake means a separator. This needs nothing about convergence. *)

From Certron Require Export Vectors.

Theorem clean_pass T w : pass T w = [] <-> correctly_classifiedP T w.
Proof.
  unfold correctly_classifiedP. induction T as [|e T IH]; cbn; [easy|].
  unfold correct. destruct (Qcltb_spec 0 (score w e)).
  - rewrite IH. intuition (subst; auto).
  - split; [easy|]. intros G. specialize (G e (or_introl eq_refl)). linear.
Qed.

Theorem certifier_sound T w : inner_perceptron_MCE T w = None <-> correctly_classifiedP T w.
Proof. rewrite <- clean_pass. unfold inner_perceptron_MCE. now destruct (pass T w). Qed.

Lemma inner_refines T : forall w, inner_perceptron T w = option_map snd (inner_perceptron_MCE T w).
Proof.
  unfold inner_perceptron_MCE. induction T as [|e T IH]; intros w; cbn; [easy|].
  destruct (correct w e); rewrite IH; [easy|]. now destruct (pass T (update w e)).
Qed.

Theorem perceptron_sound E T w' :
  forall w, perceptron E T w = Some w' -> correctly_classifiedP T w'.
Proof.
  induction E as [|E IH]; intros w; cbn; [easy|]. rewrite inner_refines.
  destruct (inner_perceptron_MCE T w) eqn:H; cbn; [apply IH|].
  intros [= <-]. now apply certifier_sound.
Qed.
