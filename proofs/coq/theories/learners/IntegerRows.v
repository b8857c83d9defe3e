(** What the filtered perceptron's primitives compute, and how far rounding moves a score. *)

From Coq Require Import Qround.
From Certron Require Export Builtins FilteredSpec Vectors Wholes.
Local Open Scope Z_scope.

(** * The primitives *)

Lemma int_dot_nil u : int_dot u [] = 0.
Proof. now destruct u. Qed.

Lemma row_dot_agrees C i v : py_row_dot C i v = int_dot (item C i) v.
Proof.
  unfold py_row_dot, Zsum. revert v. induction (item C i) as [|a u IH]; intros v.
  - induction v; cbn in *; easy.
  - destruct v; cbn [zip map fold_right int_dot]; rewrite IH, ?int_dot_nil; [|easy].
    change default with 0. lia.
Qed.

Lemma plus_row_dot u B i state :
  int_dot u (py_plus_row B i state) = int_dot u state + int_dot u (item B i).
Proof.
  unfold py_plus_row. revert state. generalize (item B i).
  induction u as [|c u IH]; intros v state; [easy|]. destruct state as [|a state], v as [|b v].
  - easy.
  - specialize (IH v []). cbn [zip map int_dot] in *. rewrite IH, int_dot_nil. change default with 0. lia.
  - cbn [zip map int_dot]. rewrite IH, int_dot_nil. change default with 0. lia.
  - cbn [zip map int_dot]. rewrite IH. lia.
Qed.

Lemma negative_part_agrees v : py_negative_part v = below_zero v.
Proof.
  unfold py_negative_part, below_zero, Zsum. cbv zeta.
  enough (G : forall t, fold_left (fun t a => t - Z.min 0 a) v t =
    t + fold_right Z.add 0 (map (fun a => Z.max 0 (- a)) v)) by apply G.
  induction v; intros; cbn [fold_left map fold_right]; rewrite ?IHv; lia.
Qed.

Lemma below_zero_cons a v : below_zero (a :: v) = Z.max 0 (- a) + below_zero v.
Proof. reflexivity. Qed.

Lemma below_zero_nonneg v : 0 <= below_zero v.
Proof. induction v; [easy|]. rewrite below_zero_cons. lia. Qed.

Lemma largest_entry_spec v size : py_largest_entry v <= size <-> 0 <= size /\ at_most size v.
Proof.
  unfold py_largest_entry, at_most. cbv zeta. generalize 0.
  induction v as [|a v IH]; intros least; cbn [fold_left]; [intuition|].
  rewrite IH, Forall_cons_iff. intuition lia.
Qed.

Lemma at_most_weaken a b v : at_most a v -> a <= b -> at_most b v.
Proof. intros H ?. eapply Forall_impl, H. cbv beta. lia. Qed.

Lemma power_pos k : 0 <= k -> 0 < 2 ^ k.
Proof. now apply Z.pow_pos_nonneg. Qed.

Lemma div_bounds a p : 0 < p -> p * (a / p) <= a < p * (a / p) + p.
Proof. intros. pose proof (Z.mod_pos_bound a p). pose proof (Z.div_mod a p). lia. Qed.

(** Rounding both vectors down loses at most their negative parts. *)
Lemma leading_dot p q : 0 < p -> 0 < q -> forall u v,
  let u' := map (fun a => a / p) u in let v' := map (fun a => a / q) v in
  p * q * (int_dot u' v' - below_zero u' - below_zero v') <= int_dot u v.
Proof.
  intros Hp Hq. assert (0 < p * q) by nia.
  induction u as [|a u IH]; intros [|b v]; cbv zeta in *.
  1-3: match goal with |- _ * (_ - below_zero ?x - below_zero ?y) <= _ =>
    pose proof (below_zero_nonneg x); pose proof (below_zero_nonneg y) end; cbn [map int_dot] in *; nia.
  specialize (IH v). cbn [map int_dot]. rewrite !below_zero_cons.
  pose proof (div_bounds a p Hp). pose proof (div_bounds b q Hq).
  set (x := a / p) in *. set (y := b / q) in *. clearbody x y.
  enough (p * q * (x * y - Z.max 0 (- x) - Z.max 0 (- y)) <= a * b) by lia.
  assert (G : forall r m k, 0 <= r <= m -> - (m * Z.max 0 (- k)) <= r * k) by (clear; nia).
  pose proof (G (a - p * x) p y ltac:(lia)) as Ga. pose proof (G (b - q * y) q x ltac:(lia)) as Gb.
  apply (Z.mul_le_mono_nonneg_l _ _ q) in Ga; [|lia].
  apply (Z.mul_le_mono_nonneg_l _ _ p) in Gb; [|lia].
  assert (0 <= (a - p * x) * (b - q * y)) by (apply Z.mul_nonneg_nonneg; lia). lia.
Qed.

Lemma identity_row n j : 0 <= j < n ->
  item (identity n) j = map (fun k => if j =? k then 1 else 0) (range n).
Proof. intros. unfold identity. now rewrite item_map, item_range by (rewrite ?len_range; lia). Qed.

(** So for the Gram matrix, a score is an entry of the state. *)
Theorem identity_score state j : 0 <= j < len state ->
  py_row_score (identity (len state)) j state 0 = item state j.
Proof.
  intros Hj. unfold py_row_score. rewrite Z.div_1_r, Z.opp_involutive, row_dot_agrees.
  rewrite identity_row, item_nth by easy. unfold range, len in *. rewrite Nat2Z.id, map_map.
  enough (G : forall k, int_dot (map (fun x => if j =? Z.of_nat x then 1 else 0) (seq k (length state)))
    state = if j <? Z.of_nat k then 0 else nth (Z.to_nat j - k) state 0).
  { rewrite G, Nat.sub_0_r. destruct (Z.ltb_spec j (Z.of_nat 0)); [lia|easy]. }
  clear Hj. induction state as [|a state IH]; intros k.
  { now destruct (j <? _), (Z.to_nat j - k)%nat. }
  cbn [length seq map int_dot]. rewrite IH.
  destruct (Z.eqb_spec j (Z.of_nat k)), (Z.ltb_spec j (Z.of_nat k)), (Z.ltb_spec j (Z.of_nat (S k)));
    try lia.
  - replace (Z.to_nat j - k)%nat with O by lia. cbn [nth]. lia.
  - replace (Z.to_nat j - k)%nat with (S (Z.to_nat j - S k)) by lia. cbn [nth]. lia.
Qed.

(** * Errors *)

Lemma of_Z_sub a b : of_Z (a - b) = (of_Z a - of_Z b)%Qc.
Proof. unfold Z.sub. now rewrite of_Z_add, of_Z_opp. Qed.

Lemma within_weaken e f a x : within e a x -> e <= f -> within f a x.
Proof. intros [] ?%of_Z_le. split; linear. Qed.

Lemma within_add e f a b x y : within e a x -> within f b y -> within (e + f) (a + b) (x + y)%Qc.
Proof. intros [] []. unfold within. rewrite !of_Z_add. split; linear. Qed.

Lemma floor_bounds x : (of_Z (floor_div x 1) <= x /\ x < of_Z (floor_div x 1) + 1)%Qc.
Proof.
  unfold floor_div. replace (x / 1)%Qc with x by (field; easy). split.
  - apply (lift_le (of_Z_spec _) (Qeq_refl x)), Qfloor_le.
  - change 1%Qc with (of_Z 1). rewrite <- of_Z_add.
    apply (lift_lt (Qeq_refl x) (of_Z_spec _)), Qlt_floor.
Qed.

Lemma abs_bounds a b : Z.abs a <= b -> (- of_Z b <= of_Z a <= of_Z b)%Qc.
Proof. rewrite <- of_Z_opp, <- !of_Z_le. lia. Qed.

Lemma product_within largest step a x b y : Z.abs a <= step -> Z.abs b <= largest ->
  within 1 a x -> within 1 b y -> within (largest + step + 1) (a * b) (y * x)%Qc.
Proof.
  intros []%abs_bounds []%abs_bounds [] []. unfold within. rewrite !of_Z_add, of_Z_mul.
  change (of_Z 1) with 1%Qc in *.
  assert (P : forall a b B, (- (1) <= a <= 1 -> - B <= b <= B -> - B <= a * b <= B)%Qc)
    by (clear; intros a b B [] []; split; nonlinear).
  destruct (P (of_Z a - x)%Qc (of_Z b) (of_Z largest)); [easy..|].
  destruct (P (of_Z b - y)%Qc x (of_Z step + 1)%Qc); [easy|split; linear|].
  clear P. split; linear.
Qed.

Lemma rounding_error_spec terms largest step q z W w : 0 <= largest -> 0 <= step ->
  rounds_row terms step q z -> Forall2 (within 1) W w -> at_most largest W ->
  within (py_rounding_error terms largest step) (int_dot q W) (dot w z).
Proof.
  unfold py_rounding_error. intros Hl Hs (Hq & Hstep & Hterms) HW Hlargest.
  eapply within_weaken; [|apply Z.mul_le_mono_nonneg_r; [lia|exact Hterms]]. clear Hterms.
  assert (N : forall z : vec, within (len z * (largest + step + 1)) 0 0%Qc).
  { intros v. apply (within_weaken 0); [now split|]. pose proof (len_nonneg v). nia. }
  revert W w HW Hlargest. induction Hq as [|a x q z [Ha Hzero] _ IH];
    intros W w [|b y W' w' Hb HW] Hlargest; try apply N.
  apply Forall_cons_iff in Hstep as [? Hstep], Hlargest as [? Hlargest].
  specialize (IH Hstep _ _ HW Hlargest). cbn [int_dot dot filter].
  destruct (equal_spec x 0%Qc) as [->|_]; cbn [negb].
  - now rewrite Hzero, Qcmult_0_r, Qcplus_0_l.
  - rewrite len_cons, Z.mul_add_distr_r, Z.mul_1_l, (Z.add_comm (len _ * _)).
    auto using within_add, product_within.
Qed.

Lemma scaled_dot s t w z : dot (times s w) (times t z) = (s * t * dot w z)%Qc.
Proof. rewrite dot_times, dot_comm, dot_times, dot_comm. ring. Qed.

(** Dense or sparse rows, each times its own scale, and weights or a row of B times s, all rounded. *)
Theorem rounded_rows_track s (t : Z -> Qc) R A terms step : 0 <= step ->
  (forall j, 0 <= j < len R -> rounds_row terms step (item A j) (times (t j) (item R j))) ->
  forall w state largest, 0 <= largest -> at_most largest state ->
  Forall2 (within 1) state (times s w) ->
  tracks (fun j => s * t j)%Qc R A w state (py_rounding_error terms largest step).
Proof. intros Hs H w state largest ? ? ? j ?%H. rewrite <- scaled_dot. now apply rounding_error_spec. Qed.

(** Where the scale makes them whole, there is no error, and so a tie is never in doubt. *)
Theorem whole_rows_track s R A w state :
  (forall i, 0 <= i < len R -> map of_Z (item A i) = times s (item R i)) ->
  map of_Z state = times s w -> tracks (fun _ => s * s)%Qc R A w state 0.
Proof.
  intros H E j Hj%H. unfold within. rewrite of_Z_int_dot, Hj, E, dot_comm, scaled_dot.
  change (of_Z 0) with 0%Qc. split; linear.
Qed.

(** The scores of a state, or of a row of B, are a state or a row of the Gram matrix. *)
Theorem scores_track c R A w state error shift : 0 <= shift -> tracks c R A w state error ->
  tracks (fun j => c j / of_Z (2 ^ shift))%Qc R (identity (len R)) w
    (map (fun j => py_row_score A j state shift) (range (len R))) (py_shifted_error error shift).
Proof.
  intros Hs H j Hj. set (scores := map _ _). specialize (H j Hj). revert H. generalize (c j).
  clear c. intros c H.
  assert (L : len scores = len R) by (unfold scores; rewrite len_map, len_range; lia).
  pose proof (identity_score scores j) as E. unfold py_row_score at 1 in E.
  rewrite Z.div_1_r, Z.opp_involutive, row_dot_agrees, L in E. rewrite E by easy. clear E L.
  subst scores. rewrite item_map, item_range by (rewrite ?len_range; lia).
  unfold py_row_score, py_shifted_error. rewrite row_dot_agrees. set (x := int_dot _ _) in *.
  destruct (equal_spec shift 0) as [->|_].
  { rewrite Z.div_1_r, Z.opp_involutive. change (of_Z (2 ^ 0)) with 1%Qc.
    now replace (c / 1)%Qc with c by (field; easy). }
  apply power_pos in Hs. set (p := 2 ^ shift) in *. clearbody p x.
  destruct (div_bounds (- x) p Hs) as [X1%of_Z_le X2%of_Z_lt].
  destruct (div_bounds error p Hs) as [_ E%of_Z_lt]. apply of_Z_pos in Hs.
  replace (c * _)%Qc with (of_Z p * (c / of_Z p * dot w (item R j)))%Qc in H by (field; intro; linear).
  destruct H. unfold within. rewrite ?of_Z_add, ?of_Z_mul, ?of_Z_opp, two in *.
  generalize dependent (c / of_Z p * dot w (item R j))%Qc. intros. split; nonlinear.
Qed.
