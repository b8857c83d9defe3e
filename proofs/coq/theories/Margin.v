(** A separator bounds the widest margin from below, and a point of the hull from above. *)

From Certron Require Import CauchySchwarz Separability.

Lemma without_bias (intercept : bool) u v :
  negb intercept || (0 <? len v)%Z && equal (item v 0) 0 = true ->
  dot u v = dot (slopes intercept u) (slopes intercept v) /\ normsq (slopes intercept v) = normsq v.
Proof.
  destruct intercept; [|easy]. destruct v as [|a v]; [easy|]. rewrite item_zero.
  intros [_ ->%equal_eq]%andb_prop. unfold normsq. destruct u; cbn; split; ring.
Qed.

Theorem margin_bounds_sound R intercept w lower upper hull :
  py_margin_bounds R intercept w lower upper hull = true ->
  margin_at_least R intercept w lower /\ margins_at_most R intercept upper.
Proof.
  unfold py_margin_bounds. destruct (py_separates R w) eqn:Hsep, (py_are_positive R hull) eqn:Hm;
    try discriminate.
  apply are_positive_sound in Hm.
  intros [Hlow [Hone [Hbias Hup]%andb_prop]%andb_prop]%andb_prop. facts. split.
  - split; [now apply separates_sound|]. intros z Hz%Hlow. facts.
    now rewrite drop_one, normsq_agrees, dot_agrees in Hz.
  - intros u t Ht Hu. rewrite (map_ext _ snd) in Hone by now intros [].
    rewrite normsq_agrees in Hup.
    assert (H : t * Qcsum (map snd hull) <= weighted R u hull).
    { apply weighted_at_least; [easy|]. intros i c Hin. apply Hu, item_in, (Hm i c Hin). }
    rewrite Hone, <- (dot_combination (len w)) in H. set (v := py_combination _ _ _) in *.
    destruct (without_bias intercept u v Hbias) as [Hdot Hnorm].
    pose proof (dot_squared_le (slopes intercept u) (slopes intercept v)) as HCS.
    rewrite <- Hdot, Hnorm in HCS. pose proof (normsq_nonneg (slopes intercept u)).
    clear Hdot Hnorm Hone. assert (t * t <= dot u v * dot u v) by nonlinear. nonlinear.
Qed.
