(** The AC argument, once: for any rows, any threshold, any order of visits and inexact steps.

    The paper bounds the progress along w* from below and the growth of |w - w_0|² from above, and
    joins them by Cauchy-Schwarz. Here they are joined at each step, as a fall in the squared
    distance to a point u = w_0 + λ w*. That distance stays bounded, and so does what an error adds. *)

From Certron Require Export Builtins CauchySchwarz FamilySpec.

(** [linear] and [nonlinear] take [of_Z 2] for an unknown, until this has run. *)
Ltac numerals := change (of_Z (Zpos ?p)) with (Q2Qc (Zpos p # 1)) in *.

Lemma mult_nonneg a b : 0 <= a -> 0 <= b -> 0 <= a * b.
Proof. intros. nonlinear. Qed.

Lemma mult_le c a b : 0 <= c -> a <= b -> c * a <= c * b.
Proof. intros. nonlinear. Qed.

Lemma root_le a b : 0 <= b -> a * a <= b * b -> a <= b.
Proof. intros. nonlinear. Qed.

Lemma quotient a b : 0 < b -> a / b * b = a.
Proof. intros. field. intro. linear. Qed.

Lemma distsq_expand u v : distsq u v = normsq u - (1 + 1) * dot u v + normsq v.
Proof. unfold distsq. rewrite normsq_plus, normsq_times, dot_times. ring. Qed.

Lemma distsq_nonneg u v : 0 <= distsq u v.
Proof. apply normsq_nonneg. Qed.

Lemma distsq_same u : distsq u u = 0.
Proof. rewrite distsq_expand. unfold normsq. ring. Qed.

Lemma distsq_comm u v : distsq u v = distsq v u.
Proof. rewrite !distsq_expand, (dot_comm u). ring. Qed.

Lemma distsq_origin u n : distsq u (origin n) = normsq u.
Proof. rewrite distsq_expand. unfold normsq. rewrite !dot_origin. ring. Qed.

(** The identity behind every bound of the family. *)
Lemma distsq_step w y u :
  distsq (plus w y) u = distsq w u + normsq y + (1 + 1) * (dot w y - dot u y).
Proof. rewrite !distsq_expand, normsq_plus, (dot_comm (plus w y)), dot_plus, (dot_comm u w). ring. Qed.

(** The triangle inequality, without roots. *)
Lemma distsq_triangle u v w b : 0 <= b -> distsq u v * distsq v w <= b * b ->
  distsq u w <= distsq u v + (1 + 1) * b + distsq v w.
Proof.
  intros Hb H. set (p := plus u (times (- (1)) v)). set (q := plus v (times (- (1)) w)).
  assert (G : dot p q <= b) by apply (root_le _ _ Hb), (Qcle_trans _ _ _ (dot_squared_le p q) H).
  unfold q in G. rewrite dot_plus, dot_times, !(dot_comm p) in G. unfold p in G.
  rewrite !dot_plus, !dot_times, !(dot_comm w), (dot_comm v u) in G. clear H.
  rewrite !distsq_expand. unfold normsq. linear.
Qed.

Lemma walk_app step w M w' N last :
  walk step w M w' -> walk step w' N last -> walk step w (M ++ N) last.
Proof. induction 1; cbn; eauto using move. Qed.

(** What all steps keep true may be used to show that they are steps of another kind. *)
Lemma walk_keeps (kept : vec -> Prop) (step other : vec -> vec -> vec -> Prop) w M last :
  walk step w M last -> kept w ->
  (forall w z w', kept w -> step w z w' -> kept w' /\ other w z w') -> walk other w M last.
Proof.
  intros W Hw H. induction W as [|w z w' M last Hs _ IH]; [constructor|].
  destruct (H w z w' Hw Hs). eauto using move.
Qed.

Lemma walk_weaken (step other : vec -> vec -> vec -> Prop) w M last :
  walk step w M last -> (forall w z w', step w z w' -> other w z w') -> walk other w M last.
Proof. intros W H. apply (walk_keeps (fun _ => True) _ _ _ _ _ W); auto. Qed.

(** The falls of a potential add up. *)
Lemma walk_falls (potential fall : vec -> Qc) w M last :
  walk (fun w z w' => potential w' + fall z <= potential w) w M last ->
  potential last + Qcsum (map fall M) <= potential w.
Proof. unfold Qcsum. induction 1; cbn [map fold_right]; linear. Qed.

Lemma walk_descends (potential : vec -> Qc) fall w M last :
  walk (fun w z w' => potential w' + fall <= potential w) w M last ->
  potential last + fall * size M <= potential w.
Proof.
  intros H%(walk_falls potential (fun _ => fall)).
  enough (Qcsum (map (fun _ => fall) M) = fall * size M) by linear. clear. unfold Qcsum.
  induction M; cbn [map fold_right]; [change (size []) with 0|rewrite size_cons, IHM]; ring.
Qed.

Lemma margin_le_row R A z : has_margin R A -> In z R -> A <= normsq z.
Proof.
  intros (HA & w_star & a & Ha & HN & Hz) Hin%Hz. pose proof (dot_squared_le w_star z).
  assert (Hpos : 0 < normsq w_star) by (apply (normsq_pos _ z); linear).
  assert (a * a <= dot w_star z * dot w_star z) by (clear - Ha Hin; nonlinear).
  apply (Qcmult_lt_0_le_reg_r _ _ _ Hpos). linear.
Qed.

(** An error of at most ρ √A takes back at most 2ρc of a fall, inside a ball of radius c / √A. *)
Lemma error_costs A c rho v w' u : 0 < A -> 0 < c -> 0 <= rho ->
  distsq w' v <= rho * rho * A -> A * (distsq v u + c * (1 + rho)) <= c * c ->
  distsq w' u <= distsq v u + (1 + 1) * rho * c.
Proof.
  intros HA Hc Hrho He Hv. pose proof (distsq_nonneg v u) as Hd.
  set (h := Q2Qc (1 # 2) * rho * A).
  assert (Hh : 0 <= rho * A) by (apply mult_nonneg; linear).
  assert (A * (1 + rho) <= c).
  { apply (Qcmult_lt_0_le_reg_r _ _ _ Hc). pose proof (mult_nonneg A _ (Qclt_le_weak _ _ HA) Hd).
    linear. }
  eapply Qcle_trans; [apply (distsq_triangle w' v u (rho * (c - h)))|unfold h; linear].
  - apply mult_nonneg; unfold h; linear.
  - apply (mult_le _ _ _ Hd) in He.
    assert (G : A * distsq v u <= (c - h) * (c - h)).
    { pose proof (mult_nonneg _ _ Hh Hh). assert (0 <= A * c) by (apply mult_nonneg; linear).
      unfold h. linear. }
    apply (mult_le _ _ _ (mult_nonneg _ _ Hrho Hrho)) in G. linear.
Qed.

(** The steps need to be good only near w_0, since the walk never leaves. *)
Theorem AC_argument_nearby R threshold A C rho w0 M last :
  has_margin R A -> has_growth R w0 threshold C -> 0 < C -> 0 <= rho /\ rho < 1 ->
  walk (fun w z w' => A * (1 - rho) * (1 - rho) * distsq w w0 <= of_Z 4 * C * C ->
        inexact_step R threshold (rho * rho * A) w z w') w0 M last ->
  A * (1 - rho) * (1 - rho) * size M <= C /\
  A * (1 - rho) * (1 - rho) * distsq last w0 <= of_Z 4 * C * C.
Proof.
  intros (HA & w_star & a & Ha & HN & Hsep) [_ Hgrow] HC [Hrho Hone] W. numerals.
  assert (exists c, 0 < c /\ C = c * (1 - rho)) as (c & Hc & ->).
  { exists (C / (1 - rho)). assert (E := quotient C (1 - rho) ltac:(linear)).
    split; [|easy]. clear - E HC Hone. nonlinear. }
  assert (exists l, 0 <= l /\ c = l * a) as (l & Hl & Hla).
  { exists (c / a). pose proof (quotient c a Ha) as E. split; [|easy]. clear - E Ha Hc. nonlinear. }
  set (u := plus w0 (times l w_star)).
  assert (Hstart : A * distsq w0 u <= c * c).
  { rewrite distsq_comm. unfold u. rewrite distsq_step, distsq_same, normsq_times, Hla.
    apply (mult_le _ _ _ (mult_nonneg _ _ Hl Hl)) in HN. linear. }
  assert (HA' := Qclt_le_weak _ _ HA).
  assert (Hstays : forall w, A * distsq w u <= c * c ->
    A * distsq w w0 * ((1 - rho) * (1 - rho)) <= (1 + 1) * (1 + 1) * c * c * ((1 - rho) * (1 - rho))).
  { intros w Hw. apply Qcmult_le_compat_r; [|apply mult_nonneg; linear].
    pose proof (normsq_nonneg (plus (plus w w0) (times (- (1) - 1) u))) as H.
    rewrite !normsq_plus, normsq_times, dot_times, (dot_comm (plus w w0)), dot_plus in H.
    apply (mult_le _ _ _ HA') in H. rewrite !(dot_comm u), !distsq_expand in *. linear. }
  assert (Hfall : distsq last u + c * (1 - rho) * size M <= distsq w0 u).
  { apply (walk_descends (fun w => distsq w u)).
    apply (walk_keeps (fun w => A * distsq w u <= c * c) _ _ _ _ _ W Hstart).
    intros w z w' Hw (Hz & Hwrong & He).
    - apply Hstays in Hw. linear.
    - assert (Hv : distsq (plus w z) u + c * (1 + rho) <= distsq w u).
      { rewrite distsq_step. unfold u at 2. rewrite (dot_comm (plus _ _)), dot_plus, dot_times.
        rewrite !(dot_comm z). pose proof (mult_le _ _ _ Hl (Hsep z Hz)). apply Hgrow in Hz. linear. }
      apply (error_costs A c rho _ _ u) in He; trivial; [|apply (mult_le _ _ _ HA') in Hv; linear].
      assert (G : distsq w' u <= distsq w u) by linear. apply (mult_le _ _ _ HA') in G.
      split; linear. }
  pose proof (distsq_nonneg last u) as Hlast. apply (mult_le _ _ _ HA') in Hfall, Hlast.
  assert (G : A * (1 - rho) * size M <= c) by (apply (Qcmult_lt_0_le_reg_r _ _ _ Hc); linear).
  split; [apply (mult_le (1 - rho)) in G; linear|].
  assert (0 <= A * c * (1 - rho) * size M) by (repeat apply mult_nonneg; auto using size_nonneg; linear).
  specialize (Hstays last ltac:(linear)). linear.
Qed.

(** With γ = √A, and errors of length at most ε = ρ γ, this says k <= C / (γ - ε)². *)
Theorem AC_argument R threshold A C rho w0 M last :
  has_margin R A -> has_growth R w0 threshold C -> 0 <= rho /\ rho < 1 ->
  walk (inexact_step R threshold (rho * rho * A)) w0 M last ->
  A * (1 - rho) * (1 - rho) * size M <= C.
Proof.
  intros HA [HC Hgrow] Hrho W. set (K := A * _ * _ * size M). apply Qcnot_lt_le. intros H.
  enough (K <= Q2Qc (1 # 2) * (C + K)) by linear.
  apply (AC_argument_nearby R threshold A _ rho w0 M last HA); [|linear|assumption|].
  - split; [|intros z ?%Hgrow]; linear.
  - apply (walk_weaken _ _ _ _ _ W). auto.
Qed.

(** On any rows, and for any u. Each mistake brings w nearer to u, by C less twice its loss. *)
Theorem hinge_argument R threshold radius u w0 M last : has_radius R radius ->
  walk (fun w z w' => In z R /\ dot w z <= threshold /\ w' = plus w z) w0 M last ->
  let C := radius + of_Z 2 * threshold in C * size M <= distsq w0 u + of_Z 2 * hinge_loss M u C.
Proof.
  intros [_ HR] W C. set (fall z := C - of_Z 2 * greatest [0; C - dot u z]).
  assert (E : Qcsum (map fall M) = C * size M - of_Z 2 * hinge_loss M u C).
  { clear. unfold hinge_loss, Qcsum. induction M as [|z M IH]; cbn [map fold_right];
      [change (size []) with 0|rewrite size_cons, IH; unfold fall]; ring. }
  enough (distsq last u + Qcsum (map fall M) <= distsq w0 u)
    by (pose proof (distsq_nonneg last u); linear).
  apply (walk_falls (fun w => distsq w u)), (walk_weaken _ _ _ _ _ W). clear E.
  intros w z w' (Hz%HR & Hwrong & ->). rewrite distsq_step. unfold fall.
  pose proof (greatest_spec [0; C - dot u z] _ (or_intror (or_introl eq_refl))) as H.
  set (loss := greatest _) in *. unfold C in *. numerals. linear.
Qed.
