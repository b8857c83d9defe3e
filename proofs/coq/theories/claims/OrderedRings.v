(** Order, scores and the Cauchy-Schwarz inequality, for weights in any ordered ring. *)

From Certron Require Export OrderSpec Vectors.

Section Ring.
  Context {K : ordered_ring}.
  Add Ring laws : (ring_laws K).
  Local Open Scope K_scope.
  Implicit Types (a b c : K) (w : list K).

  Lemma le_self a : a <= a.
  Proof. apply below_irrefl. Qed.

  Lemma lt_excludes a b : a < b -> ~ b <= a.
  Proof. unfold ring_lt, ring_le. congruence. Qed.

  Lemma lt_or_le a b : a < b \/ b <= a.
  Proof. unfold ring_lt, ring_le. destruct (below a b); auto. Qed.

  Lemma lt_le a b : a < b -> a <= b.
  Proof.
    intros H. destruct (lt_or_le b a) as [G|]; [|easy].
    now destruct (lt_excludes a a (below_trans K _ _ _ H G) (le_self a)).
  Qed.

  Lemma le_cases a b : a <= b -> a < b \/ a = b.
  Proof. destruct (lt_or_le a b); auto using below_total. Qed.

  Lemma lt_by_difference a b a' b' : a < b -> b' - a' = b - a -> a' < b'.
  Proof.
    intros H%(below_add K _ _ (a' - a)) E. replace b' with (b' - a' + a') by ring. rewrite E.
    unfold ring_lt. rewrite <- H. f_equal; ring.
  Qed.

  Lemma le_by_difference a b a' b' : a <= b -> b' - a' = b - a -> a' <= b'.
  Proof.
    intros H E. destruct (lt_or_le b' a') as [G|]; [|easy]. destruct (lt_excludes b a); [|easy].
    apply (lt_by_difference _ _ _ _ G). replace (a - b) with (- (b - a)) by ring.
    rewrite <- E. ring.
  Qed.

  Lemma add_pos a b : 0 < a -> 0 <= b -> 0 < a + b.
  Proof.
    intros Ha [Hb| <-]%le_cases; [apply (below_trans K _ _ _ Hb)|];
      apply (lt_by_difference _ _ _ _ Ha); ring.
  Qed.

  Lemma add_nonneg a b : 0 <= a -> 0 <= b -> 0 <= a + b.
  Proof.
    intros [Ha| <-]%le_cases Hb; [now apply lt_le, add_pos|].
    apply (le_by_difference _ _ _ _ Hb). ring.
  Qed.

  Lemma mul_pos a b : 0 < a -> 0 < b -> 0 < a * b.
  Proof. apply below_mul. Qed.

  Lemma mul_nonneg a b : 0 <= a -> 0 <= b -> 0 <= a * b.
  Proof.
    intros [Ha| <-]%le_cases [Hb| <-]%le_cases; [now apply lt_le, mul_pos|..];
      apply (le_by_difference _ _ _ _ (le_self 0)); ring.
  Qed.

  Lemma gap_nonneg a b : a <= b -> 0 <= b - a.
  Proof. intros H. apply (le_by_difference _ _ _ _ H). ring. Qed.

  Lemma le_by_gap c a b : 0 <= c -> b - a = c -> a <= b.
  Proof. intros H E. apply (le_by_difference _ _ _ _ H). rewrite E. ring. Qed.

  Lemma square_nonneg a : 0 <= a * a.
  Proof.
    destruct (lt_or_le 0 a) as [H%lt_le|H%gap_nonneg]; [now apply mul_nonneg|].
    apply (le_by_gap _ _ _ (mul_nonneg _ _ H H)). ring.
  Qed.

  Lemma cancel_pos a b : 0 < a -> 0 <= a * b -> 0 <= b.
  Proof.
    intros Ha H. destruct (lt_or_le b 0) as [Hb|]; [|easy]. apply lt_excludes in H; [easy|].
    apply (lt_by_difference 0 (a * (0 - b))); [|ring].
    apply mul_pos, (lt_by_difference _ _ _ _ Hb); [easy|ring].
  Qed.

  Lemma embed_0 : embed 0%Qc = 0 :> K.
  Proof.
    transitivity (embed (0 + 0)%Qc - embed 0%Qc : K); [rewrite embed_add|rewrite Qcplus_0_l]; ring.
  Qed.

  Lemma embed_opp q : embed (- q)%Qc = - embed q :> K.
  Proof.
    transitivity (embed (q + - q)%Qc - embed q : K);
      [rewrite embed_add|rewrite Qcplus_opp_r, embed_0]; ring.
  Qed.

  Lemma embed_pos q : (0 < q)%Qc -> (0 : K) < embed q.
  Proof. rewrite <- embed_0. apply embed_below. Qed.

  Lemma embed_le p q : (p <= q)%Qc -> (embed p : K) <= embed q.
  Proof. intros [H| ->]%Qcle_lt_or_eq; [now apply lt_le, embed_below|apply le_self]. Qed.

  Lemma embed_nonneg q : (0 <= q)%Qc -> (0 : K) <= embed q.
  Proof. rewrite <- embed_0. apply embed_le. Qed.

  Lemma ring_dot_plus w : forall u v, ring_dot w (plus u v) = ring_dot w u + ring_dot w v.
  Proof. induction w as [|c w IH]; intros [|p u] [|q v]; cbn; rewrite ?IH, ?embed_add; ring. Qed.

  Lemma ring_dot_times p w : forall v, ring_dot w (times p v) = embed p * ring_dot w v.
  Proof.
    unfold times. induction w as [|c w IH]; intros [|q v]; cbn; rewrite ?IH, ?embed_mul; ring.
  Qed.

  Lemma ring_dot_zeros v : Forall (eq 0%Qc) v -> forall w, ring_dot w v = 0.
  Proof. induction 1 as [|q v <- _ IH]; intros [|c w]; cbn; rewrite ?IH, ?embed_0; ring. Qed.

  Lemma ring_dot_origin w n : ring_dot w (origin n) = 0.
  Proof. apply ring_dot_zeros, Forall_forall. now intros q ?%repeat_spec. Qed.

  Lemma ring_dot_embed u : forall v, ring_dot (map embed u) v = embed (dot u v) :> K.
  Proof.
    induction u as [|p u IH]; intros [|q v]; cbn; now rewrite ?embed_0, ?IH, ?embed_add, ?embed_mul.
  Qed.

  Lemma ring_normsq_nonneg w : 0 <= ring_normsq w.
  Proof. induction w; cbn; auto using le_self, add_nonneg, square_nonneg. Qed.

  (** The squared length of a w - b v. *)
  Lemma difference_squared a b w : forall v,
    0 <= a * a * ring_normsq w - (a + a) * b * ring_dot w v + b * b * embed (normsq v).
  Proof.
    induction w as [|c w IH]; [intros v|intros [|q v]].
    - apply (le_by_gap (b * b * embed (normsq v))); [|cbn; ring].
      apply mul_nonneg, embed_nonneg, normsq_nonneg. apply square_nonneg.
    - apply (le_by_gap (a * a * ring_normsq (c :: w))); [|cbn; rewrite embed_0; ring].
      apply mul_nonneg, ring_normsq_nonneg. apply square_nonneg.
    - apply (le_by_gap _ _ _ (add_nonneg _ _ (square_nonneg (a * c - b * embed q)) (IH v))).
      unfold normsq. cbn. rewrite embed_add, embed_mul. ring.
  Qed.

  Theorem ring_dot_squared_le w v :
    ring_dot w v * ring_dot w v <= embed (normsq v) * ring_normsq w.
  Proof.
    destruct (Qcle_lt_or_eq _ _ (normsq_nonneg v)) as [Hv%embed_pos|Hv].
    - eapply le_by_gap; [|reflexivity]. apply (cancel_pos _ _ Hv).
      apply (le_by_gap _ _ _ (difference_squared (embed (normsq v)) (ring_dot w v) w v)). ring.
    - rewrite <- Hv, embed_0, ring_dot_zeros; [apply (le_by_gap _ _ _ (le_self 0)); ring|].
      now apply dots_zero, normsq_zero.
  Qed.
End Ring.

(** For rational weights these are the scores of Spec.v. *)
Theorem rational_scores w : forall z, @ring_dot rationals w z = dot w z.
Proof. induction w as [|a w IH]; intros [|b z]; cbn [ring_dot dot]; now rewrite ?IH. Qed.
