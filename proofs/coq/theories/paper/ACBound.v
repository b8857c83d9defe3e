(** Part II: after k mistakes, A k² <= |w_k - w_0|² <= C k. *)

From Certron Require Export CauchySchwarz Refinement.

(** Each example of M is in T, and is wrong for the weights that it meets. *)
Fixpoint mistakes_from (T : list example) (w : vec) (M : list example) : Prop :=
  match M with
  | [] => True
  | e :: M => In e T /\ score w e <= 0 /\ mistakes_from T (update w e) M
  end.

Lemma pass_mistakes T N : forall S w, incl S T ->
  mistakes_from T (sum_class w (pass S w)) N -> mistakes_from T w (pass S w ++ N).
Proof.
  induction S as [|e S IH]; intros w HS; cbn [pass]; [easy|]. apply incl_cons_inv in HS as [].
  unfold correct. destruct (Qcltb_spec 0 (score w e)); cbn [app mistakes_from]; auto.
Qed.

Lemma MCE_mistakes E T : forall w, mistakes_from T w (MCE E T w).
Proof. induction E; intros w; cbn; auto using pass_mistakes, incl_refl. Qed.

(** Inequality 7: each mistake moves at least a along the separator. *)
Lemma progress T w_star a : (forall e, In e T -> a <= score w_star e) ->
  forall M w d, mistakes_from T w M -> dot w_star d + a * size M <= dot w_star (sum_class d M).
Proof.
  intros Ha. induction M as [|e M IH]; intros w d H.
  - change (size []) with 0. cbn. linear.
  - destruct H as (He & _ & H). apply Ha in He. apply (IH _ (update d e)) in H.
    rewrite size_cons. cbn [sum_class].
    unfold update at 1 in H. rewrite dot_plus in H. unfold score in He. linear.
Qed.

Theorem drift_from_below T w_star a E w n :
  0 < a -> (forall e, In e T -> a <= score w_star e) ->
  let M := MCE E T w in a * a * size M * size M <= normsq w_star * normsq (drift n M).
Proof.
  intros Ha Hle M. pose proof (progress T w_star a Hle M w (origin n) (MCE_mistakes _ _ _)) as H.
  rewrite dot_origin in H. fold (drift n M) in H.
  eapply Qcle_trans; [|apply dot_squared_le].
  assert (0 <= a * size M) by (pose proof (size_nonneg M); nonlinear). nonlinear.
Qed.

(** Inequalities 9 to 12, with d the distance covered so far. *)
Lemma growth T w0 C : (forall e, In e T -> normsq (signed e) - (1 + 1) * score w0 e <= C) ->
  forall M w d, (forall u, dot u w = dot u w0 + dot u d) -> mistakes_from T w M ->
  normsq (sum_class d M) <= normsq d + C * size M.
Proof.
  intros HC. induction M as [|e M IH]; intros w d Hd H.
  - change (size []) with 0. cbn [sum_class]. linear.
  - destruct H as (He & Hwrong & H). apply HC in He. apply (IH _ (update d e)) in H.
    + rewrite size_cons. cbn [sum_class].
      unfold update at 2 in H. rewrite normsq_plus in H. specialize (Hd (signed e)).
      rewrite !(dot_comm (signed e)) in Hd. unfold score in *. linear.
    + intros u. unfold update. rewrite !dot_plus, Hd. ring.
Qed.

Theorem drift_from_above T w C E n :
  (forall e, In e T -> normsq (signed e) - (1 + 1) * score w e <= C) ->
  normsq (drift n (MCE E T w)) <= C * size (MCE E T w).
Proof.
  intros HC. eapply Qcle_trans; [apply (growth T w C HC _ w); [|apply MCE_mistakes]|].
  - intros u. rewrite dot_origin. ring.
  - unfold normsq. rewrite dot_origin. linear.
Qed.
