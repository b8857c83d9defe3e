(** The contracts of the margin perceptron, MIRA and the rounded one, and their convergence. *)

From Certron Require Export MarginInvariants MiraInvariants Floats.
From Certron Require FamilyStatements.

Ltac to_spec :=
  cbv beta iota zeta;
  rewrite ?rows_of_agrees, ?squared_margin_agrees, ?growth_constant_agrees, ?squared_radius_agrees,
    ?least_score_agrees, ?squared_distance_agrees, ?hinge_loss_agrees.

Lemma if_positive a b c : Qcleb a 0 || Qcleb b c = true <-> (0 < a -> b <= c).
Proof.
  rewrite <- (Qcleb_iff b c). destruct (Qcleb_spec a 0); cbn; [|tauto].
  split; [intros; linear|easy].
Qed.

Lemma on_rows (P : vec -> Prop) T :
  (forall z, In z (map signed T) -> P z) <-> forall e, In e T -> P (signed e).
Proof. split; [auto using in_map|]. intros H z (e & <- & ?)%in_map_iff. auto. Qed.

Theorem has_width_means : FamilyStatements.Family.has_width_means.
Proof.
  intros R n. unfold py_has_width, has_width, len. rewrite forallb_forall.
  setoid_rewrite equal_iff. now setoid_rewrite Nat2Z.inj_iff.
Qed.

Lemma fits_rows T w : py_fits T w = true -> has_width (map signed T) (length w).
Proof.
  unfold py_fits. rewrite forallb_forall. intros H. refine (proj2 (on_rows _ T) _).
  intros [x l] E%H%equal_eq. unfold signed, times, len in *. rewrite map_length. cbn. lia.
Qed.

Theorem margin_soundness_means : FamilyStatements.Family.margin_soundness_means.
Proof.
  intros T threshold result. apply (if_returned (fun w => forallb _ _)). intros w.
  rewrite forallb_forall, rows_of_agrees. setoid_rewrite Qcltb_iff. now setoid_rewrite dot_agrees.
Qed.

Theorem margin_mistakes_bounded_means : FamilyStatements.Family.margin_mistakes_bounded_means.
Proof. red. intros. unfold py_margin_mistakes_bounded. to_spec. apply Qcleb_iff. Qed.

Theorem hinge_bound_means : FamilyStatements.Family.hinge_bound_means.
Proof. red. intros. unfold py_hinge_bound. to_spec. apply Qcleb_iff. Qed.

Theorem MIRA_mistakes_bounded_means : FamilyStatements.Family.MIRA_mistakes_bounded_means.
Proof. red. intros. unfold py_MIRA_mistakes_bounded. to_spec. apply if_positive. Qed.

Theorem rounded_mistakes_bounded_means : FamilyStatements.Family.rounded_mistakes_bounded_means.
Proof. red. intros. unfold py_rounded_mistakes_bounded. to_spec. apply if_positive. Qed.

Theorem margin_soundness : FamilyStatements.Family.margin_soundness.
Proof.
  intros E T w threshold. rewrite margin_perceptron_agrees. apply margin_soundness_means.
  apply learn_clears.
Qed.

Lemma learn_separates updated E T w :
  py_soundness T (outcome (learn (fun w z => Qcleb (dot w z) 0) updated E (map signed T) w)) = true.
Proof.
  destruct (outcome _) eqn:H; [|easy]. apply correctly_classified_agrees.
  exact (proj1 (on_rows _ T) (learn_clears _ _ _ _ _ _ H)).
Qed.

Theorem MIRA_soundness : FamilyStatements.Family.MIRA_soundness.
Proof. intros E T w. rewrite MIRA_agrees. apply learn_separates. Qed.

Theorem rounded_soundness : FamilyStatements.Family.rounded_soundness.
Proof. intros E T w grid. rewrite rounded_perceptron_agrees. apply learn_separates. Qed.

Lemma parts (run : list vec * vec * bool) : run = (mistakes_of run, weights_of run, snd run).
Proof. now destruct run as [[]]. Qed.

Theorem margin_mistakes_bounded : FamilyStatements.Family.margin_mistakes_bounded.
Proof.
  intros E R w threshold w_star. rewrite margin_run_agrees, (parts (margin_run _ _ _ _)).
  apply margin_mistakes_bounded_means. pose proof (growth_constant_spec R w threshold) as HC.
  destruct (squared_margin_spec R w_star) as [->|HA]; [destruct HC; linear|].
  exact (margin_mistakes _ _ _ _ _ _ HA HC).
Qed.

Theorem hinge_bound : FamilyStatements.Family.hinge_bound.
Proof.
  intros E R w threshold u. rewrite margin_run_agrees, (parts (margin_run _ _ _ _)).
  apply hinge_bound_means, hinge_mistakes, squared_radius_spec.
Qed.

Theorem MIRA_mistakes_bounded : FamilyStatements.Family.MIRA_mistakes_bounded.
Proof.
  intros E T w w_star. rewrite MIRA_run_agrees, (parts (MIRA_run _ _ _)).
  apply MIRA_mistakes_bounded_means. intros a Ha. apply MIRA_mistakes; [apply squared_radius_spec|].
  intros z Hz%(least_score_le _ w_star). rewrite dot_comm, dot_times, dot_comm. fold a in Hz.
  generalize (1 / a) (quotient 1 a Ha). intros q H. assert (0 <= q) by nonlinear. nonlinear.
Qed.

Theorem rounded_mistakes_bounded : FamilyStatements.Family.rounded_mistakes_bounded.
Proof.
  intros E T w grid w_star Hg%Qcltb_iff Hw%fits_rows.
  rewrite rounded_run_agrees, (parts (rounded_run _ _ _ _)). apply rounded_mistakes_bounded_means.
  cbv zeta. pose proof (quotient (size w * grid * grid) (of_Z 4) eq_refl) as He.
  set (error := _ / of_Z 4) in *. clearbody error. intros Hslack.
  destruct (squared_margin_spec (map signed T) w_star) as [H|HA].
  - assert (0 <= size w * grid * grid) by (generalize (size_nonneg w); clear - Hg; intro; nonlinear).
    exfalso. numerals. linear.
  - apply rounded_mistakes; auto using growth_constant_spec; linear.
Qed.

Theorem margin_converges : FamilyStatements.Family.margin_converges.
Proof.
  intros E T w threshold A C HA HC HE. rewrite margin_perceptron_agrees. apply learn_converges.
  exact (fewer _ _ _ _ (proj1 HA) (margin_mistakes _ _ _ _ _ _ HA HC) HE).
Qed.

Theorem MIRA_converges : FamilyStatements.Family.MIRA_converges.
Proof.
  intros E T w radius u HR Hu HE. rewrite MIRA_agrees. apply learn_converges.
  exact (Qcle_lt_trans _ _ _ (MIRA_mistakes _ _ _ _ _ HR (proj2 (on_rows _ T) Hu)) HE).
Qed.

Theorem rounded_converges : FamilyStatements.Family.rounded_converges.
Proof.
  intros E T w grid A C error Hg Hw HA HC He Hfine HE. rewrite rounded_perceptron_agrees.
  apply learn_converges.
  refine (fewer _ _ _ _ _ (rounded_mistakes _ _ _ _ _ _ _ Hg Hw HA HC He Hfine) HE).
  clear - Hfine. nonlinear.
Qed.

(** The slope rounds back to 0 at each step, and the two steps of the bias cancel. *)
Example coarse_grid_never_converges : FamilyStatements.Family.coarse_grid_never_converges.
Proof.
  red. set (T := [_; (_, false)]). cbv zeta.
  split; [exists [0; 1]; now apply correctly_classified_agrees|].
  intros E. rewrite rounded_perceptron_agrees. unfold rounded_run.
  induction (Z.to_nat E) as [|F IH]; [reflexivity|]. cbn [learn].
  replace (sweep _ _ (map signed T) [0; 0]) with (map signed T, [0; 0])
    by (apply equal_eq; now vm_compute).
  now destruct (learn _ _ F _ _) as [[] []].
Qed.

Theorem perceptron_hinge_bound : FamilyStatements.Family.perceptron_hinge_bound.
Proof.
  intros E T n radius u Hpos HR. rewrite MCE_agrees. intros M.
  pose proof (hinge_mistakes 0 (Z.to_nat E) _ (origin n) _ (times radius u) HR) as H.
  rewrite MCE_is_margin_run in H. fold M in H. cbv zeta in H. cbn [fst] in H.
  replace (radius + of_Z 2 * 0) with radius in H by ring.
  unfold size in *. rewrite distsq_comm, distsq_origin, normsq_times, len_map in H.
  assert (L : forall N, hinge_loss N (times radius u) radius <= radius * hinge_loss N u 1).
  { clear - Hpos. induction N as [|z N IH]; [cbn; linear|].
    change (hinge_loss (z :: N) ?v ?c) with (greatest [0; c - dot v z] + hinge_loss N v c).
    rewrite dot_comm, dot_times, dot_comm. cbn [greatest extreme].
    destruct (Qcleb_spec (1 - dot u z) 0), (Qcleb_spec (radius - radius * dot u z) 0); nonlinear. }
  specialize (L (map signed M)). apply (Qcmult_lt_0_le_reg_r _ _ _ Hpos). numerals. linear.
Qed.

Theorem float_converges : FamilyStatements.Family.float_converges.
Proof.
  intros R w_star unit tiny largest K fl E Hunit Htiny Hn model. unfold py_float_mistake_bound.
  to_spec. destruct (Qcleb_spec (squared_margin R w_star) 0) as [|Hpos]; [discriminate|].
  destruct (squared_margin_spec R w_star) as [H|HA]; [exfalso; linear|].
  destruct (_ && _) eqn:H; [|discriminate]. intros [= <-]. facts. rewrite of_Z_mul in *.
  set (run := float_run _ _ _ _). assert (G : (len (mistakes_of run) <=
    floor_div (of_Z 2 * squared_radius R) (squared_margin R w_star))%Z).
  { apply (floor_div_spec _ _ _ Hpos).
    eapply (float_argument model R _ _ _ _ _ _ Hn HA (squared_radius_spec R) Hunit Htiny
      (quotient _ _ Hpos)); [assumption..|].
    eapply walk_weaken; [apply learn_walks|]. now intros w z w' (? & ?%Qcleb_iff & ->). }
  split; [exact G|]. intros HE. apply learn_converges.
  exact (proj1 (of_Z_lt _ _) (Z.le_lt_trans _ _ _ G HE)).
Qed.

Theorem float_never_overflows : FamilyStatements.Family.float_never_overflows.
Proof.
  intros R w_star unit tiny largest K fl M w z Hunit Htiny Hn model. unfold py_float_mistake_bound.
  to_spec. destruct (Qcleb_spec (squared_margin R w_star) 0) as [|Hpos]; [discriminate|].
  destruct (squared_margin_spec R w_star) as [H|HA]; [exfalso; linear|].
  destruct (_ && _) eqn:H; [|discriminate]. intros _ W. facts. rewrite of_Z_mul in *.
  eapply (float_argument model R _ _ _ _ _ _ Hn HA (squared_radius_spec R) Hunit Htiny
    (quotient _ _ Hpos)); eassumption.
Qed.

Example float_mistake_bound_accepts : FamilyStatements.Family.float_mistake_bound_accepts.
Proof. now vm_compute. Qed.
