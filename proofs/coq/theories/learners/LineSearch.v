(** The line search is optimal over all rational steps, not only those that its contract tries.
    For any step, one of its candidates lies on the same side of every crossing. *)

From Certron Require Export Arithmetic.

Definition same_side (points : list Qc) (t c : Qc) : Prop :=
  forall q, In q points -> (q < t -> q < c) /\ (t < q -> c < q).

Lemma error_at_agrees rows w d t : py_error_at rows w d t = error_along rows w d t.
Proof.
  unfold py_error_at, py_weighted_error, Qcsum. rewrite add_agrees, scale_agrees.
  induction rows as [|[z cost] rows IH]; [easy|]. cbn [filter error_along]. rewrite <- IH.
  rewrite dot_agrees, dot_comm, dot_plus, dot_times, !(dot_comm z).
  destruct (Qcleb _ 0); cbn [map fold_right]; ring.
Qed.

Lemma weighted_error_agrees rows w d : py_weighted_error rows w = error_along rows w d 0.
Proof.
  rewrite <- error_at_agrees. unfold py_error_at, py_weighted_error. do 2 f_equal.
  apply filter_ext. intros [z cost]. f_equal.
  rewrite !dot_agrees, add_agrees, scale_agrees, <- !(dot_comm z), dot_plus, dot_times. ring.
Qed.

Lemma same_side_no_worse rows w d t c : py_costs_are_nonnegative rows = true ->
  same_side (py_crossings rows w d) t c -> error_along rows w d c <= error_along rows w d t.
Proof.
  unfold py_crossings. induction rows as [|[z cost] rows IH]; [easy|].
  intros [Hcost%Qcleb_iff Hcosts]%andb_prop. cbn [filter error_along]. rewrite dot_agrees.
  destruct (equal_spec (dot d z) 0) as [->|Hd]; cbn [negb map]; intros H.
  - specialize (IH Hcosts H). rewrite !Qcmult_0_r. linear.
  - specialize (IH Hcosts (fun q Hq => H q (or_intror Hq))).
    destruct (H _ (in_eq _ _)) as [Habove Hbelow]. rewrite !dot_agrees in Habove, Hbelow.
    assert (Hq : - dot w z / dot d z * dot d z = - dot w z) by now field.
    set (q := - dot w z / _) in *. clearbody q.
    destruct (Qcleb_spec (dot w z + c * dot d z) 0), (Qcleb_spec (dot w z + t * dot d z) 0);
      try linear.
    exfalso. destruct (Qclt_le_dec 0 (dot d z)).
    + assert (q < c) by (apply Habove; nonlinear). nonlinear.
    + assert (t < q) by nonlinear. assert (c < q) by auto. assert (dot d z < 0) by nonlinear.
      nonlinear.
Qed.

Lemma gap_above_spec points p : p < py_gap_above points p /\
  forall q, In q points -> p < q -> py_gap_above points p < q.
Proof.
  unfold py_gap_above. rewrite map_id. cbv zeta. set (above := filter _ points).
  assert (H : forall q, In q above <-> In q points /\ p < q)
    by (intros; unfold above; now rewrite filter_In, Qcltb_iff).
  destruct (Z.ltb_spec 0 (len above)) as [Hlen|Hlen].
  - destruct (least_spec above) as [[_ Hin]%H Hle]; [now destruct above|]. rewrite two.
    assert (E : (p + least above) / (1 + 1) * (1 + 1) = p + least above) by now field.
    set (c := _ / _) in *. clearbody c. split; [linear|].
    intros q ? ?. assert (least above <= q) by now apply Hle, H. linear.
  - split; [linear|]. intros q ? ?. assert (In q above) by now apply H. now destruct above.
Qed.

Lemma last_before points t : (forall q, In q points -> t < q) \/
  exists p, In p points /\ p <= t /\ forall q, In q points -> q <= t -> q <= p.
Proof.
  induction points as [|a points [IH|(p & Hp & Hpt & IH)]]; [now left| |].
  - destruct (Qclt_le_dec t a) as [Ha|Ha]; [left; intros q [<-|]; auto|].
    right. exists a. repeat split; auto using in_eq. intros q [<-|?%IH] ?; linear.
  - right. destruct (Qclt_le_dec t a) as [Ha|Ha]; [|destruct (Qclt_le_dec p a) as [Hb|Hb]];
      [exists p|exists a|exists p];
      repeat split; auto using in_eq, in_cons; intros q [<-|Hq] Hqt; try specialize (IH q Hq Hqt);
        linear.
Qed.

Lemma keeps_best (cost step : Qc -> Qc) points : forall best c, In c (best :: map step points) ->
  cost (fold_left (fun b p => if Qcltb (cost (step p)) (cost b) then step p else b) points best) <=
    cost c.
Proof.
  induction points as [|p points IH]; intros best c; [intros [<-|[]]; apply Qcle_refl|].
  cbn [map fold_left]. intros [<-|[<-|H]]; [| |now apply IH; right];
    (eapply Qcle_trans; [apply IH, in_eq|]); destruct (Qcltb_spec (cost (step p)) (cost best));
      linear.
Qed.

Theorem line_search_optimal rows w d t : py_costs_are_nonnegative rows = true ->
  error_along rows w d (py_line_search rows w d) <= error_along rows w d t.
Proof.
  intros Hcosts. pose proof (fun c => same_side_no_worse rows w d t c Hcosts) as Hside.
  unfold py_line_search. cbv zeta. set (points := py_crossings rows w d) in *. clearbody points.
  destruct (equal_spec (len points) 0%Z) as [|Hlen]; [apply Hside; now destruct points|].
  enough (exists c, In c (least points - 1 :: map (py_gap_above points) points) /\
    same_side points t c)
    as (c & Hc & H%Hside).
  { eapply Qcle_trans; [|exact H]. rewrite <- !error_at_agrees.
    now apply (keeps_best (py_error_at rows w d)). }
  destruct (last_before points t) as [H|(p & Hp & Hpt & H)].
  - eexists. split; [apply in_eq|]. destruct (least_spec points) as [_ Hle]; [now intros ->|].
    intros q Hq. specialize (H q Hq). specialize (Hle q Hq). split; intros; linear.
  - exists (py_gap_above points p). split; [right; now apply in_map|].
    destruct (gap_above_spec points p) as [Hgap Hnext]. intros q Hq. split; intros.
    + assert (q <= p) by (apply H; [easy|linear]). linear.
    + apply Hnext; [easy|linear].
Qed.
