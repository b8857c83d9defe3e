(** Part II: after k mistakes, A k² <= |w_k - w_0|² <= C k.

    The induction is in the Python. [MCE] makes the mistakes of `margin_epochs` at a threshold of 0,
    and the invariants of that loop are inequalities 7 and 12. *)

From Certron Require Export CauchySchwarz Refinement.
From Certron Require Import MarginInvariants.

Lemma dot_sum_class u M : forall w v, dot u (sum_class w M) - dot u w = dot u (sum_class v M) - dot u v.
Proof.
  induction M as [|e M IH]; intros w v; cbn [sum_class]; [ring|].
  specialize (IH (update w e) (update v e)). unfold update at 2 4 in IH. rewrite !dot_plus in IH. linear.
Qed.

Theorem drift_bounds T w_star a C E w n :
  (forall e, In e T -> a <= score w_star e) ->
  (forall e, In e T -> normsq (signed e) - (1 + 1) * score w e <= C) ->
  let M := MCE E T w in a * size M <= dot w_star (drift n M) /\ normsq (drift n M) <= C * size M.
Proof.
  intros Ha HC M. pose proof (margin_invariants 0 E (map signed T) w w_star a C) as H.
  rewrite MCE_is_margin_run in H. fold M in H. unfold size in H. rewrite len_map in H.
  destruct H as [Hfar Hslow]; [intros z (e & <- & ?%Ha)%in_map_iff; easy| |].
  { intros z (e & <- & G%HC)%in_map_iff. unfold score in G. numerals. linear. }
  pose proof (fun u => dot_sum_class u M w (origin n)) as D. rewrite distsq_expand in Hslow.
  generalize (D w_star), (D w), (D (sum_class w M)), (D (drift n M)). unfold drift, normsq, size in *.
  rewrite !dot_origin, !(dot_comm (sum_class (origin n) M)), !(dot_comm w). intros. split; linear.
Qed.

Theorem drift_from_below T w_star a E w n :
  0 < a -> (forall e, In e T -> a <= score w_star e) ->
  let M := MCE E T w in a * a * size M * size M <= normsq w_star * normsq (drift n M).
Proof.
  intros Ha Hle M. apply far_is_long; [pose proof (size_nonneg M); nonlinear|].
  pose (growth e := normsq (signed e) - (1 + 1) * score w e).
  apply (drift_bounds T w_star a (greatest (map growth T)) E w n Hle). intros e He.
  now apply greatest_spec, (in_map growth).
Qed.

Theorem drift_from_above T w C E n :
  (forall e, In e T -> normsq (signed e) - (1 + 1) * score w e <= C) ->
  normsq (drift n (MCE E T w)) <= C * size (MCE E T w).
Proof. now apply (drift_bounds T [] 0). Qed.
