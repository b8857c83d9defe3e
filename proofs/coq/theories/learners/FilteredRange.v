(** Where `fits_machine` says so, no integer of `filtered_loop` overflows. *)

From Certron Require Export FilteredLoop.
Local Open Scope Z_scope.

Lemma wrap_small bits a : 0 < bits -> Z.abs a < 2 ^ (bits - 1) -> wrap bits a = a.
Proof.
  intros ? H. unfold wrap. replace (2 ^ bits) with (2 * 2 ^ (bits - 1)).
  - rewrite Z.mod_small; lia.
  - rewrite <- Z.pow_succ_r by lia. f_equal. lia.
Qed.

Lemma wrap_64 a : Z.abs a < 2 ^ 63 -> wrap 64 a = a.
Proof. now apply (wrap_small 64). Qed.

Lemma wrap_all bits size v : 0 < bits -> at_most size v -> size < 2 ^ (bits - 1) -> map (wrap bits) v = v.
Proof. intros ? H ?. induction H; cbn [map]; [easy|]. f_equal; [apply wrap_small; lia|easy]. Qed.

(** Remove each [wrap 64] whose argument is seen to fit. *)
Ltac unwrapped :=
  repeat match goal with |- context [wrap 64 ?a] =>
    lazymatch a with context [wrap] => fail | _ => rewrite (wrap_64 a) by lia end end.

Lemma dot_size size u : 0 <= size -> forall v, at_most size v -> Z.abs (int_dot u v) <= one_norm u * size.
Proof.
  intros ?. unfold one_norm, Zsum. induction u as [|a u IH]; intros v Hv; [easy|].
  destruct Hv as [|b v Hb Hv]; cbn [int_dot map fold_right].
  - specialize (IH [] (Forall_nil _)). nia.
  - specialize (IH v Hv). assert (Z.abs (a * b) <= Z.abs a * size) by (rewrite Z.abs_mul; nia). lia.
Qed.

Lemma plus_row_size B i size step state : 0 <= size -> 0 <= step -> len (item B i) = len state ->
  at_most size state -> at_most step (item B i) ->
  at_most (size + step) (py_plus_row B i state) /\ len (py_plus_row B i state) = len state.
Proof.
  unfold py_plus_row. intros _ _ L H G. rewrite zip_combine by easy. split.
  - unfold at_most in *. rewrite Forall_map, Forall_forall in *. intros [a b] K.
    specialize (H a (in_combine_l _ _ _ _ K)). specialize (G b (in_combine_r _ _ _ _ K)). lia.
  - unfold len in *. rewrite map_length, combine_length. lia.
Qed.

Lemma leading_bits_size limit cut v : 0 <= cut -> at_most limit v ->
  at_most (limit / 2 ^ cut + 1) (py_leading_bits v cut).
Proof.
  intros P%power_pos H. apply Forall_map. eapply Forall_impl, H. cbv beta. intros a Ha.
  pose proof (div_bounds a _ P). pose proof (div_bounds limit _ P). nia.
Qed.

Lemma machine_largest_entry_agrees v size : at_most size v -> size < 2 ^ 63 ->
  machine_largest_entry v = py_largest_entry v.
Proof.
  unfold machine_largest_entry, py_largest_entry. cbv zeta. intros H ?. generalize 0.
  induction H; intros; cbn [fold_left]; [easy|]. now unwrapped.
Qed.

Lemma machine_negative_part_agrees v size : at_most size v -> size < 2 ^ 15 -> len v < 2 ^ 47 ->
  machine_negative_part v = py_negative_part v /\ 0 <= py_negative_part v < 2 ^ 62.
Proof.
  unfold machine_negative_part, py_negative_part. cbv zeta. intros H ? L.
  assert (G : 0 <= 0 /\ 0 + len v * 2 ^ 15 < 2 ^ 62) by lia. clear L. revert G. generalize 0 at 2 3 5 7 10 12.
  induction H as [|a v ? _ IH]; intros t; cbn [fold_left]; [change (len []) with 0; lia|].
  rewrite len_cons. pose proof (len_nonneg v). intros. unwrapped. apply IH. lia.
Qed.

Lemma machine_row_score_agrees A i state shift size reach : 0 <= shift < 64 -> 0 <= size ->
  at_most size state -> one_norm (item A i) <= reach -> reach * size < 2 ^ 62 * 2 ^ shift ->
  machine_row_score A i state shift = py_row_score A i state shift.
Proof.
  intros Hshift Hsize H%(dot_size size (item A i) Hsize) ? ?. unfold machine_row_score, py_row_score.
  rewrite row_dot_agrees. set (x := int_dot _ _) in *. assert (Z.abs x < 2 ^ 62 * 2 ^ shift) by nia.
  assert (2 ^ shift <= 2 ^ 63) by (apply Z.pow_le_mono_r; lia).
  pose proof (power_pos shift (proj1 Hshift)) as P. pose proof (div_bounds (- x) _ P).
  rewrite (wrap_small 128) by lia. apply wrap_64. nia.
Qed.

(** Two loops over a range agree, if their bodies do on the states that they reach. *)
Lemma same_loops {S R} (I : S -> Prop) body body' (after after' : S -> R) a b s :
  0 <= a < 2 ^ 62 -> 0 <= b < 2 ^ 62 -> I s ->
  (forall i s next next', a <= i < b -> I s -> (forall s, I s -> next s = next' s) ->
    body s i next = body' s i next') ->
  (forall s, I s -> after s = after' s) ->
  loop body after (map (fun k => wrap 64 (a + k)) (range (wrap 64 (b - a)))) s =
  loop body' after' (map (Z.add a) (range (b - a))) s.
Proof.
  intros Ha Hb Hs Hbody Hafter. rewrite wrap_64 by lia.
  assert (H : forall k, In k (range (b - a)) -> 0 <= k < b - a) by apply in_range.
  revert s Hs. induction (range (b - a)) as [|k ks IH]; intros s Hs; [now apply Hafter|].
  cbn [map loop]. pose proof (H k (in_eq _ _)). rewrite wrap_64 by lia.
  apply Hbody; [lia|easy|]. apply IH. auto using in_cons.
Qed.

Theorem filtered_loop_in_machine_integers n A B C state start E allowed limit shifts cuts
    largest step reach :
  0 < n -> 0 <= start <= E * n -> 0 < allowed -> 0 <= fst shifts /\ 0 <= snd shifts ->
  0 <= largest <= limit -> 0 <= step -> at_most largest state -> len state < 2 ^ 47 ->
  (forall i, 0 <= i < n -> at_most step (item B i) /\ len (item B i) = len state /\
     one_norm (item A i) <= fst reach /\ one_norm (item C i) <= snd reach) ->
  py_fits_machine (E * n) (largest + allowed * step) limit reach shifts cuts = true ->
  machine_loop n A B C state start (E, allowed, limit) shifts cuts =
  py_filtered_loop n A B C state start (E, allowed, limit) shifts cuts.
Proof.
  destruct shifts as [shift cut], cuts as [[low high] clear]. cbn [fst snd].
  intros Hn Hstart Hallowed [Hshift Hcut] Hlargest Hstep Hstate Hwidth Hrows Hfits.
  unfold py_fits_machine in Hfits. cbv zeta in Hfits. set (v := limit / 2 ^ cut + 1) in *.
  set (size := largest + allowed * step) in *.
  rewrite !andb_true_iff, !Z.ltb_lt, !Z.max_lub_lt_iff, !Z.abs_lt in Hfits.
  destruct Hfits as ((? & ? & ? & _ & _ & ?) & [? _] & Hreach & ? & ?).
  assert (Hv : 0 <= v) by (pose proof (Z.div_pos limit (2 ^ cut)); pose proof (power_pos cut); lia).
  assert (Hscreen : forall s, at_most limit s -> len s = len state ->
    let short := py_leading_bits s cut in
    machine_leading_bits s cut = short /\ at_most v short /\
    wrap 64 (clear + machine_negative_part short) = clear + py_negative_part short).
  { intros s G%(leading_bits_size _ _ _ Hcut) L. fold v in G. cbv zeta.
    destruct (machine_negative_part_agrees _ _ G) as [-> ?];
      [easy|unfold py_leading_bits; now rewrite len_map, L|].
    repeat split; [now apply (wrap_all 16 v)|easy|apply wrap_64; lia]. }
  cbv zeta in Hscreen. unfold machine_loop, py_filtered_loop. cbv zeta.
  destruct (Hscreen state) as (-> & Hshort & ->); [now apply (at_most_weaken largest)|easy|].
  pose (I (x : list Z * list Z * Z * list Z) := let '(s, short, _, M) := x in
    at_most (largest + len M * step) s /\ len s = len state /\ len M < allowed /\ at_most v short).
  assert (Hfirst : 0 <= start / n <= E).
  { split; [apply Z.div_pos|apply Z.div_le_upper_bound]; lia. }
  assert (E <= E * n) by (clear - Hfirst Hn; nia).
  apply (same_loops I); [lia|lia|unfold I; now rewrite Z.add_0_r| |intros [[[]]] _; now unwrapped].
  intros epoch [[[s0 short0] bar0] M0] next next' Hepoch HI Hnext.
  assert (0 <= epoch * n /\ epoch * n + n <= E * n) by (clear - Hepoch Hn Hfirst; nia).
  rewrite !(wrap_64 (epoch * n)), (wrap_64 (start - _)) by lia. apply (same_loops I); [lia|lia|easy| |].
  2:{ intros [[[]]] ?. unwrapped. destruct (equal _ _); auto. }
  clear s0 short0 bar0 M0 next next' HI Hnext Hshort.
  intros i [[[s short] bar] M] next next' Hi HI Hnext. pose proof HI as (Hs & L & HM & Hshort).
  destruct (Hrows i) as (HB & HL & HA & HC); [lia|]. pose proof (len_nonneg M) as HM0.
  assert (Hroom : 0 <= len M * step /\ largest + len M * step + step <= size)
    by (clear - HM Hstep HM0; nia).
  replace (machine_row_dot C i short) with (py_row_dot C i short).
  2:{ symmetry. apply (wrap_small 32); [easy|]. rewrite row_dot_agrees.
      pose proof (dot_size v (item C i) Hv short Hshort).
      apply (Z.mul_le_mono_nonneg_r _ _ v Hv) in HC. lia. }
  rewrite (machine_row_score_agrees A i s shift size (fst reach));
    [|lia|lia|apply (at_most_weaken _ _ _ Hs); lia|easy..].
  destruct (plus_row_size B i (largest + len M * step) step s) as [Hsum Hlen]; [lia|easy|lia|easy..|].
  unfold machine_plus_row. rewrite (wrap_all 64 _ _ eq_refl Hsum) by lia.
  rewrite (machine_largest_entry_agrees _ _ Hsum) by lia.
  rewrite (wrap_64 (epoch * n + i)), (wrap_64 (epoch * n + i + 1)) by lia.
  destruct (_ && _); [auto|]. destruct (high <? _); [auto|]. destruct (low <? _); [easy|].
  destruct (Z.leb_spec allowed (len (M ++ [epoch * n + i]))); [easy|]. cbn [orb].
  assert (Hnew : forall short bar, at_most v short -> I (py_plus_row B i s, short, bar, M ++ [epoch * n + i])).
  { repeat split; [|lia|easy..]. apply (at_most_weaken _ _ _ Hsum). rewrite len_app.
    change (len [_]) with 1. lia. }
  destruct (0 <? len C); cbn [andb]; [|auto].
  destruct (Z.ltb_spec limit (py_largest_entry (py_plus_row B i s))) as [|[_ G]%largest_entry_spec]; [easy|].
  destruct (Hscreen _ G) as (-> & ? & ->); [lia|auto].
Qed.

(** Beyond that range, two's complement does go another way. *)
Example overflow_is_seen : exists A B state,
  machine_loop 1 A B [] state 0 (2, 9, 0) (0, 63) (0, 0, 0) <>
  py_filtered_loop 1 A B [] state 0 (2, 9, 0) (0, 63) (0, 0, 0).
Proof. exists [[1]], [[- 2 ^ 62]], [- 2 ^ 62 - 1]. vm_compute. discriminate. Qed.

Example fits_machine_accepts :
  py_fits_machine (2 ^ 40) (2 ^ 61) (2 ^ 54) (2 ^ 53, 2 ^ 16) (53, 40) (- 2 ^ 20, 2 ^ 20, 2 ^ 20) = true.
Proof. now vm_compute. Qed.
