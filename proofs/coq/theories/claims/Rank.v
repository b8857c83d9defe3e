(** Spans and ranks. A vector is in a span exactly when all that is orthogonal to the span is
    orthogonal to it, and the proofs work with that form. *)

From Certron Require Export RuleSpec Vectors.

Definition orthogonal (w : vec) (V : list vec) : Prop := Forall (fun v => dot w v = 0) V.
Definition forces (V : list vec) (z : vec) : Prop := forall w, orthogonal w V -> dot w z = 0.

Lemma orthogonal_cons w v V : orthogonal w (v :: V) <-> dot w v = 0 /\ orthogonal w V.
Proof. apply Forall_cons_iff. Qed.

Lemma orthogonal_app w U V : orthogonal w (U ++ V) <-> orthogonal w U /\ orthogonal w V.
Proof. apply Forall_app. Qed.

Lemma dot_shifted w c u v : dot (plus w (times c u)) v = dot w v + c * dot u v.
Proof. now rewrite <- !(dot_comm v), dot_plus, dot_times. Qed.

Lemma orthogonal_shifted w c u V :
  orthogonal w V -> orthogonal u V -> orthogonal (plus w (times c u)) V.
Proof.
  unfold orthogonal. rewrite !Forall_forall. intros Hw Hu v Hv.
  rewrite dot_shifted, Hw, Hu by easy. ring.
Qed.

Lemma span_forces V : forall z, in_span V z -> forces V z.
Proof.
  induction V as [|v V IH]; intros z.
  - intros H w _. revert w. induction H as [|a z <- _ IH]; intros [|b w]; cbn; rewrite ?IH; ring.
  - intros [c H%IH] w [Hv Hw%H]%orthogonal_cons. rewrite dot_plus, dot_times, Hv in Hw. linear.
Qed.

(** Gaussian elimination, one vector at a time. *)
Lemma in_span_or_apart V : forall z, in_span V z \/ exists w, orthogonal w V /\ dot w z <> 0.
Proof.
  induction V as [|v V IH]; intros z.
  { destruct (Qc_eq_dec (normsq z) 0); [left; now apply dots_zero, normsq_zero|].
    right. exists z. split; [constructor|easy]. }
  destruct (IH v) as [Hv%span_forces|(u & Hu & Huv)].
  - destruct (IH (plus z (times 0 v))) as [|(w & Hw & Hz)]; [left; now exists 0|right].
    exists w. rewrite orthogonal_cons. repeat split; auto.
    contradict Hz. rewrite dot_plus, dot_times. linear.
  - set (c := - dot u z / dot u v).
    destruct (IH (plus z (times c v))) as [|(w & Hw & Hz)]; [left; now exists c|right].
    exists (plus w (times (- dot w v / dot u v) u)). rewrite orthogonal_cons, !dot_shifted.
    repeat split; [now field|now apply orthogonal_shifted|].
    contradict Hz. rewrite <- Hz, dot_plus, dot_times. unfold c. now field.
Qed.

Lemma in_span_iff V z : in_span V z <-> forces V z.
Proof.
  split; [apply span_forces|]. intros H. now destruct (in_span_or_apart V z) as [|(w & ?%H & ?)].
Qed.

Lemma rank_exists V : exists r, has_rank V r.
Proof.
  induction V as [|v V [r Hr]]; [eauto using has_rank|].
  destruct (in_span_or_apart V v) as [|(w & Hw & Hv)]; [eauto using has_rank|].
  exists (S r). constructor; [easy|]. intros H%span_forces. auto.
Qed.

Lemma basis_exists V r : has_rank V r ->
  exists B, length B = r /\ forall w, orthogonal w B -> orthogonal w V.
Proof.
  induction 1 as [|v V r _ (B & <- & HB) Hv%span_forces|v V r _ (B & <- & HB) _];
    [now exists []|exists B|exists (v :: B)]; split; try easy; intros w;
    rewrite !orthogonal_cons; intuition.
Qed.

(** * Steinitz's exchange *)

Lemma exchange u V : forall U, forces (U ++ V) u -> ~ forces U u -> exists V',
  length V = S (length V') /\ forall w, orthogonal w (u :: U) -> orthogonal w V' -> orthogonal w V.
Proof.
  induction V as [|v V IH]; intros U H Hu; [now rewrite app_nil_r in H|].
  destruct (in_span_or_apart (U ++ V) u) as [G%span_forces|(x & Hx & Hxu)].
  - destruct (IH U G Hu) as (V' & L & HV). exists (v :: V'). split; [cbn; lia|].
    intros w Hw. rewrite !orthogonal_cons. intuition.
  - exists V. split; [easy|]. intros w [Hwu HwU]%orthogonal_cons HwV. constructor; [|easy].
    (* Otherwise x could be shifted along w until it is orthogonal to v, and so to u. *)
    destruct (Qc_eq_dec (dot w v) 0) as [|Hwv]; [easy|]. apply orthogonal_app in Hx as [].
    specialize (H (plus x (times (- dot x v / dot w v) w))).
    rewrite orthogonal_app, orthogonal_cons, !dot_shifted, Hwu, Qcmult_0_r, Qcplus_0_r in H.
    destruct Hxu. apply H. repeat split; auto using orthogonal_shifted. now field.
Qed.

(** If V spans U, then r of its vectors can give way to U. *)
Lemma steinitz U r V : has_rank U r -> (forall w, orthogonal w V -> orthogonal w U) -> exists V',
  length V = (r + length V')%nat /\ forall w, orthogonal w U -> orthogonal w V' -> orthogonal w V.
Proof.
  induction 1 as [|u U r _ IH _|u U r _ IH Hu]; intros HV; [now exists V|..];
    (destruct IH as (V1 & L & H1); [now intros w ?%HV%orthogonal_cons|]).
  - exists V1. split; [easy|]. intros w []%orthogonal_cons. auto.
  - rewrite in_span_iff in Hu. destruct (exchange u V1 U) as (V2 & L2 & H2); [|easy|].
    + intros w [HU HV1]%orthogonal_app. now apply (orthogonal_cons w u U), HV, H1.
    + exists V2. split; [lia|]. intros w Hw Hw2. apply H1; [|auto]. now apply Forall_inv_tail in Hw.
Qed.

(** * Full rank *)

Definition spans_everything (n : nat) (V : list vec) : Prop :=
  forall w, orthogonal w V -> forall j, (j < n)%nat -> nth j w 0 = 0.

Lemma orthogonal_axes w js : orthogonal w (map axis js) <-> forall j, In j js -> nth j w 0 = 0.
Proof.
  unfold orthogonal. rewrite Forall_map, Forall_forall. now setoid_rewrite dot_axis.
Qed.

Lemma axes_rank js : NoDup js -> has_rank (map axis js) (length js).
Proof.
  assert (E : forall i j, nth j (axis i) 0 = if (i =? j)%nat then 1 else 0).
  { induction i as [|i IH]; intros [|j]; try easy; [now destruct j|apply IH]. }
  induction 1 as [|i js Hi _ IH]; [constructor|]. apply rank_raised; [easy|].
  intros H%span_forces. specialize (H (axis i)).
  rewrite dot_axis, E, Nat.eqb_refl, orthogonal_axes in H. discriminate H.
  intros j Hj. rewrite E. now destruct (Nat.eqb_spec i j) as [->|].
Qed.

Theorem full_rank_iff n V r : (forall v, In v V -> length v = n) -> has_rank V r ->
  r = n <-> spans_everything n V.
Proof.
  intros Hn Hr. destruct (steinitz V r (map axis (seq 0 n)) Hr) as (rest & L & Hrest).
  { intros w Hw. rewrite orthogonal_axes in Hw. apply Forall_forall. intros v Hv%Hn.
    apply dot_of_zeros. intros j Hj. apply Hw, in_seq. lia. }
  rewrite map_length, seq_length in L. split.
  - intros -> w Hw j Hj. destruct rest; [|cbn in L; lia].
    apply (orthogonal_axes w (seq 0 n)); [now apply Hrest, Forall_nil|apply in_seq; lia].
  - intros H. destruct (basis_exists V r Hr) as (B & <- & HB).
    destruct (steinitz _ _ B (axes_rank _ (seq_NoDup n 0))) as (? & L' & _).
    + intros w Hw%HB. apply orthogonal_axes. intros j Hj%in_seq. apply H; [easy|lia].
    + rewrite seq_length in L'. lia.
Qed.

(** * Orthogonal parts *)

Lemma span_splits N B : forall z, in_span (N ++ B) z ->
  exists v, forces N v /\ forall w, orthogonal w B -> dot w z + dot w v = 0.
Proof.
  induction N as [|u N IH]; intros z.
  - intros H%span_forces. exists []. split; intros w Hw; rewrite ?(H w Hw); now destruct w.
  - intros [c (v & Hv & H)%IH]. exists (plus v (times c u)). split.
    + intros w [Hu Hw%Hv]%orthogonal_cons. rewrite dot_plus, dot_times, Hu. linear.
    + intros w Hw%H. rewrite dot_plus, dot_times in *. linear.
Qed.

(** The part of z that N supplies is orthogonal to B and to z, so to itself, and so it is 0. *)
Theorem orthogonal_part_vanishes N B z : (forall b, In b B -> orthogonal b N) -> orthogonal z N ->
  forces (N ++ B) z -> forces B z.
Proof.
  intros HB Hz (v & Hv & H)%in_span_iff%span_splits w Hw.
  assert (Hvv : dot v z + normsq v = 0).
  { apply H, Forall_forall. intros b Hb. rewrite dot_comm. auto. }
  rewrite dot_comm, (Hv z Hz), Qcplus_0_l in Hvv. apply H in Hw.
  rewrite (dot_comm w v), (normsq_zero v Hvv) in Hw. linear.
Qed.

Theorem ranks_add N r B s : (forall v, In v N -> orthogonal v B) ->
  has_rank N r -> has_rank B s -> has_rank (N ++ B) (r + s).
Proof.
  intros HN Hr Hs. induction Hr as [|v N r _ IH Hv|v N r _ IH Hv];
    [easy|apply rank_kept|apply rank_raised]; auto using in_cons; rewrite in_span_iff in *.
  - intros w []%orthogonal_app. auto.
  - intros H. apply Hv, (orthogonal_part_vanishes B); auto using in_eq, in_cons.
    intros w []%orthogonal_app. now apply H, orthogonal_app.
Qed.
