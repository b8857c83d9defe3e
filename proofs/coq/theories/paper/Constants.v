(** The constants that the Python computes meet the AC bound, and so its fuel suffices. *)

From Certron Require Export Agreement ACBound Convergence.

Lemma drift_agrees w M : py_drift w M = drift (length w) M.
Proof. unfold py_drift. now rewrite sum_class_agrees, zero_like. Qed.

Lemma MCE_empty E w : MCE E [] w = [].
Proof. now apply MCE_clean. Qed.

Lemma least_score T w : T <> [] ->
  let a := least (map (fun '((x, l) : example) => py_dot w (py_signed x l)) T) in
  (exists e, In e T /\ a = score w e) /\ forall e, In e T -> a <= score w e.
Proof.
  intros HT. rewrite (map_ext _ (score w)) by (intros []; apply score_agrees).
  destruct (least_spec (map (score w) T)) as [Hin Hle]; [now destruct T|]. split.
  - apply in_map_iff in Hin as (e & ? & ?). eauto.
  - auto using in_map.
Qed.

Lemma by_emptiness {A} (T : list example) (a b : A) (P : A -> Prop) :
  (T = [] -> P a) -> (T <> [] -> P b) -> P (if equal (len T) 0%Z then a else b).
Proof. destruct T; [auto|]. intros _ H. now apply H. Qed.

Theorem lower_constant_spec T w_star : correctly_classifiedP T w_star ->
  0 < py_lower_constant T w_star /\ forall E w n,
  py_lower_constant T w_star * size (MCE E T w) * size (MCE E T w) <= normsq (drift n (MCE E T w)).
Proof.
  intros Hsep. set (A := py_lower_constant T w_star). pattern A. apply by_emptiness; clear A.
  - intros ->. split; [easy|]. intros. rewrite MCE_empty. change (size []) with 0.
    pose proof (normsq_nonneg (drift n [])). linear.
  - intros HT. destruct (least_score T w_star HT) as [(e & He & Ha) Hle]. cbv zeta.
    set (a := least _) in *. rewrite normsq_agrees. apply Hsep in He.
    pose proof (normsq_pos _ _ He) as Hn. rewrite <- Ha in He. clear Ha.
    assert (HA : a * a / normsq w_star * normsq w_star = a * a) by (field; intro; linear).
    set (A := a * a / _) in *. clearbody A a. split; [nonlinear|]. intros E w n.
    pose proof (drift_from_below T w_star a E w n He Hle) as H. cbv zeta in H. rewrite <- HA in H.
    apply (Qcmult_lt_0_le_reg_r _ _ _ Hn). linear.
Qed.

Theorem upper_constant_spec E T w n :
  normsq (drift n (MCE E T w)) <= py_upper_constant T w * size (MCE E T w).
Proof.
  apply drift_from_above. intros [x l] He. unfold py_upper_constant.
  apply by_emptiness; [now intros ->|]. intros HT. cbv zeta. rewrite two.
  pose proof (proj2 (least_score T w HT) _ He) as Hmu.
  pose proof (greatest_spec _ _ (in_map (fun '(x, l) => py_normsq (py_signed x l)) _ _ He)) as HM.
  cbv beta iota in HM. rewrite normsq_agrees, signed_agrees in HM. linear.
Qed.

Lemma cleared A C N k : 0 < A -> 0 < C -> A * of_Z k * of_Z k <= N -> N <= C * of_Z k ->
  let a := (numerator A * denominator C)%Z in
  let b := (denominator A * denominator C)%Z in
  let c := (numerator C * denominator A)%Z in
  (0 < a /\ 0 < b /\ 0 < c)%Z /\ of_Z (a * k * k) <= of_Z b * N /\ of_Z b * N <= of_Z (c * k).
Proof.
  intros HA%numerator_pos HC%numerator_pos Hlow Hup. cbv zeta.
  assert (0 < denominator A /\ 0 < denominator C)%Z as [] by easy. split; [nia|].
  assert (Hb : 0 <= of_Z (denominator A * denominator C)) by (apply (proj1 (of_Z_le 0 _)); nia).
  apply (Qcmult_le_compat_r _ _ _) with (2 := Hb) in Hlow, Hup.
  rewrite !of_Z_mul, !numerator_spec in *. split; linear.
Qed.

Theorem ABC_spec T w w_star : correctly_classifiedP T w_star -> forall E n,
  let '(A, B, C) := py_ABC T w w_star in
  let k := len (MCE E T w) in let N := normsq (drift n (MCE E T w)) in
  (0 < A /\ 0 < B /\ 0 < C)%Z /\ of_Z (A * k * k) <= of_Z B * N /\ of_Z B * N <= of_Z (C * k).
Proof.
  intros Hsep E n. destruct (lower_constant_spec T w_star Hsep) as [HA Hlow].
  pose proof (upper_constant_spec E T w n) as Hup. unfold py_ABC.
  destruct (Qcleb_spec (py_upper_constant T w) 0); apply cleared; try apply Hlow; try easy.
  pose proof (size_nonneg (MCE E T w)). unfold size in *. nonlinear.
Qed.

Theorem mistake_bound_spec T w w_star E : correctly_classifiedP T w_star ->
  (len (MCE E T w) <= py_mistake_bound T w w_star)%Z.
Proof.
  intros Hsep. destruct (lower_constant_spec T w_star Hsep) as [HA Hlow].
  specialize (Hlow E w 0%nat). pose proof (upper_constant_spec E T w 0) as Hup.
  unfold py_mistake_bound, size in *. destruct (Z_le_gt_dec (len (MCE E T w)) 0); [lia|].
  apply Z.max_le_iff. right. apply floor_div_spec; [easy|].
  assert (Hk : 0 < of_Z (len (MCE E T w))) by (apply (proj1 (of_Z_lt 0 _)); lia).
  apply (Qcmult_lt_0_le_reg_r _ _ _ Hk). linear.
Qed.

Theorem fuel_suffices T w w_star : correctly_classifiedP T w_star ->
  exists w', forall E, (py_sufficient_fuel T w w_star <= E)%Z -> py_perceptron E T w = Some w'.
Proof.
  intros Hsep. set (K := Z.to_nat (py_mistake_bound T w w_star)).
  pose proof (mistake_bound_spec T w w_star (S K) Hsep) as H. unfold len in H.
  eexists. intros E HE. unfold py_sufficient_fuel in HE.
  rewrite perceptron_agrees. apply (bounded_converges K); lia.
Qed.
