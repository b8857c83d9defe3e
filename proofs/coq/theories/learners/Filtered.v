(** The exact run is the paper's, and the filtered perceptron makes it at any precision. *)

From Certron Require Export FilteredLoop Dual.
From Certron Require FamilySpec FilteredStatements.
Local Open Scope Z_scope.

(** * The exact run, epoch by epoch *)

Lemma exact_run_from R threshold ts : forall M w,
  let run := fold_left (exact_step R threshold) ts ([], w) in
  fold_left (exact_step R threshold) ts (M, w) = (M ++ fst run, snd run).
Proof.
  induction ts as [|t ts IH]; intros M w; cbn [fold_left]; [cbn; now rewrite app_nil_r|].
  unfold exact_step at 2 4 6. cbn [fst snd app]. destruct (Qcleb _ _); [|apply IH].
  rewrite (IH (M ++ [t])), (IH [t]). cbn [fst snd]. now rewrite <- app_assoc.
Qed.

(** So one call can go on from where another stopped. *)
Theorem exact_run_resumes R threshold w a b c : a <= b <= c ->
  let (M, v) := exact_run R threshold w a b in let (N, u) := exact_run R threshold v b c in
  exact_run R threshold w a c = (M ++ N, u).
Proof.
  intros H. unfold exact_run. rewrite (span_app a b c H), fold_left_app.
  destruct (fold_left _ (span a b) _) as [M v]. rewrite (exact_run_from _ _ _ M).
  now destruct (fold_left _ _ ([], v)).
Qed.

Definition plus_rows (R : list vec) := fold_left (fun w t => plus w (item R (t mod len R))).

Lemma exact_run_weights R threshold w a b :
  snd (exact_run R threshold w a b) = plus_rows R (fst (exact_run R threshold w a b)) w.
Proof.
  unfold exact_run. induction (span a b) as [|t ts IH] using rev_ind; [easy|].
  rewrite fold_left_app. cbn [fold_left]. unfold exact_step at 1 3. destruct (Qcleb _ _); [|easy].
  cbn [fst snd]. unfold plus_rows in *. now rewrite fold_left_app, IH.
Qed.

(** Any account of the epochs, over examples that each have a row, lists the same mistakes. *)
Section Epochs.
  Context {X} `{Default X} (row : X -> vec) (T : list X) (threshold : Qc).
  Context (sweep : list X -> vec -> list X * vec) (mistakes : nat -> vec -> list X).
  Context (sweep_nil : forall w, sweep [] w = ([], w)).
  Context (sweep_cons : forall e U w, sweep (e :: U) w =
    if Qcleb (dot w (row e)) threshold then let (M, v) := sweep U (plus w (row e)) in (e :: M, v)
    else sweep U w).
  Context (no_epoch : forall w, mistakes O w = []).
  Context (an_epoch : forall E w, mistakes (S E) w = fst (sweep T w) ++ mistakes E (snd (sweep T w))).

  Lemma exact_sweep epoch rest : forall seen w, T = seen ++ rest ->
    let run := exact_run (map row T) threshold w (epoch * len T + len seen) (epoch * len T + len T) in
    (visited T (fst run), snd run) = sweep rest w.
  Proof.
    induction rest as [|e rest IH]; intros seen w E; cbv zeta.
    { rewrite app_nil_r in E. now rewrite <- E, exact_run_none, sweep_nil. }
    assert (Hi : 0 <= len seen < len T) by (rewrite E, len_app, len_cons; unfold len; lia).
    assert (Hmod : (epoch * len T + len seen) mod len T = len seen)
      by now rewrite Z.add_comm, Z_mod_plus_full, Z.mod_small.
    assert (He : item T (len seen) = e) by now rewrite E, item_middle.
    specialize (IH (seen ++ [e])). cbv zeta in IH. rewrite <- app_assoc, len_app, Z.add_assoc in IH.
    change (len [e]) with 1 in IH. unfold exact_run in *. rewrite span_cons, sweep_cons by lia.
    cbn [fold_left]. unfold exact_step at 2 4. rewrite len_map, Hmod, item_map, He by easy.
    cbn [fst snd app]. destruct (Qcleb _ _); [|now apply IH].
    rewrite exact_run_from, <- IH by easy. cbn [fst snd app visited map]. now rewrite Hmod, He.
  Qed.

  Lemma exact_epochs E : forall epoch w,
    visited T (fst (exact_run (map row T) threshold w (epoch * len T) ((epoch + Z.of_nat E) * len T))) =
    mistakes E w.
  Proof.
    induction E as [|E IH]; intros epoch w; [now rewrite Z.add_0_r, exact_run_none, no_epoch|].
    pose proof (exact_sweep epoch T [] w eq_refl) as S. cbv zeta in S. rewrite Z.add_0_r in S.
    rewrite an_epoch, <- S, <- (IH (epoch + 1)). pose proof (len_nonneg T).
    replace (epoch + Z.of_nat (Datatypes.S E)) with (epoch + 1 + Z.of_nat E) by lia.
    replace (epoch * len T + len T) with ((epoch + 1) * len T) by lia.
    pose proof (exact_run_resumes (map row T) threshold w (epoch * len T) ((epoch + 1) * len T)
      ((epoch + 1 + Z.of_nat E) * len T) ltac:(nia)) as G.
    destruct (exact_run _ _ w _ ((epoch + 1) * _)) as [M v]. cbn [fst snd].
    destruct (exact_run _ _ v _ _). rewrite G. apply map_app.
  Qed.
End Epochs.

Theorem exact_run_is_MCE E T w :
  map (fun t => item T (t mod len T)) (fst (exact_run (map signed T) 0%Qc w 0 (Z.of_nat E * len T))) =
  MCE E T w.
Proof.
  apply (exact_epochs signed T 0%Qc (fun U w => (pass U w, sum_class w (pass U w)))
    (fun E => MCE E T)) with (epoch := 0); try easy.
  intros e U v. cbn [pass]. unfold correct, score, Qcltb. now destruct (Qcleb _ _).
Qed.

Theorem exact_run_is_margin_run E R threshold w :
  map (fun t => item R (t mod len R)) (fst (exact_run R threshold w 0 (Z.of_nat E * len R))) =
  fst (fst (FamilySpec.margin_run threshold E R w)).
Proof.
  rewrite <- (map_id R) at 1. unfold FamilySpec.margin_run. set (wrong := fun w z => Qcleb _ _).
  apply (exact_epochs (fun z => z) R threshold (FamilySpec.sweep wrong plus)
    (fun E w => fst (fst (FamilySpec.learn wrong plus E R w)))) with (epoch := 0); try easy.
  clear E w. intros E w. cbn [FamilySpec.learn].
  destruct (FamilySpec.sweep wrong plus R w) as [[|z M] v] eqn:S; cbn [fst snd].
  2:{ now destruct (FamilySpec.learn _ _ E R v) as [[]]. }
  assert (v = w) as ->; [|destruct E; cbn [FamilySpec.learn]; now rewrite ?S].
  induction R as [|z R IH]; cbn in S; [congruence|].
  destruct (wrong w z); [now destruct (FamilySpec.sweep _ _ R (plus w z))|auto].
Qed.

(** * The layer *)

Lemma scaled_rounds v bits :
  Forall2 (fun a x => within 1 a x /\ (x = 0%Qc -> a = 0)) (py__scaled v bits) (times (of_Z (2 ^ bits)) v).
Proof.
  induction v as [|x v]; constructor; [|easy]. rewrite (Qcmult_comm x). split; [|now intros ->].
  destruct (floor_bounds (of_Z (2 ^ bits) * x)). unfold within. change (of_Z 1) with 1%Qc. split; linear.
Qed.

Lemma largest_entry_bounds v : 0 <= py_largest_entry v /\ at_most (py_largest_entry v) v.
Proof. apply largest_entry_spec, Z.le_refl. Qed.

Lemma largest_of_rows (f : list Z -> Z) A i : f [] = 0 -> f (item A i) <= py_largest_entry (map f A).
Proof.
  intros F. destruct (largest_entry_bounds (map f A)) as [? H]. unfold at_most in H.
  rewrite Forall_map, Forall_forall in H. unfold item.
  destruct (nth_in_or_default (position A i) A default) as [?%H| ->]; [lia|change default with (@nil Z); lia].
Qed.

Lemma has_rows {X} E (R : list X) : 0 < E * len R -> 0 < len R.
Proof. destruct R; [now rewrite Z.mul_0_r|easy]. Qed.

Lemma sure_visits_spec E R w threshold bits start : 0 <= bits -> 0 <= start < E * len R ->
  (forall z, In z R -> len z = len w) ->
  let '(found, _, stop, _) := py__sure_visits E R w threshold bits start in
  start <= stop <= E * len R /\ fst (exact_run R threshold w start stop) = found.
Proof.
  intros Hbits Hstart Hwidth. unfold py__sure_visits. cbv zeta.
  set (s := of_Z (2 ^ bits)). set (A := map _ R). set (step := py_largest_entry (map _ A)).
  set (C := map _ A). set (state := py__scaled w bits).
  assert (Hn : 0 < len R) by (apply (has_rows E); lia).
  assert (Hs : (0 < s)%Qc) by now apply of_Z_pos, power_pos.
  assert (Hstep : 0 <= step) by apply largest_entry_bounds.
  assert (0 <= bits / 2) by now apply Z.div_pos.
  assert (Hrows : forall i, 0 <= i < len R -> rounds_row (len w) step (item A i) (times s (item R i))).
  { intros i Hi. split; [unfold A; rewrite item_map by easy; apply scaled_rounds|].
    split; [now apply largest_entry_spec, (largest_of_rows py_largest_entry)|].
    rewrite <- (Hwidth (item R i)) by now apply item_in. clear. unfold times.
    induction (item R i); [easy|]. cbn [map filter]. destruct (negb _); rewrite !len_cons; lia. }
  pose proof (rounded_rows_track s (fun _ => s) R A (len w) step Hstep Hrows) as Htracks.
  assert (Hsteps : steps_track (fun _ => s * s)%Qc R A A (py_rounding_error (len w) step step)).
  { intros i (Hi & ? & _)%Hrows. apply Htracks; try easy.
    clearbody s A. clear - Hi. induction Hi; now constructor. }
  match goal with |- context [py_filtered_loop _ _ _ _ _ _ (_, _, ?limit) _
      (py_cutoffs _ (?error + _ * ?growth) _ _ ?negative)] =>
    unshelve epose proof (filtered_loop_refines (fun _ => s * s)%Qc R threshold (threshold * s * s)%Qc
      w A A C state error growth (bits / 2) negative start E (len R) limit bits (bits / 2)
      _ Hn _ Hn _ _ _ Hsteps _) as G end.
  - intros j. split; [clear - Hs; nonlinear|ring].
  - lia.
  - pose proof (len_nonneg w). unfold py_rounding_error. nia.
  - easy.
  - apply Htracks; try apply largest_entry_bounds. subst state s.
    induction (scaled_rounds w bits); now constructor.
  - right. intros i. split; [|rewrite <- negative_part_agrees; now apply largest_of_rows].
    unfold C, item, position. rewrite len_map.
    apply (map_nth (fun row => py_leading_bits row (bits / 2)) A []).
  - cbv zeta in G. destruct (py_filtered_loop _ _ _ _ _ _ _ _ _) as [[[]]].
    now destruct G as (? & ? & -> & _).
Qed.

Lemma plus_row_width (R : list vec) w t : 0 < len R -> (forall z, In z R -> len z = len w) ->
  len (plus w (item R (t mod len R))) = len w.
Proof.
  intros Hn H. specialize (H _ (item_in R _ (Z.mod_pos_bound t _ Hn))).
  unfold len in *. rewrite plus_length. lia.
Qed.

Lemma exact_run_width R threshold w a b : 0 < len R -> (forall z, In z R -> len z = len w) ->
  len (snd (exact_run R threshold w a b)) = len w.
Proof.
  intros Hn H. rewrite exact_run_weights. induction (fst _) as [|t ts IH] using rev_ind; [easy|].
  unfold plus_rows in *. rewrite fold_left_app. cbn [fold_left].
  rewrite plus_row_width; [easy..|now rewrite IH].
Qed.

Theorem filtered_visits_agrees E R w threshold bits : 0 <= E -> 0 <= bits ->
  (forall z, In z R -> len z = len w) ->
  py_filtered_visits E R w threshold bits = fst (exact_run R threshold w 0 (E * len R)).
Proof.
  intros HE Hbits Hwidth. unfold py_filtered_visits. cbv zeta. set (N := E * len R).
  assert (HN : 0 <= N) by (pose proof (len_nonneg R); nia).
  match goal with |- context [fold_left ?f (range N) _] => set (turn := f) end.
  enough (G : forall turns, exists v M t, fold_left turn turns (w, [], 0) = (v, M, t) /\
    Z.min N (len turns) <= t <= N /\ exact_run R threshold w 0 t = (M, v)).
  { destruct (G (range N)) as (v & M & t & -> & Ht & Hrun). rewrite len_range in Ht by easy.
    replace N with t by lia. now rewrite Hrun. }
  induction turns as [|k turns (v & M & t & IH & Ht & Hrun)] using rev_ind.
  { exists w, [], 0. rewrite exact_run_none. change (len []) with 0. repeat split; lia. }
  rewrite fold_left_app, IH, len_app. change (len [k]) with 1. pose proof (len_nonneg turns).
  cbn [fold_left]. unfold turn. destruct (Z.ltb_spec t N); [|exists v, M, t; repeat split; (easy || lia)].
  assert (Hn : 0 < len R) by (apply (has_rows E); lia).
  pose proof (exact_run_width R threshold w 0 t Hn Hwidth) as L. rewrite Hrun in L. cbn [snd] in L.
  unshelve epose proof (sure_visits_spec E R v threshold bits t Hbits _ _) as S; [lia|now rewrite L|].
  destruct (py__sure_visits _ _ _ _ _ _) as [[[found ?] stop] ?], S as [Hstop Hfound]. fold N in Hstop.
  pose proof (exact_run_resumes R threshold w 0 t stop ltac:(lia)) as G. rewrite Hrun in G.
  pose proof (exact_run_weights R threshold v t stop) as W.
  destruct (exact_run R threshold v t stop) as [found' u]. cbn [fst snd] in *. subst found'.
  replace (fold_left _ _ v) with u.
  2:{ rewrite W. clear. revert v. induction found as [|t found IH]; intros; [easy|].
      cbn [fold_left]. now rewrite add_agrees, <- IH. }
  destruct (Z.ltb_spec stop N); [|eexists _, _, _; repeat split; (eassumption || lia)].
  pose proof (exact_run_next R threshold w 0 stop ltac:(lia)) as X. rewrite G in X.
  unfold exact_step in X. cbn [fst snd] in X. unfold py_exact_visit. rewrite dot_agrees, add_agrees.
  destruct (Qcleb _ _); eexists _, _, _; repeat split; (eassumption || lia).
Qed.

Theorem filtered_MCE_agrees E T w bits : 0 <= E -> 0 <= bits -> py_fits T w = true ->
  py_filtered_MCE E T w bits = MCE (Z.to_nat E) T w.
Proof.
  intros HE Hbits Hfits. unfold py_filtered_MCE. cbv zeta.
  rewrite (map_ext _ signed) by (intros []; apply signed_agrees).
  rewrite filtered_visits_agrees, len_map, <- exact_run_is_MCE, Z2Nat.id; try easy.
  unfold py_fits in Hfits. facts. intros z ([x l] & <- & <-%Hfits%equal_eq)%in_map_iff.
  unfold signed, times. now rewrite len_map, len_cons.
Qed.

Theorem filtered_MCE_eq_MCE : FilteredStatements.Filtered.filtered_MCE_eq_MCE.
Proof.
  intros E T w bits ? ?. facts. apply equal_iff. now rewrite filtered_MCE_agrees, MCE_agrees.
Qed.
