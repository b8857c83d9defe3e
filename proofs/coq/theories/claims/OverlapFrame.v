(** On rows that are 0 outside the leads and score 0 on the normals, any weights score as some
    mix of the axes does. *)

From Certron Require Export OverlapBound.

Definition like_tied (n : Z) (axes normals : list terms) (z : vec) : Prop :=
  len z = n /\ zero_outside (py_leads axes ++ py_leads normals) z /\ normal_to normals z.

Lemma take_before {A} (before after : list A) : take (before ++ after) (len before) = before.
Proof.
  unfold take. replace (position _ _) with (length before + 0)%nat.
  - now rewrite firstn_app_2, app_nil_r.
  - unfold position, len. rewrite app_length. destruct (Z.ltb_spec (Z.of_nat (length before)) 0); lia.
Qed.

Lemma take_first {A} (x : A) xs : take (x :: xs) 1 = [x].
Proof. apply (take_before [x]). Qed.

Lemma leads_length frame : (forall t, In t frame -> t <> []) -> len (py_leads frame) = len frame.
Proof.
  unfold py_leads. induction frame as [|[|p t] frame IH]; intros H; [easy|now destruct (H [] (in_eq _ _))|].
  cbn [flat_map]. rewrite take_first. cbn [map app]. rewrite !len_cons, IH; auto using in_cons.
Qed.

Section Triangular.
  Context {oracle R n} (F : faithful oracle R n).

  Lemma adds_a_column_sound known t : py_adds_a_column oracle known t = true ->
    (t <> [] /\ all_below n (map fst t)) /\
    exists j c rest, t = (j, c) :: rest /\ c <> 0 /\ incl (map fst rest) known.
  Proof.
    unfold py_adds_a_column. destruct t as [|[j c] rest]; [easy|].
    rewrite take_first, drop_one, (true_width _ _ _ F).
    intros [_ [Hrange [[Hc _]%andb_prop Hrest]%andb_prop]%andb_prop]%andb_prop. facts.
    split; [split; [easy|]|exists j, c, rest; repeat split].
    - intros k ([? ?] & <- & ?%Hrange)%in_map_iff. now facts.
    - now destruct (equal_spec c 0).
    - intros k ([? ?] & <- & ?%Hrest)%in_map_iff. now facts.
  Qed.

  Lemma is_triangular_sound axes normals : py_is_triangular oracle axes normals = true ->
    (forall t, In t normals -> py_adds_a_column oracle (py_leads axes) t = true) /\
    forall before t after, axes = before ++ t :: after ->
      py_adds_a_column oracle (py_leads before) t = true.
  Proof.
    intros [Hnormals Haxes]%andb_prop. facts. split; [easy|]. intros before t after E.
    assert (L : len (py_leads before) = len before).
    { apply leads_length. intros s Hs. destruct (in_item axes s) as [k Hk%in_enumerate_item].
      - rewrite E. auto using in_or_app.
      - now apply Haxes, adds_a_column_sound in Hk. }
    rewrite <- (take_before (py_leads before) (py_leads (t :: after))), L. unfold py_leads.
    rewrite <- flat_map_app, <- E. apply (Haxes (len before, t)), in_enumerate.
    exists (length before). now rewrite E, nth_error_app2, Nat.sub_diag.
  Qed.

  Lemma triangular_fits axes normals : py_is_triangular oracle axes normals = true ->
    frame_fits n axes /\ frame_fits n normals.
  Proof.
    intros [Hnormals Haxes]%is_triangular_sound.
    split; [intros t (? & ? & H%Haxes)%in_split|intros t H%Hnormals];
      now apply adds_a_column_sound in H.
  Qed.

  Context (K : ordered_ring) (axes normals : list terms).
  Add Ring laws : (ring_laws K).
  Local Open Scope K_scope.

  Definition is_mix (f : vec -> K) : Prop := exists u, forall z, like_tied n axes normals z ->
    f z = inner (range (len axes)) u (fun k => embed (terms_score (item axes k) z)).

  Lemma mix_zero f : (forall z, like_tied n axes normals z -> f z = 0) -> is_mix f.
  Proof. intros H. exists (fun _ => 0). intros z ->%H. symmetry. apply total_zero. intros. ring. Qed.

  Lemma mix_sum a f b g h :
    is_mix f -> is_mix g -> (forall z, h z = a * f z + b * g z) -> is_mix h.
  Proof.
    intros [u Hu] [v Hv] H. exists (fun k => a * u k + b * v k). intros z Hz.
    rewrite H, Hu, Hv by easy. unfold inner. rewrite <- !total_mul, <- total_add.
    apply total_ext. intros. ring.
  Qed.

  Lemma mix_axis t : In t axes -> is_mix (fun z => embed (terms_score t z)).
  Proof.
    intros (k & Hk%in_range & <-)%in_item. exists (only_at k ring_1). intros z _.
    rewrite inner_comm, inner_only_at; [ring|apply range_distinct|easy].
  Qed.

  Let entry j (z : vec) : K := embed (item z j).

  Lemma mix_terms t : (forall j, In j (map fst t) -> is_mix (entry j)) ->
    is_mix (fun z => embed (terms_score t z)).
  Proof.
    induction t as [|[j c] t IH]; intros H; [apply mix_zero; intros; apply embed_0|].
    eapply (mix_sum (embed c) (entry j) ring_1); [apply H, in_eq|apply IH; cbn in H; auto|].
    intros z. unfold terms_score, entry. cbn. rewrite embed_add, embed_mul. fold Qcsum. ring.
  Qed.

  Lemma mix_lead known t j : py_adds_a_column oracle known t = true ->
    (forall j, In j known -> is_mix (entry j)) -> is_mix (fun z => embed (terms_score t z)) ->
    In j (map (fun '(j, _) => j) (take t 1)) -> is_mix (entry j).
  Proof.
    intros (_ & lead & c & rest & -> & Hc & Hrest)%adds_a_column_sound Hknown Ht.
    rewrite take_first. intros [<-|[]].
    eapply (mix_sum (embed (/ c)) _ (embed (- / c))); [exact Ht|apply (mix_terms rest); auto|].
    intros z. cbv beta. rewrite <- !embed_mul, <- embed_add. unfold entry, terms_score. f_equal.
    cbn. fold Qcsum. now field.
  Qed.

  Context (triangular : py_is_triangular oracle axes normals = true).

  Lemma mix_basis before : forall after j,
    axes = before ++ after -> In j (py_leads before) -> is_mix (entry j).
  Proof.
    induction before as [|t before IH] using rev_ind; [easy|]. intros after j E.
    rewrite <- app_assoc in E. unfold py_leads. rewrite flat_map_app. cbn [flat_map].
    rewrite app_nil_r. intros [Hj|Hj]%in_app_or; [now apply (IH _ _ E)|]. revert Hj.
    apply (mix_lead (py_leads before)); [|intros k; apply (IH _ _ E)|].
    - now apply (proj2 (is_triangular_sound _ _ triangular) _ _ after).
    - apply mix_axis. rewrite E. apply in_elt.
  Qed.

  Lemma mix_entry j : (0 <= j < n)%Z -> is_mix (entry j).
  Proof.
    assert (Hbasis : forall j, In j (py_leads axes) -> is_mix (entry j))
      by (intros k; apply (mix_basis axes []); now rewrite app_nil_r).
    intros Hj. destruct (in_dec Z.eq_dec j (py_leads axes ++ py_leads normals)) as [Hin|Hout].
    - apply in_app_or in Hin as [|(t & Ht & Hlead)%in_flat_map]; [auto|]. revert Hlead.
      apply (mix_lead (py_leads axes)); [now apply (is_triangular_sound _ _ triangular)|easy|].
      apply mix_zero. intros z (_ & _ & H). rewrite H by easy. apply embed_0.
    - apply mix_zero. intros z (L & H & _). unfold entry. rewrite H by (easy || lia). apply embed_0.
  Qed.

  Theorem mix_weights (w : list K) : is_mix (ring_dot w).
  Proof.
    assert (H : forall J (w : list K), all_below n J -> is_mix (fun z => ring_dot w (map (item z) J))).
    { induction J as [|j J IH]; intros [|a v] HJ; try now apply mix_zero.
      eapply (mix_sum a (entry j) ring_1); [apply mix_entry, HJ, in_eq|apply (IH v)|].
      - intros k ?. now apply HJ, in_cons.
      - intros z. unfold entry. cbn. ring. }
    destruct (H (range n) w) as [u Hu]; [now intros j ?%in_range|].
    exists u. intros z Hz. rewrite <- Hu, <- (proj1 Hz), items; easy.
  Qed.
End Triangular.
