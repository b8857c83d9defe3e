(** How large the numbers in `dual_loop` get, and for how many epochs 64 bits hold them. *)

From Coq Require Import Qround.
From Certron Require Export DualLoop.
Local Open Scope Z_scope.

Lemma largest_entry_spec v size : entries_within size v <-> py_largest_entry v <= size.
Proof.
  unfold py_largest_entry, entries_within. cbv zeta. generalize 0.
  induction v as [|a v IH]; intros least; cbn [fold_left In]; [intuition|]. rewrite <- IH. split.
  - intros [? H]. split; [specialize (H a); lia|auto].
  - intros [? H]. split; [lia|]. intros b [<-|?%H]; lia.
Qed.

Lemma item_within size v i : entries_within size v -> Z.abs (item v i) <= size.
Proof.
  intros [? H]. unfold item.
  destruct (nth_in_or_default (position v i) v default) as [?%H| ->]; easy.
Qed.

Lemma row_within size G i : entries_within size (concat G) -> entries_within size (item G i).
Proof.
  intros [? H]. split; [easy|]. unfold item.
  destruct (nth_in_or_default (position G i) G default) as [?| ->]; [|easy].
  intros. apply H, in_concat. eauto.
Qed.

Section Range.
  Context (keep : Z -> Z) (G : list (list Z)) (n step start limit : Z).
  Context (kept : forall a, Z.abs a <= limit -> keep a = a).
  Context (small : entries_within step (concat G)) (start_nonneg : 0 <= start).

  (** Before visit t there were at most t mistakes, and each moved a score by at most [step]. *)
  Let bounded (t : Z) (state : list Z * list Z) :=
    len (fst state) = n /\ len (snd state) <= t /\
    entries_within (start + len (snd state) * step) (fst state).

  Let fits (t : Z) := start + t * Z.max 1 step <= limit.

  Lemma visit_in_range epoch i state : 0 <= epoch -> 0 <= i < n -> fits (epoch * n + i + 1) ->
    bounded (epoch * n + i) state ->
    dual_visit keep G n epoch state i = dual_visit exactly G n epoch state i /\
    bounded (epoch * n + i + 1) (dual_visit exactly G n epoch state i).
  Proof.
    destruct state as [s M]. unfold fits, bounded. cbn [fst snd dual_visit].
    intros He Hi F (L & K & B). destruct (item s i <=? 0); cbn [fst snd]; [|intuition lia].
    assert (S : forall j, Z.abs (item s j + item (item G i) j) <= start + (len M + 1) * step).
    { intros j. pose proof (item_within _ _ j B).
      pose proof (item_within _ _ j (row_within _ _ i small)). lia. }
    pose proof (proj1 small). pose proof (len_nonneg M). assert (0 <= epoch * n) by nia.
    assert ((len M + 1) * step <= (epoch * n + i + 1) * Z.max 1 step)
      by (apply Z.mul_le_mono_nonneg; lia).
    assert (epoch * n + i + 1 <= (epoch * n + i + 1) * Z.max 1 step) by nia.
    rewrite add_row_len, len_app, !add_row_spec, (kept (epoch * n)), kept by lia.
    change (len [_]) with 1. repeat split; try nia.
    - f_equal. apply map_ext. intros j. apply kept. specialize (S j). lia.
    - now intros a (j & <- & _)%in_map_iff.
  Qed.

  Lemma fits_earlier t u : fits u -> t <= u -> fits t.
  Proof. unfold fits. nia. Qed.

  Lemma pass_in_range epoch m : 0 <= epoch -> fits ((epoch + 1) * n) -> forall k state,
    Z.of_nat (k + m) = n -> bounded (epoch * n + Z.of_nat k) state ->
    let after := fold_left (dual_visit exactly G n epoch) (indices k m) state in
    fold_left (dual_visit keep G n epoch) (indices k m) state = after /\
    bounded ((epoch + 1) * n) after.
  Proof.
    intros He F. induction m as [|m IH]; intros k state E B; cbn [indices seq map fold_left].
    - now replace ((epoch + 1) * n) with (epoch * n + Z.of_nat k) by lia.
    - destruct (visit_in_range epoch (Z.of_nat k) state) as [-> ?];
        try apply (fits_earlier _ _ F); try (easy || lia).
      apply IH; [lia|]. now rewrite Nat2Z.inj_succ, <- Z.add_1_r, Z.add_assoc.
  Qed.

  Lemma epochs_in_range E : forall k state, fits (Z.of_nat (k + E) * n) ->
    bounded (Z.of_nat k * n) state ->
    let run := dual_epochs exactly G n (indices k E) state in
    dual_epochs keep G n (indices k E) state = run /\
    entries_within (start + len (fst (fst run)) * step) (snd (fst run)).
  Proof.
    induction E as [|E IH]; intros k [s M] F B; [now split; [|apply B]|].
    assert (0 <= n) by (rewrite <- (proj1 B); apply len_nonneg).
    destruct (pass_in_range (Z.of_nat k) (Z.to_nat n)) with (k := O) (state := (s, M)) as [P B'];
      try apply (fits_earlier _ _ F); try nia; [now rewrite Z.add_0_r|].
    unfold dual_epochs. cbn [indices seq map loop]. change (indices _ _) with (range n) in P, B'.
    rewrite P. destruct (fold_left (dual_visit exactly _ _ _) _ _) as [s' M'].
    destruct (equal _ _); [now split; [|apply B']|].
    apply IH; [now rewrite Nat.add_succ_comm|now rewrite Nat2Z.inj_succ].
  Qed.
End Range.

Lemma dual_loop_in_range keep E G s step start :
  entries_within step (concat G) -> entries_within start s ->
  (forall a, Z.abs a <= start + Z.max 0 E * len s * Z.max 1 step -> keep a = a) ->
  let run := py_dual_loop E G s in
  dual_loop_with keep E G s = run /\
  entries_within (start + len (fst (fst run)) * step) (snd (fst run)).
Proof.
  intros HG Hs K. rewrite dual_loop_parts, dual_loop_with_parts.
  apply (epochs_in_range keep G (len s) step start _ K HG (proj1 Hs) (Z.to_nat E) O).
  - replace (Z.of_nat _) with (Z.max 0 E); lia.
  - cbn [fst snd]. change (len []) with 0. now rewrite Z.add_0_r.
Qed.

Lemma floor_div_of_Z a b : 0 < b -> floor_div (of_Z a) (of_Z b) = a / b.
Proof.
  intros. unfold floor_div. rewrite Zdiv_Qdiv. apply Qfloor_comp.
  unfold Qcdiv. rewrite (lift_mult (of_Z_spec a) (Qred_correct _ : (/ of_Z b)%Qc == _)%Q).
  now rewrite of_Z_spec.
Qed.

Lemma epochs_in_64_bits_spec n step start E : 0 < E <= py_epochs_in_64_bits n step start ->
  start + E * n * Z.max 1 step < 2 ^ 63.
Proof.
  unfold py_epochs_in_64_bits. rewrite floor_div_of_Z by lia.
  set (room := _ - start). set (cost := Z.max 1 (n * _)). intros.
  assert (E * n * Z.max 1 step <= cost * (room / cost)).
  { rewrite <- Z.mul_assoc, (Z.mul_comm cost).
    transitivity (E * cost); [apply Z.mul_le_mono_nonneg_l|apply Z.mul_le_mono_nonneg_r]; lia. }
  pose proof (Z.mul_div_le room cost). lia.
Qed.

(** Within that many epochs, no operation overflows: two's complement gives the exact run. *)
Theorem dual_loop_in_64_bits E G s step start :
  entries_within step (concat G) -> entries_within start s ->
  E <= py_epochs_in_64_bits (len s) step start ->
  dual_loop_with wrap E G s = py_dual_loop E G s.
Proof.
  intros HG Hs HE. destruct E as [|E|E]; try reflexivity.
  apply (dual_loop_in_range wrap _ G s step start HG Hs). intros a Ha.
  pose proof (epochs_in_64_bits_spec (len s) step start (Z.pos E)).
  change (Z.max 0 (Z.pos E)) with (Z.pos E) in Ha. unfold wrap. rewrite Z.mod_small; lia.
Qed.

(** Beyond that range, two's complement does go another way. *)
Example overflow_is_seen : exists E G s, dual_loop_with wrap E G s <> py_dual_loop E G s.
Proof. now exists 1, [[0; 1]; [0; 0]], [0; 2 ^ 63 - 1]. Qed.
