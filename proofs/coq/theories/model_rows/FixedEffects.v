(** A factor's effects can be taken out exactly. Each is a threshold for one group, which must lie
    above the rows that are down and below those that are up. *)

From Certron Require Export CoxChain.
From Certron Require ModelStatements.

Section Thresholds.
  Context {K : ordered_ring}.
  Add Ring laws : (ring_laws K).
  Local Open Scope K_scope.

  Lemma has_lower (a : K) : exists c, c < a.
  Proof.
    exists (a - embed 1%Qc). apply (lt_by_difference 0 (embed 1%Qc)); [now apply embed_pos|ring].
  Qed.

  Lemma below_all (s : Z -> K) rows : exists c, forall i, In i rows -> c < s i.
  Proof.
    induction rows as [|k rows [c H]]; [now exists 0|].
    destruct (lt_or_le c (s k)) as [G|G]; [exists c; intros i [<-|?]; auto|].
    destruct (has_lower (s k)) as [d Hd]. exists d. intros i [<-|Hi]; [easy|].
    exact (below_trans K _ _ _ (lt_le_trans _ _ _ Hd G) (H i Hi)).
  Qed.

  Lemma has_highest (s : Z -> K) rows k : exists m, In m (k :: rows) /\ forall j, In j (k :: rows) -> s j <= s m.
  Proof.
    revert k. induction rows as [|l rows IH]; intros k.
    - exists k. split; [now left|]. intros ? [<-|[]]. apply le_self.
    - destruct (IH l) as (m & Hm & H). destruct (lt_or_le (s m) (s k)) as [G%lt_le|G].
      + exists k. split; [now left|]. intros j [<-|Hj]; eauto using le_self, le_trans.
      + exists m. split; [now right|]. intros j [<-|Hj]; auto.
  Qed.

  (** The highest score that is down will do, and with none, any that is low enough. *)
  Lemma low_threshold (s : Z -> K) ups downs : (forall i j, In i ups -> In j downs -> s j <= s i) ->
    exists c, (forall j, In j downs -> s j <= c) /\ (forall i, In i ups -> c <= s i) /\
              forall i, In i ups -> (forall j, In j downs -> s j < s i) -> c < s i.
  Proof.
    intros H. destruct downs as [|k downs].
    - destruct (below_all s ups) as [c G]. exists c. repeat split; [easy|auto using lt_le..].
    - destruct (has_highest s downs k) as (m & Hm & G). exists (s m). auto.
  Qed.

  Lemma high_threshold (s : Z -> K) ups downs : (forall i j, In i ups -> In j downs -> s j <= s i) ->
    exists c, (forall j, In j downs -> s j <= c) /\ (forall i, In i ups -> c <= s i) /\
              forall j, In j downs -> (forall i, In i ups -> s j < s i) -> s j < c.
  Proof.
    intros H. destruct (low_threshold (fun k => - s k) downs ups) as (c & Hups & Hdowns & Hstrict).
    { intros j i Hj Hi. apply (le_by_difference _ _ _ _ (H i j Hi Hj)). ring. }
    exists (- c). repeat split.
    - intros j Hj. apply (le_by_difference _ _ _ _ (Hdowns j Hj)). ring.
    - intros i Hi. apply (le_by_difference _ _ _ _ (Hups i Hi)). ring.
    - intros j Hj G. apply (lt_by_difference c (- s j)); [|ring]. apply Hstrict; [easy|].
      intros i Hi. apply (lt_by_difference _ _ _ _ (G i Hi)). ring.
  Qed.

  Lemma one_for_each (P : Z -> K -> Prop) groups : (forall g, exists c, P g c) ->
    exists c, forall g, In g groups -> P g (c g).
  Proof.
    intros H. induction groups as [|g groups [c Hc]]; [now exists (fun _ => 0)|].
    destruct (H g) as [d Hd]. exists (fun h => if Z.eq_dec g h then d else c h).
    intros h Hh. destruct (Z.eq_dec g h) as [<-|], Hh; now auto.
  Qed.
End Thresholds.

Section Table.
  Context (up down : list bool) (groups : list Z).
  Hypothesis same_length : len up = len down.
  Local Notation group := (item groups).
  Local Notation ups g := (py_members_with up g groups).
  Local Notation downs g := (py_members_with down g groups).
  Local Notation anchors g := (filter (item down) (ups g)).
  Local Notation pairs := (py_group_pairs up down groups).

  Lemma in_members flags g k : len flags = len up ->
    In k (py_members_with flags g groups) <-> is_position up k /\ item flags k = true /\ group k = g.
  Proof.
    intros L. unfold py_members_with. now rewrite map_id, filter_In, L, in_range, andb_true_iff, equal_iff.
  Qed.

  Lemma in_ups g k : In k (ups g) <-> is_position up k /\ item up k = true /\ group k = g.
  Proof. now apply in_members. Qed.

  Lemma in_downs g k : In k (downs g) <-> is_position up k /\ item down k = true /\ group k = g.
  Proof. now apply in_members. Qed.

  Lemma anchor_is_both g r rest : anchors g = r :: rest -> In r (ups g) /\ In r (downs g).
  Proof.
    intros E. assert (H : In r (anchors g)) by (rewrite E; now left).
    rewrite filter_In in H. rewrite in_downs. rewrite in_ups in *. tauto.
  Qed.

  Lemma in_links i a b : is_position up i -> In (a, b) (py_group_links i up down groups) <->
    match anchors (group i) with
    | [] => a = i /\ In i (ups (group i)) /\ In b (downs (group i))
    | r :: _ => a = i /\ b = r /\ In i (ups (group i)) \/ a = r /\ b = i /\ In i (downs (group i))
    end.
  Proof.
    intros Hi. unfold py_group_links. cbv zeta. rewrite map_id.
    change (fun k => item down k) with (item down). destruct (anchors _) as [|r rest] eqn:E.
    - change (equal (len []) 0%Z) with true. cbv iota. rewrite in_map_iff, in_ups. setoid_rewrite filter_In.
      split; [now intros (j & [= <- <-] & ? & ?)|intros (-> & ? & ?); now exists b].
    - apply anchor_is_both in E as [(_ & Hup & _)%in_ups _].
      destruct (equal_spec (len (r :: rest)) 0%Z) as [L|_]; [now destruct rest|].
      rewrite item_zero, in_ups, in_downs.
      destruct (item up i) eqn:U, (item down i), (equal_spec i r); cbn; intuition congruence.
  Qed.

  Lemma in_group_pairs a b :
    In (a, b) pairs <-> exists i, is_position up i /\ In (a, b) (py_group_links i up down groups).
  Proof.
    unfold py_group_pairs. rewrite in_flat_map. setoid_rewrite map_id. now setoid_rewrite in_range.
  Qed.

  Lemma pair_is_opposed a b : In (a, b) pairs -> exists g, In a (ups g) /\ In b (downs g).
  Proof.
    intros (i & Hi & H)%in_group_pairs. rewrite in_links in H by easy. exists (group i).
    destruct (anchors _) as [|r rest] eqn:E; [|apply anchor_is_both in E]; intuition congruence.
  Qed.

  Lemma opposed_are_linked g i j : In i (ups g) -> In j (downs g) ->
    In (i, j) pairs \/ exists r, In (i, r) pairs /\ In (r, j) pairs.
  Proof.
    intros Hi Hj. pose proof Hi as (Pi & _ & Gi)%in_ups. pose proof Hj as (Pj & _ & Gj)%in_downs.
    setoid_rewrite in_group_pairs. destruct (anchors g) as [|r rest] eqn:E.
    - left. exists i. now rewrite in_links, Gi, E.
    - right. exists r. split; [exists i|exists j]; rewrite in_links, ?Gi, ?Gj, E by easy; auto 6.
  Qed.

  Lemma unopposed_iff i : is_position up i -> item up i || item down i = true ->
    py_is_unopposed i up down groups = true <-> forall a b, In (a, b) pairs -> a <> i /\ b <> i.
  Proof.
    intros Hi Hasks. assert (empty : forall rows : list Z, equal (len rows) 0%Z = true <-> forall k, ~ In k rows).
    { intros [|k rows]; [easy|]. rewrite equal_iff. split; [now destruct rows|]. intros H. destruct (H k). now left. }
    unfold py_is_unopposed. split.
    - intros H a b (g & Ha & Hb)%pair_is_opposed.
      pose proof Ha as (_ & Ua & Ga)%in_ups. pose proof Hb as (_ & Db & Gb)%in_downs.
      destruct (item up i) eqn:U; [|apply andb_prop in H as [_ H]]; rewrite empty in H;
        split; intros ->; rewrite ?Ga, ?Gb in H; firstorder.
    - intros H. assert (G : forall a b, In a (ups (group i)) -> In b (downs (group i)) -> a <> i /\ b <> i).
      { intros a b Ha Hb. destruct (opposed_are_linked _ a b Ha Hb) as [?|(r & ?%H & ?%H)]; now auto. }
      destruct (item up i) eqn:U; cbn in Hasks; rewrite ?Hasks; apply empty; intros k Hk.
      + now destruct (G i k); rewrite ?in_ups.
      + now destruct (G k i); rewrite ?in_downs.
  Qed.

  Section Scores.
    Context (K : ordered_ring) (X : list vec) (w : list K).
    Local Open Scope K_scope.
    Local Notation s := (row_score K X w).
    Local Notation fits := (effects_condition K X w up down groups).

    Lemma fits_iff c : fits c <-> forall g, In g (map group (range (len up))) ->
      (forall j, In j (downs g) -> s j <= c g) /\ forall i, In i (ups g) -> c g <= s i.
    Proof.
      setoid_rewrite in_ups. setoid_rewrite in_downs. split.
      - intros H g _. split; intros i (Hi%H & ? & <-); now apply Hi.
      - intros H i Hi. destruct (H (group i)); [now apply in_map, in_range|auto].
    Qed.

    Lemma pair_has_threshold c a b : fits c -> In (a, b) pairs ->
      group a = group b /\ s b <= c (group a) /\ c (group a) <= s a.
    Proof.
      intros H (g & (Ha%H & ? & Ga)%in_ups & (Hb%H & ? & Gb)%in_downs)%pair_is_opposed.
      rewrite Ga, Gb in *. tauto.
    Qed.

    Hypothesis in_cone : forall a b, In (a, b) pairs -> s b <= s a.

    Lemma opposed_in_order g i j : In i (ups g) -> In j (downs g) -> s j <= s i.
    Proof. intros Hi Hj. destruct (opposed_are_linked g i j Hi Hj) as [?|(r & ? & ?)]; eauto using le_trans. Qed.

    Lemma low_effects : exists c, fits c /\ forall i, In i (ups (group i)) ->
      (forall j, In j (downs (group i)) -> s j < s i) -> c (group i) < s i.
    Proof.
      destruct (one_for_each _ (map group (range (len up)))
        (fun g => low_threshold s _ _ (opposed_in_order g))) as [c H].
      exists c. split; [apply fits_iff; intros g Hg%H; tauto|].
      intros i Hi. apply H; [|easy]. apply in_map, in_range. now apply in_ups in Hi.
    Qed.

    Lemma high_effects : exists c, fits c /\ forall j, In j (downs (group j)) ->
      (forall i, In i (ups (group j)) -> s j < s i) -> s j < c (group j).
    Proof.
      destruct (one_for_each _ (map group (range (len up)))
        (fun g => high_threshold s _ _ (opposed_in_order g))) as [c H].
      exists c. split; [apply fits_iff; intros g Hg%H; tauto|].
      intros j Hj. apply H; [|easy]. apply in_map, in_range. now apply in_downs in Hj.
    Qed.
  End Scores.
End Table.

Theorem absorbed_cone : ModelStatements.FixedEffects.absorbed_cone.
Proof.
  intros K X up down groups w L. rewrite cone_differences. split.
  - intros (c & H & _)%(low_effects _ _ _ L). eauto.
  - intros [c H] a b (_ & ? & ?)%(pair_has_threshold _ _ _ L _ _ _ c _ _ H). eauto using le_trans.
Qed.

Theorem absorbed_separated_rows : ModelStatements.FixedEffects.absorbed_separated_rows.
Proof.
  intros K X up down groups w i pairs L Hcone Hi Hasks. rewrite cone_differences in Hcone. split.
  - intros (c & H & Hoff) a b (E & Hlow & Hhigh)%(pair_has_threshold _ _ _ L _ _ _ c _ _ H) [->| ->].
    + apply le_cases in Hhigh as []; [eauto using le_lt_trans|easy].
    + apply le_cases in Hlow as []; [eauto using lt_le_trans|congruence].
  - intros Hstrict. assert (apart : forall a b : K, (a < b)%K -> a <> b).
    { intros a b H ->. exact (lt_excludes _ _ H (le_self _)). }
    apply orb_prop in Hasks as [Hup|Hdown].
    + assert (Hin : In i (py_members_with up (item groups i) groups)) by now apply in_ups.
      destruct (low_effects _ _ _ L _ _ _ Hcone) as (c & H & G). exists c. split; [easy|].
      apply apart, G; [easy|]. intros j Hj.
      destruct (opposed_are_linked _ _ _ L _ i j Hin Hj) as [?|(r & ? & ?%Hcone)]; eauto using le_lt_trans.
    + assert (Hin : In i (py_members_with down (item groups i) groups)) by now apply (in_downs up).
      destruct (high_effects _ _ _ L _ _ _ Hcone) as (c & H & G). exists c. split; [easy|].
      apply not_eq_sym, apart, G; [easy|]. intros j Hj.
      destruct (opposed_are_linked _ _ _ L _ j i Hj Hin) as [?|(r & ?%Hcone & ?)]; eauto using lt_le_trans.
Qed.

Theorem unopposed_rows_have_no_pair : ModelStatements.FixedEffects.unopposed_rows_have_no_pair.
Proof. intros up down groups i L. now apply unopposed_iff. Qed.

Section Rows.
  Context (K : ordered_ring).
  Add Ring row_laws : (ring_laws K).

  Lemma led_by_zero (v : K) w z : ring_dot (v :: w) (of_Z 0 :: z) = ring_dot w z.
  Proof. cbn [ring_dot]. change (of_Z 0) with 0%Qc. rewrite embed_0. ring. Qed.
End Rows.

Theorem absorbed_scores : ModelStatements.FixedEffects.absorbed_scores.
Proof.
  intros K X up down groups v w. unfold py_absorbed_rows. cbv zeta.
  rewrite map_app, map_id, !map_map. f_equal; apply map_ext; intros z; [apply led_by_zero|].
  pose proof (len_nonneg (item X z)). change 0%Z with (Z.of_nat 0). now rewrite ring_dot_unit by lia.
Qed.
