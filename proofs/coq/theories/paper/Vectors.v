(** The dot product is symmetric, bilinear and positive. *)

From Certron Require Export Spec.

Lemma dot_comm u : forall v, dot u v = dot v u.
Proof. induction u as [|a u IH]; intros [|b v]; cbn; try easy. rewrite IH. ring. Qed.

Lemma dot_plus w : forall u v, dot w (plus u v) = dot w u + dot w v.
Proof. induction w as [|c w IH]; intros [|a u] [|b v]; cbn; rewrite ?IH; ring. Qed.

Lemma dot_times c w : forall v, dot w (times c v) = c * dot w v.
Proof. unfold times. induction w as [|a w IH]; intros [|b v]; cbn; rewrite ?IH; ring. Qed.

Lemma dot_origin w : forall n, dot w (origin n) = 0.
Proof. unfold origin. induction w as [|a w IH]; intros [|n]; cbn; rewrite ?IH; ring. Qed.

Lemma normsq_nonneg v : 0 <= normsq v.
Proof. unfold normsq. induction v as [|a v IH]; cbn; nonlinear. Qed.

Lemma normsq_plus u v : normsq (plus u v) = normsq u + (1 + 1) * dot u v + normsq v.
Proof.
  unfold normsq. rewrite dot_plus, !(dot_comm (plus u v)), !dot_plus, (dot_comm v u). ring.
Qed.

Lemma normsq_times c v : normsq (times c v) = c * c * normsq v.
Proof. unfold normsq. rewrite dot_times, dot_comm, dot_times. ring. Qed.

Lemma normsq_zero u : normsq u = 0 -> forall v, dot u v = 0.
Proof.
  induction u as [|a u IH]; intros H [|b v]; try easy.
  pose proof (normsq_nonneg u). unfold normsq in *. cbn in *.
  assert (a = 0) by nonlinear. subst. rewrite IH; linear.
Qed.

Lemma normsq_pos u v : 0 < dot u v -> 0 < normsq u.
Proof.
  intros H. destruct (Qcle_lt_or_eq _ _ (normsq_nonneg u)) as [|E]; [easy|].
  now rewrite normsq_zero in H.
Qed.

Lemma plus_length u : forall v, length (plus u v) = Nat.max (length u) (length v).
Proof. induction u as [|a u IH]; intros [|b v]; cbn; now rewrite ?IH. Qed.

Lemma dot_of_zeros w : forall z, (forall j, (j < length z)%nat -> nth j w 0 = 0) -> dot w z = 0.
Proof.
  induction w as [|a w IH]; intros [|b z] H; try easy. cbn [dot length] in *.
  rewrite IH by (intros j ?; apply (H (S j)); lia).
  replace a with 0 by (symmetry; apply (H O); lia). ring.
Qed.

(** The vector that is 1 in entry j, and 0 elsewhere. *)
Definition axis (j : nat) : vec := origin j ++ [1].

Lemma dot_axis j : forall w, dot w (axis j) = nth j w 0.
Proof.
  unfold axis, origin. induction j as [|j IH]; intros [|a w]; cbn; try easy.
  - rewrite dot_comm. cbn. ring.
  - rewrite IH. ring.
Qed.

Lemma dots_zero u : (forall v, dot u v = 0) -> Forall (eq 0) u.
Proof.
  intros H. apply Forall_forall. intros a (j & _ & <-)%(In_nth _ _ 0).
  now rewrite <- dot_axis, H.
Qed.
