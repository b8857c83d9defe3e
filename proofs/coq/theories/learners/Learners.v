(** A learner that visits the rows in order makes a walk, so each has its bound and converges. *)

From Certron Require Export Refinement Walks.

Notation mistakes_of run := (fst (fst run)).
Notation weights_of run := (snd (fst run)).

Section Learner.
  Context {wrong : vec -> vec -> bool} {updated : vec -> vec -> vec}.
  Let follows R w z w' := In z R /\ wrong w z = true /\ w' = updated w z.

  Lemma sweep_walks R : forall S w, incl S R ->
    walk (follows R) w (fst (sweep wrong updated S w)) (snd (sweep wrong updated S w)).
  Proof.
    induction S as [|z S IH]; intros w HS; cbn; [constructor|]. apply incl_cons_inv in HS as [Hz HS].
    destruct (wrong w z) eqn:H; [|auto]. specialize (IH (updated w z) HS).
    destruct (sweep _ _ S _). now apply move with (updated w z).
  Qed.

  Lemma sweep_clean R w w' :
    sweep wrong updated R w = ([], w') -> forall z, In z R -> wrong w' z = false.
  Proof.
    intros H. enough (w' = w /\ forall z, In z R -> wrong w z = false) as [-> ?] by easy.
    induction R as [|y R IH]; cbn in H; [now injection H|].
    destruct (wrong w y) eqn:G; [now destruct (sweep _ _ R (updated w y))|].
    apply IH in H as []. split; [easy|]. intros z [<-|]; auto.
  Qed.

  Theorem learn_walks E R : forall w,
    let run := learn wrong updated E R w in walk (follows R) w (mistakes_of run) (weights_of run).
  Proof.
    induction E as [|E IH]; intros w; cbn; [constructor|].
    pose proof (sweep_walks R R w (incl_refl R)) as H.
    destruct (sweep _ _ R w) as [[|z M] w']; [exact H|]. specialize (IH w').
    destruct (learn _ _ E R w') as [[N last] converged]. exact (walk_app _ _ _ _ _ _ H IH).
  Qed.

  Theorem learn_sound E R last : forall w,
    outcome (learn wrong updated E R w) = Some last -> forall z, In z R -> wrong last z = false.
  Proof.
    induction E as [|E IH]; intros w; cbn; [discriminate|].
    destruct (sweep _ _ R w) as [[|z M] w'] eqn:H; [intros [= <-]; exact (sweep_clean _ _ _ H)|].
    specialize (IH w'). now destruct (learn _ _ E R w') as [[]].
  Qed.

  (** Every epoch but the last makes a mistake. *)
  Theorem learn_converges E R w : let run := learn wrong updated (Z.to_nat E) R w in
    size (mistakes_of run) < of_Z E -> outcome run <> None.
  Proof.
    intros run H%of_Z_lt. assert (L : (length (mistakes_of run) < Z.to_nat E)%nat)
      by (unfold len in H; lia).
    clear H. subst run. revert w L. induction (Z.to_nat E) as [|F IH]; intros w; cbn; [lia|].
    destruct (sweep _ _ R w) as [[|z M] w']; [discriminate|]. specialize (IH w').
    destruct (learn _ _ F R w') as [[N last] converged]. cbn in *. rewrite app_length.
    intros. apply IH. lia.
  Qed.
End Learner.

Lemma learn_clears threshold updated E R w last :
  outcome (learn (fun w z => Qcleb (dot w z) threshold) updated E R w) = Some last ->
  clears R last threshold.
Proof.
  intros H z Hz. apply (learn_sound _ _ _ _ H) in Hz. now destruct (Qcleb_spec (dot last z) threshold).
Qed.

(** The paper's own layer is the learner with a threshold of 0. *)
Lemma MCE_is_margin_run E T : forall w,
  fst (margin_run 0 E (map signed T) w) = (map signed (MCE E T w), sum_class w (MCE E T w)).
Proof.
  assert (P : forall w, sweep (fun w z => Qcleb (dot w z) 0) plus (map signed T) w =
    (map signed (pass T w), sum_class w (pass T w))).
  { induction T as [|e T IH]; intros w; [easy|]. cbn [map sweep pass]. unfold correct, score.
    rewrite !IH. destruct (Qcltb_spec 0 (dot w (signed e))), (Qcleb_spec (dot w (signed e)) 0);
      (easy || exfalso; linear). }
  unfold margin_run. induction E as [|E IH]; intros w; [easy|]. cbn [learn]. rewrite P.
  destruct (pass T w) eqn:H; [now rewrite MCE_clean|]. cbn [MCE]. rewrite H, map_app, sum_class_app.
  specialize (IH (sum_class w (p :: l))). destruct (learn _ _ E _ _) as [[]]. now injection IH as -> ->.
Qed.

Lemma fewer A C k E : 0 < A -> A * k <= C -> C < A * E -> k < E.
Proof. intros. nonlinear. Qed.

Theorem hinge_mistakes threshold E R w radius u : has_radius R radius ->
  let M := mistakes_of (margin_run threshold E R w) in let C := radius + of_Z 2 * threshold in
  C * size M <= distsq w u + of_Z 2 * hinge_loss M u C.
Proof.
  intros HR. eapply (hinge_argument _ _ _ _ _ _ _ HR), walk_weaken; [apply learn_walks|].
  intros v z v' (Hz & H%Qcleb_iff & ->). auto.
Qed.

(** * Rounding to a grid *)

Lemma size_of_length {A} (v : list A) n : length v = n -> size v = of_Z (Z.of_nat n).
Proof. now intros <-. Qed.

(** The error of rounding each entry of a vector. *)
Lemma distsq_map f relative absolute v :
  (forall a, In a v -> (f a - a) * (f a - a) <= relative * (a * a) + absolute) ->
  distsq (map f v) v <= relative * normsq v + size v * absolute.
Proof.
  rewrite distsq_expand. unfold normsq. induction v as [|a v IH]; intros H; cbn [map dot].
  - change (size []) with 0. linear.
  - pose proof (H a (in_eq _ _)). specialize (IH (fun b Hb => H b (in_cons _ _ _ Hb))).
    rewrite size_cons. linear.
Qed.

Lemma nearest_is_near grid a : 0 < grid ->
  (nearest grid a - a) * (nearest grid a - a) <= Q2Qc (1 # 4) * grid * grid.
Proof.
  intros Hg. unfold nearest, floor_div. pose proof (quotient (a + grid / of_Z 2) _ Hg) as E.
  pose proof (quotient grid (of_Z 2) eq_refl) as Hhalf. set (h := grid / of_Z 2) in *.
  set (q := _ / grid) in *. clearbody q h.
  assert (L : of_Z (Qround.Qfloor q) <= q) by (unfold Qcle; rewrite of_Z_spec; apply Qround.Qfloor_le).
  assert (U : q < of_Z (Qround.Qfloor q + 1))
    by (unfold Qclt; rewrite of_Z_spec; apply Qround.Qlt_floor).
  rewrite of_Z_add in U. set (k := of_Z (Qround.Qfloor q)) in *. numerals.
  apply Qclt_le_weak in Hg, U. apply (mult_le _ _ _ Hg) in L, U.
  assert (H : 0 <= (Q2Qc (1 # 2) * grid - (grid * k - a)) * (Q2Qc (1 # 2) * grid + (grid * k - a)))
    by (apply mult_nonneg; linear).
  linear.
Qed.

(** A step is off by at most ε, with ε² = n grid² / 4. The mean of A and ε² is at least ε √A. *)
Theorem rounded_mistakes grid E R w A C error :
  0 < grid -> has_width R (length w) -> has_margin R A -> has_growth R w 0 C ->
  of_Z 4 * error = size w * grid * grid -> error < A ->
  (A - error) * (A - error) * size (mistakes_of (rounded_run grid E R w)) <= of_Z 4 * A * C.
Proof.
  intros Hg Hn HA HC He Hfine. pose proof (proj1 HA) as Hpos. numerals.
  assert (0 <= size w * grid * grid) by (pose proof (size_nonneg w); nonlinear).
  pose proof (quotient error A Hpos) as Hx. set (x := error / A) in *. clearbody x.
  assert (0 <= error) by linear.
  assert (0 <= x /\ x < 1) as [] by (clear He H; split; nonlinear).
  set (rho := Q2Qc (1 # 2) * (1 + x)). set (M := mistakes_of _).
  enough (G : A * (1 - rho) * (1 - rho) * size M <= C).
  { apply (mult_le A) in G; [|linear]. rewrite <- Hx. unfold rho in G. linear. }
  eapply (AC_argument _ _ _ _ _ _ _ _ HA HC); [unfold rho; split; linear|].
  eapply (walk_keeps (fun v => length v = length w)); [apply learn_walks|reflexivity|].
  intros v z v' Hv (Hz & Hwrong%Qcleb_iff & ->).
  assert (L : length (plus v z) = length w) by (rewrite plus_length, (Hn z Hz); lia).
  rewrite map_length. repeat split; trivial.
  eapply Qcle_trans; [apply (distsq_map _ 0 (Q2Qc (1 # 4) * grid * grid))|].
  - intros a _. pose proof (nearest_is_near grid a Hg). linear.
  - replace (size (plus v z)) with (size w) by (symmetry; apply size_of_length, L).
    assert (0 <= A * (1 - x) * (1 - x)) by (apply mult_nonneg; [apply mult_nonneg|]; linear).
    unfold rho. linear.
Qed.
